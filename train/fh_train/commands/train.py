"""`fh train`."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, get_origin

import typer
from pydantic.fields import FieldInfo

from fh_env.support.signals import INTERRUPTED
from fh_env.support.words import plural, quoted
from fh_train.algorithms.registry import BUILT_IN_SETTINGS, own_settings
from fh_train.commands.extras import need
from fh_train.config import Config
from fh_train.errors import ConfigError
from fh_train.recipes import SHIPPED, read_recipe
from fh_train.settings import NetworkSettings, StageSettings
from fh_train.stages import check_used

_NOT_FLAGS = "stages", "recipe"

RecipeOption = Annotated[str | None, typer.Option(help=f"A TOML file of settings, or one of {', '.join(SHIPPED)}.")]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="A setting of your own algorithm or model. Repeatable."),
]


def train(
    run: Annotated[Path, typer.Option(help="The folder for checkpoints, logs and the tier.")] = Path("runs/latest"),
    recipe: RecipeOption = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the run's last good checkpoint.")] = False,
    assignments: SetOption = None,
    **flags: Any,
) -> None:
    """Train the built-in network, or a model of your own, by self-play. Flags override the recipe in every stage."""
    changes = {name: value for name, value in flags.items() if value is not None} | parse_assignments(assignments)
    written = None if recipe is None else read_recipe(recipe)
    need("train", "torch", "tensorboard", "onnxscript")
    if not resume:
        config = (written or Config()).updated(changes)
        check_used(config, changes)
    from fh_train import run as runs

    # A resumed run has its own settings, so the command that started it can be repeated with --resume.
    trainer = runs.resume(run, changes, recipe=written) if resume else runs.start(run, config)
    if not trainer.is_finished:
        if trainer.group.leads:
            print(f"Stopped and saved at {trainer.progress:.0%}. To go on: fh train --run {quoted(run)} --resume")
        raise typer.Exit(INTERRUPTED)
    if trainer.group.leads:
        print(f"Finished {plural(trainer.hands, 'hand')} in {plural(trainer.iteration, 'iteration')}.")
        if trainer.config.export:
            tier = quoted(run / runs.TIER)
            rules = "" if trainer.config.rules == Config().rules else f" --rules {trainer.config.rules}"
            print(f"To measure its tier:   fh eval {tier} club{rules}")
            print(f"To play against it:    fh play --opponents {tier}{rules}")
        print(f"To load it by a name:  fh export {quoted(run)} --name NAME")


def parse_assignments(assignments: list[str] | None) -> dict[str, Any]:
    """The settings that `--set` gives. Their values stay text until they are checked."""
    settings = {}
    for assignment in assignments or []:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise ConfigError(f"write --set NAME=VALUE, not {assignment!r:.60}")
        settings[name.strip().lower().replace("-", "_")] = value.strip()
    return settings


def _flags() -> Iterator[inspect.Parameter]:
    """A flag for each setting, grouped by what it is a setting of."""
    for name, field in Config.model_fields.items():
        if name not in (*StageSettings.model_fields, *_NOT_FLAGS):
            yield _flag(name, field, "The run", str(field.default or ""))
    for name, field in NetworkSettings.model_fields.items():
        yield _flag(name, field, "The built-in network", str(field.default))
    for name, field in StageSettings.model_fields.items():
        yield _flag(name, field, "Each stage", _default_of(name, StageSettings))

    owners: dict[str, list[str]] = {}
    for algorithm in BUILT_IN_SETTINGS:
        for name in sorted(own_settings(algorithm)):
            owners.setdefault(name, []).append(algorithm)
    for name, algorithms in owners.items():
        defaults = "; ".join(f"{each}: {_default_of(name, BUILT_IN_SETTINGS[each])}" for each in algorithms)
        yield _flag(name, BUILT_IN_SETTINGS[algorithms[0]].model_fields[name], "The algorithms", defaults)


def _default_of(name: str, kind: type[StageSettings]) -> str:
    fresh = kind.model_fields[name].default
    return f"{fresh}, or {kind.CONTINUING[name]} to continue" if name in kind.CONTINUING else str(fresh)


def _flag(name: str, field: FieldInfo, panel: str, default: str) -> inspect.Parameter:
    kind: Any = str if get_origin(field.annotation) else field.annotation  # A choice of words is checked later.
    option = typer.Option(help=field.description, show_default=default or False, rich_help_panel=panel)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
    )


# Typer reads a command's options from its signature, and each setting is declared only once, in its class.
_fixed = [each for each in inspect.signature(train).parameters.values() if each.kind is not each.VAR_KEYWORD]
_parameters = [*_fixed, *_flags()]
train.__signature__ = inspect.Signature(_parameters)  # type: ignore[attr-defined]
train.__annotations__ = {parameter.name: parameter.annotation for parameter in _parameters}
