"""The examples in the docs run, and their tables are current."""

import dataclasses
import doctest
import importlib

import pytest

from fh_env import OBSERVATION_SIZE, PRESETS, Rules
from fh_env.core import layout
from helpers import ROOT, SOURCES, examples


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", ["README.md", "docs/rules.md", "docs/game.md", "docs/observation.md", "docs/architecture.md"]
)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    """In order, sharing their names. Those written with >>> must also print what they show."""
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples(page, "python|pycon"):
        if example.startswith(">>>"):
            session = doctest.DocTestParser().get_doctest(example, names, page, page, 0)
            assert doctest.DocTestRunner(verbose=False).run(session, clear_globs=False).failed == 0
            names = session.globs
        else:
            exec(compile(example, page, "exec"), names)


@pytest.mark.parametrize("module", [module for module, source in SOURCES.items() if ">>> " in source])
def test_the_docstring_examples_run(module):
    failed, attempted = doctest.testmod(importlib.import_module(module), verbose=False)
    assert attempted
    assert not failed


def test_the_observations_table_is_current():
    assert layout.markdown() in read("docs/observation.md")
    assert f"{OBSERVATION_SIZE:,} " in read("docs/observation.md")


def test_the_table_of_house_options_is_current():
    def shown(value):
        return ("off", "on")[value] if isinstance(value, bool) else value

    for name in {field.name for field in dataclasses.fields(Rules)} - {"seats", "pack", "kitty_size"}:
        usual, three, full, american = (shown(getattr(rules, name)) for rules in PRESETS.values())
        assert three == full
        assert f"| `{name}` | {usual} | {american} | {three} |" in read("docs/rules.md")
