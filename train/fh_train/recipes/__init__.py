"""Recipes: TOML files of settings. Those that ship are in this folder. This needs no torch."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fh_env.support.files import open_text
from fh_env.support.toml_hints import toml_hint
from fh_env.support.words import printable
from fh_train.config import Config
from fh_train.errors import ConfigError
from fh_train.storage.migrations import recipe_from_version_1

SHIPPED = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}
RECIPE_VERSION = 2
MAX_RECIPE_CHARACTERS = 64 * 1024


def read_recipe(recipe: str) -> Config:
    """The settings in a TOML file, or in the shipped recipe of that name, such as "demo"."""
    path = Path(recipe) if Path(recipe).is_file() else SHIPPED.get(recipe.lower())
    if path is None:
        raise ConfigError(f"there is no recipe {recipe!r}: give a TOML file, or one of {', '.join(SHIPPED)}")
    try:
        settings = _of_this_version(_parse(path))
        return Config(**settings | {"recipe": settings})
    except ConfigError as error:
        raise ConfigError(f"{path}: {error}") from None


def differences(recipe: Config, run: Config, flags: Mapping[str, Any]) -> list[str]:
    """How a recipe differs from the one that a run began with.

    If the run kept none, the recipe is compared with its settings, once `flags` have had their say.
    """
    if run.recipe is None:
        settings = _by_place(run.model_dump())
        compared = settings.keys() - {"recipe", *flags}
        new = {place: value for place, value in _by_place(recipe.updated(flags).given).items() if place in compared}
        old = {place: settings[place] for place in new}
    else:
        new = _by_place(recipe.recipe or recipe.given)
        old = _by_place(run.recipe)
    return [
        f"{place} is {_shown(new, place)} in the recipe, and {_shown(old, place)} in the run"
        for place in new | old
        if new.get(place) != old.get(place)
    ]


def _by_place(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Each setting under a name that says which stage it is in, if any."""
    checked = Config(**settings).given
    stages = checked.pop("stages", [])
    places = {"the list of stages": [stage.get("name") for stage in stages]} | checked
    for stage in stages:
        places |= {f"{name} of stage {stage.get('name')}": value for name, value in stage.items() if name != "name"}
    return places


def _shown(settings: Mapping[str, Any], place: str) -> str:
    return repr(settings[place]) if place in settings else "not given"


def _parse(path: Path) -> dict[str, Any]:
    with open_text(path) as file:
        text = file.read(MAX_RECIPE_CHARACTERS + 1)
    if len(text) > MAX_RECIPE_CHARACTERS:
        raise ConfigError(f"a recipe may be at most {MAX_RECIPE_CHARACTERS // 1024} KiB")
    try:
        settings = _with_plain_names(tomllib.loads(text))
    except RecursionError:
        raise ConfigError("it is nested too deeply: a recipe holds settings, and stages of settings") from None
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"not valid TOML: {error}{toml_hint(text)}") from None
    if not settings.keys() - {"version"}:
        raise ConfigError("it holds no settings. To train with the defaults, leave out --recipe")
    if "stages" in settings:
        stages = settings["stages"]
        if not (stages and isinstance(stages, list) and all(isinstance(stage, dict) for stage in stages)):
            raise ConfigError("begin each stage with a line [[stages]], in double brackets")
        settings["stages"] = [_with_plain_names(stage) for stage in stages]
    return settings


def _with_plain_names(table: Mapping[str, Any]) -> dict[str, Any]:
    settings = {name.lower().replace("-", "_"): value for name, value in table.items()}
    if len(settings) < len(table):
        raise ConfigError("a setting is given twice, in different spellings")
    return settings


def _of_this_version(settings: dict[str, Any]) -> dict[str, Any]:
    """A recipe that gives no version and has no stages may have been written for version 1."""
    version = str(settings.pop("version", RECIPE_VERSION if "stages" in settings else 1)).removesuffix(".0")
    if version not in ("1", str(RECIPE_VERSION)):
        raise ConfigError(
            f"this release reads recipes of versions 1 and {RECIPE_VERSION}, not {printable(version):.20}"
        )
    return recipe_from_version_1(settings) if version == "1" else settings
