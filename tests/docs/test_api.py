"""docs/api.md is current, and the docs and the examples keep to it."""

import re

import pytest

from helpers import ROOT
from tools import write_api

# The architecture page is about the insides.
PAGES = [path for path in sorted(ROOT.glob("docs/*.md")) if path.stem not in ("architecture", "api")]
SHOWN = [ROOT / "README.md", *PAGES, *sorted(ROOT.glob("examples/*.py"))]
ENTRY_POINT_GROUPS = {"fh_env.agents"}


def names_in(text):
    """Each of our names that a text uses or imports, as a dotted path."""
    text = re.sub(r"^fh_[\w.]+Error: .*", "", text, flags=re.MULTILINE)  # A traceback gives the defining module.
    names = {name.replace(":", ".") for name in re.findall(r"\bfh_[a-z]+(?:\.\w+)+(?::[a-zA-Z]\w+)?", text)}
    for module, imported in re.findall(r"from (fh_[\w.]+) import ([\w, ]+)", text):
        names.update(f"{module}.{name.split()[0]}" for name in imported.split(","))
    return names - ENTRY_POINT_GROUPS


def is_public(name):
    """A member of a public class counts, but not just any name in a public module."""
    public = write_api.public_names()
    modules = {module.path for module in write_api.public_modules()}
    owner = name.rpartition(".")[0]
    return name in public or (owner not in modules and "." in owner and is_public(owner))


def test_the_page_is_current():
    assert write_api.PAGE.read_text("utf-8") == write_api.page(), "run: python -m tools.write_api"


@pytest.mark.parametrize("path", SHOWN, ids=lambda path: path.name)
def test_only_public_names_are_shown(path):
    assert sorted(name for name in names_in(path.read_text("utf-8")) if not is_public(name)) == []


def test_an_inner_name_would_be_caught():
    shown = names_in("fh_env.Game.step, fh_env.core.bits.count\nfrom fh_env import Batch, registration")
    assert {name for name in shown if not is_public(name)} == {"fh_env.core.bits.count", "fh_env.registration"}
