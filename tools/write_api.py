"""Write docs/api.md from the docstrings of every public name.

    python -m tools.write_api

A name is public if a module lists it in `__all__`. So are the members of such a class that have no leading underscore.
"""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import griffe

from fh_env.support.files import write_atomically

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs" / "api.md"
PACKAGES = {"fh_env": ".", "fh_agents": "agents", "fh_eval": "eval", "fh_train": "train", "fh_play": "play"}

_INTRODUCTION = """# API

Every public name, with its docstring. These keep working from one release to the next, unless
[the changelog](../CHANGELOG.md) gives the step away from one. Anything else may change.
`python -m tools.write_api` writes this page.
"""


@functools.cache
def public_modules() -> list[griffe.Module]:
    """The modules that have an `__all__`. Their source is read, and nothing is imported."""
    loader = griffe.GriffeLoader(search_paths=[ROOT / folder for folder in PACKAGES.values()], allow_inspection=False)
    packages: list[Any] = [loader.load(name) for name in PACKAGES]
    loader.resolve_aliases(external=False)
    return [module for package in packages for module in _modules_in(package) if module.exports]


def public_names() -> set[str]:
    """The dotted path of every public module, and of each name that it lists."""
    modules = public_modules()
    return {module.path for module in modules} | {
        f"{each.path}.{name}" for each in modules for name in each.exports or ()
    }


def page() -> str:
    """The whole text of docs/api.md."""
    parts = [_INTRODUCTION]
    for module in public_modules():
        parts += [f"## `{module.path}`\n", _docstring(module) + "\n"]
        for name in module.exports or ():
            parts += _section(module[str(name)])
    return "\n".join(parts)


@functools.cache
def _listed() -> set[str]:
    """Where each public name is defined."""
    return {module[str(name)].canonical_path for module in public_modules() for name in module.exports or ()}


def _modules_in(module: griffe.Module) -> Iterator[griffe.Module]:
    yield module
    for _, child in sorted(module.members.items()):
        if isinstance(child, griffe.Module):
            yield from _modules_in(child)


def _section(thing: Any) -> list[str]:
    parts = [f"### `{thing.path}`\n"]
    if _signature(thing) != thing.name:
        parts.append(f"`{_signature(thing)}`\n")
    parts.append(_docstring(thing) + "\n")
    if thing.is_class:
        parts += [f"It is a kind of `{base.name}`.\n" for base in thing.resolved_bases if base.path in _listed()]
        lines = [f"- `{_signature(member)}`{_summary(member)}" for member in _members(thing)]
        if lines:
            parts += ["Its members:\n", "\n".join(lines) + "\n"]
    return parts


def _members(kind: Any) -> Iterator[Any]:
    """A class's own members, and those that it inherits from a class with no section of its own.

    An attribute that is only set in a method counts if it has a docstring.
    """
    for name, member in kind.all_members.items():
        owner = member.canonical_path.rpartition(".")[0]
        is_listed_elsewhere = owner != kind.canonical_path and owner in _listed()
        is_declared = member.has_docstring or "class-attribute" in member.labels
        if is_declared and not is_listed_elsewhere and not name.startswith(("_", "model_config")):
            yield member


def _signature(thing: Any) -> str:
    """As it is called, without annotations, which the source has."""
    if not (thing.is_function or thing.is_class) or not thing.parameters:
        return f"{thing.name}()" if thing.is_function else thing.name
    shown = []
    has_star = False
    for parameter in thing.parameters:
        if parameter.name in ("self", "cls"):
            continue
        if parameter.kind is griffe.ParameterKind.var_positional:
            shown.append(f"*{parameter.name}")
            has_star = True
        elif parameter.kind is griffe.ParameterKind.var_keyword:
            shown.append(f"**{parameter.name}")
        else:
            if parameter.kind is griffe.ParameterKind.keyword_only and not has_star:
                shown.append("*")
                has_star = True
            shown.append(parameter.name if parameter.default is None else f"{parameter.name}={parameter.default}")
    return f"{thing.name}({', '.join(shown)})"


def _docstring(thing: Any) -> str:
    if thing.docstring is None:
        raise ValueError(f"{thing.canonical_path} is public, and has no docstring")
    paragraphs = thing.docstring.value.split("\n\n")
    return "\n\n".join(f"```pycon\n{each}\n```" if each.startswith(">>>") else each for each in paragraphs)


def _summary(member: Any) -> str:
    if member.docstring is None:
        return ""
    prose = [each for each in member.docstring.value.split("\n\n") if not each.startswith(">>>")]
    return ": " + " ".join(" ".join(prose).split())


if __name__ == "__main__":
    write_atomically(PAGE, page())
