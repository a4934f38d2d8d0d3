"""`fh train` and `fh export`. Torch is imported only once the arguments are known to be good."""

import dataclasses
import importlib.util
import inspect
import re
import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from fh_agents import registry
from fh_agents.cli import describe_strength
from fh_env import FhError
from fh_train.config import Config, read_recipe
from fh_train.errors import ConfigError, RunError

_INTERRUPTED = 130


def _need(command: str, *modules: str) -> None:
    if missing := [module for module in modules if importlib.util.find_spec(module) is None]:
        raise FhError(
            f"`fh {command}` needs {', '.join(missing)}, from the train extra."
            ' In a checkout of fh-env, run: pip install ".[train]"'
        )


def train(
    run: Annotated[Path, typer.Option(help="The folder for checkpoints and TensorBoard logs.")] = Path("runs/latest"),
    recipe: Annotated[str | None, typer.Option(help="A TOML file of settings, or a shipped one such as demo.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the run's last good checkpoint.")] = False,
    **flags: Any,
) -> None:
    """Train a network by PPO self-play. Flags override the recipe."""
    changes = {name: value for name, value in flags.items() if value is not None}
    config = (read_recipe(recipe) if recipe else Config()).updated({} if resume and not recipe else changes)
    _need("train", "torch", "tensorboard")
    from fh_train import run as runs

    # A resumed run has its own settings, so the command that started it can be repeated with --resume.
    trainer = runs.resume(run, changes) if resume else runs.start(run, config)
    folder = shlex.quote(str(run))
    if trainer.progress < 1:
        if trainer.cluster.leads:
            print(f"Stopped and saved at {trainer.progress:.0%}. To go on: fh train --run {folder} --resume")
        raise typer.Exit(_INTERRUPTED)
    if trainer.cluster.leads:
        print(f"Finished {trainer.iteration:,} iterations. To make it a tier: fh export {folder} --name NAME")


def _flag(setting: "dataclasses.Field[Any]") -> inspect.Parameter:
    shown = str(setting.default) if setting.default != "" else False
    option = typer.Option(help=setting.metadata["meaning"], show_default=shown, rich_help_panel="Settings")
    kind: Any = setting.type
    return inspect.Parameter(
        setting.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[kind | None, option]
    )


# Every setting is a flag, declared once in Config.
_parameters = [*list(inspect.signature(train).parameters.values())[:-1], *map(_flag, dataclasses.fields(Config))]
train.__signature__ = inspect.Signature(_parameters)  # type: ignore[attr-defined]
train.__annotations__ = {parameter.name: parameter.annotation for parameter in _parameters}


def export(
    run: Annotated[Path, typer.Argument(help="A run's folder, or a checkpoint.")],
    name: Annotated[str | None, typer.Option(help="Keep it among your tiers, so that it loads by this name.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write it to this .onnx file instead.")] = None,
    deals: Annotated[int, typer.Option(min=0, help="Duplicate deals to measure it on; 0 for none.")] = 2000,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing tier.")] = False,
) -> None:
    """Turn a run into a tier: one ONNX file that plays without torch. By default it takes the run's name."""
    _need("export", "torch", "onnxscript")
    if name and out:
        raise ConfigError("give --name or --out, not both")
    if not run.exists():
        raise RunError(f"there is no run or checkpoint at {run}")
    name = name or (run if run.is_dir() else run.parent).resolve().name
    path = out or _named_path(name)
    if path.exists() and not force:
        raise RunError(f"{path} exists: add --force to replace it")
    from fh_train.export import export_run

    strength = export_run(run, path, deals)
    print(f"Wrote {path}")
    if strength:
        print(describe_strength(strength))
    print(f"To play it: fh play --opponents {shlex.quote(str(out) if out else path.stem)}")


def _named_path(name: str) -> Path:
    name = name.lower()
    if not re.fullmatch(r"\w[\w-]{0,63}", name):
        raise ConfigError(f"a tier's name is up to 64 letters, digits, - and _, which {name!r} is not: give --name")
    if name in {*registry.BUILT_IN, *registry.NEWEST, "self", "pool"}:
        raise ConfigError(f"{name} is a built-in name: give another with --name")
    return registry.tier_folder() / f"{name}.onnx"
