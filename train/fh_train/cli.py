"""`fh train` and `fh export`. Torch is imported only once the arguments are known to be good."""

import dataclasses
import importlib.util
import inspect
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from fh_agents import registry
from fh_agents.cli import describe_strength
from fh_env import FhError, Rules
from fh_env.support.paths import tier_folder
from fh_env.support.signals import INTERRUPTED
from fh_env.support.words import quoted
from fh_train.config import Config, read_recipe
from fh_train.errors import ConfigError, RunError


def _need(command: str, *modules: str, extra: str = "train") -> None:
    if missing := [module for module in modules if importlib.util.find_spec(module) is None]:
        raise FhError(
            f"`fh {command}` needs {', '.join(missing)}, from the {extra} extra."
            f' In a checkout of fh-env, run: pip install ".[{extra}]"'
        )


def train(
    run: Annotated[Path, typer.Option(help="The folder for checkpoints and TensorBoard logs.")] = Path("runs/latest"),
    recipe: Annotated[str | None, typer.Option(help="A TOML file of settings, or a shipped one such as demo.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the run's last good checkpoint.")] = False,
    **flags: Any,
) -> None:
    """Train the built-in network, or a model of your own, by self-play. Flags override the recipe."""
    changes = {name: value for name, value in flags.items() if value is not None}
    config = (read_recipe(recipe) if recipe else Config()).updated({} if resume and not recipe else changes)
    _need("train", "torch", "tensorboard", "onnxscript")
    from fh_train import run as runs

    # A resumed run has its own settings, so the command that started it can be repeated with --resume.
    trainer = runs.resume(run, changes) if resume else runs.start(run, config)
    folder = quoted(run)
    if trainer.progress < 1:
        if trainer.cluster.leads:
            print(f"Stopped and saved at {trainer.progress:.0%}. To go on: fh train --run {folder} --resume")
        raise typer.Exit(INTERRUPTED)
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
    run: Annotated[Path, typer.Argument(help="A run's folder, a checkpoint, or a MaskablePPO model's .zip.")],
    name: Annotated[str | None, typer.Option(help="Keep it among your tiers, so that it loads by this name.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write it to this .onnx file instead.")] = None,
    deals: Annotated[int, typer.Option(min=0, help="Duplicate deals to measure it on; 0 for none.")] = 2000,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing tier.")] = False,
    rules: Annotated[
        str | None, typer.Option(help="The preset that a .zip was trained for.", show_default="australian")
    ] = None,
) -> None:
    """Turn a run into a tier: one ONNX file that plays without torch. By default it takes the run's name."""
    _need("export", "torch", "onnxscript")
    if name and out:
        raise ConfigError("give --name or --out, not both")
    if not run.exists():
        raise RunError(f"there is no run or checkpoint at {run}")
    is_sb3 = run.is_file() and run.suffix.lower() == ".zip"
    if rules and not is_sb3:
        raise ConfigError("a run knows its own rules: --rules is for a MaskablePPO model")
    name = name or (run.stem if is_sb3 else (run if run.is_dir() else run.parent).resolve().name)
    path = out or _named_path(name)
    if path.exists() and not force:
        raise RunError(f"{path} exists: add --force to replace it")
    from fh_train.export import tiers

    if is_sb3:
        _need("export", "sb3_contrib", extra="sb3")
        from fh_train.export.maskable_ppo import load_actor

        preset = Rules.of(rules or "australian")
        strength = tiers.write_tier(path, load_actor(run), preset, {}, deals, lowest_of_equals=False)
    else:
        strength = tiers.export_run(run, path, deals)
    print(f"Wrote {path}")
    if strength:
        print(describe_strength(strength))
    print(f"To play it: fh play --opponents {quoted(out or path.stem)}")


def _named_path(name: str) -> Path:
    name = name.lower()
    if not re.fullmatch(r"\w[\w-]{0,63}", name):
        raise ConfigError(f"a tier's name is up to 64 letters, digits, - and _, which {name!r} is not: give --name")
    if name in {*registry.BUILT_IN, *registry.NEWEST, "self", "pool"}:
        raise ConfigError(f"{name} is a built-in name: give another with --name")
    return tier_folder() / f"{name}.onnx"
