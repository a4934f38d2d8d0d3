"""`fh export`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from fh_agents.catalogue import BUILT_IN, NEWEST, RETIRED
from fh_agents.cli import describe_strength
from fh_env import Rules
from fh_env.support.files import claim_output
from fh_env.support.paths import tier_folder
from fh_env.support.words import quoted
from fh_train.commands.extras import need
from fh_train.errors import ConfigError, RunError


def export(
    run: Annotated[Path, typer.Argument(help="A run's folder, a checkpoint, or a MaskablePPO model's .zip.")],
    name: Annotated[str | None, typer.Option(help="Keep it among your tiers, so that it loads by this name.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write it to this .onnx file instead.")] = None,
    deals: Annotated[int, typer.Option(min=0, help="Duplicate deals to measure it on; 0 for none.")] = 2000,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing tier.")] = False,
    rules: Annotated[
        str | None, typer.Option(help="The preset that a .zip was trained for.", show_default="australian")
    ] = None,
    vec_normalize: Annotated[
        Path | None, typer.Option(help="The file that VecNormalize.save wrote, for a .zip that was trained with it.")
    ] = None,
) -> None:
    """Turn a run into a tier: one ONNX file that plays without torch. By default it takes the run's name."""
    need("export", "torch", "onnxscript")
    if name and out:
        raise ConfigError("give --name or --out, not both")
    if not run.exists():
        raise RunError(f"there is no run or checkpoint at {run}")
    is_sb3 = run.is_file() and run.suffix.lower() == ".zip"
    if is_sb3:
        need("export", "sb3_contrib", extra="sb3")
    elif rules or vec_normalize:
        raise ConfigError("a run knows its own rules: --rules and --vec-normalize are for a MaskablePPO model")
    path = out or _named_path(name or (run.stem if is_sb3 else _folder_name(run)))

    path.parent.mkdir(parents=True, exist_ok=True)
    with claim_output(path, force=force):
        from fh_train.export import tiers

        if is_sb3:
            from fh_train.export.maskable_ppo import load_actor

            actor = load_actor(run, vec_normalize)
            strength = tiers.write_tier(path, actor, Rules.of(rules or "australian"), {}, deals, lowest_of_equals=False)
        else:
            strength = tiers.export_run(run, path, deals)
    print(f"Wrote {path}")
    if strength:
        print(describe_strength(strength))
    print(f"To play it: fh play --opponents {quoted(out or path.stem)}")


def _folder_name(run: Path) -> str:
    folder = run if run.is_dir() else run.parent
    return folder.resolve().name


def _named_path(name: str) -> Path:
    from fh_train.settings import OWN_PLAYERS

    name = name.lower()
    if not re.fullmatch(r"\w[\w-]{0,63}", name):
        raise ConfigError(f"a tier's name is up to 64 letters, digits, - and _, which {name!r} is not: give --name")
    if name in {*BUILT_IN, *NEWEST, *RETIRED, *OWN_PLAYERS}:
        raise ConfigError(f"{name} is a built-in name: give another with --name")
    return tier_folder() / f"{name}.onnx"
