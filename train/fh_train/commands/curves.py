"""`fh curves`."""

from pathlib import Path
from typing import Annotated

import typer

from fh_env.support.files import claim_output
from fh_env.support.words import in_a_list, plural, printable
from fh_eval.commands.shared import ForceOption
from fh_train.commands.extras import need
from fh_train.errors import ConfigError

_FORMATS = ".svg", ".png", ".pdf"


def curves(
    runs: Annotated[list[Path], typer.Argument(help="The folders of some runs.")],
    out: Annotated[Path, typer.Option(help="The picture to write: .svg, .png or .pdf.")] = Path("curves.svg"),
    by: Annotated[str, typer.Option(help="What to draw against: hands, decisions or core-hours.")] = "hands",
    force: ForceOption = False,
) -> None:
    """Draw learning curves with 95% bands. Runs that differ only in their seed make one curve."""
    need("curves", "torch", "matplotlib", "tensorboard")
    if out.suffix.lower() not in _FORMATS:
        raise ConfigError(f"--out must end in {in_a_list(_FORMATS, 'or')}")
    from fh_train.curves import AXES, draw, learning_curves

    if by not in AXES:
        raise ConfigError(f"--by is {in_a_list(AXES, 'or')}, not {by!r:.40}")
    with claim_output(out, force=force):
        found, yardstick = learning_curves(runs, by)
        for curve in found:
            ending = f"ends at {curve.margins[-1]} points a hand against {yardstick}"
            print(printable(f"{curve.name} ({plural(curve.runs, 'seed')}) {ending}"))
        draw(found, yardstick, by, out)
    print(f"Wrote {out}")
