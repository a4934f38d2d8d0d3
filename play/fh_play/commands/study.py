"""`fh study`: the results of a study that `fh serve --study` has gathered."""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.table import Table

from fh_env.support.estimate import Estimate
from fh_env.support.words import in_a_list, plural, printable

if TYPE_CHECKING:
    from fh_play.study.results import Results

JSON_VERSION = 1


def study(
    file: Annotated[Path, typer.Argument(help="The study's file, as it was given to fh serve --study.")],
    export_to: Annotated[
        Path | None, typer.Option("--export", metavar="FOLDER", help="Write the hands, sittings and decisions here.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an earlier export.")] = False,
    folder: Annotated[Path | None, typer.Option(help="The folder that was given to fh serve, if one was.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Report on a study of agents against people, and export its records."""
    file.stat()  # A missing file is refused before the slow imports.
    from fh_play.room.database import FILE_NAME
    from fh_play.room.saves import Saves
    from fh_play.study.design import Design, StudyError
    from fh_play.study.export import FILES, export
    from fh_play.study.results import Results

    design = Design.read(file)
    folder = folder or design.folder
    if not (folder / FILE_NAME).exists():
        raise StudyError(f"{folder} holds no study: gather results with fh serve --study")
    results = Results(design, Saves(folder))
    if export_to is not None:
        export(results, export_to, force)
    if as_json:
        print(json.dumps(_as_dict(results), indent=2))
        return
    _show(results)
    if export_to is not None:
        print(f"Wrote {in_a_list(FILES)} in {export_to}.")


def _as_dict(results: "Results") -> dict[str, Any]:
    def plain(fields: dict[str, Any]) -> dict[str, Any]:
        return {name: value.to_dict() if isinstance(value, Estimate) else value for name, value in fields.items()}

    design = results.design
    return {
        "version": JSON_VERSION,
        "study": design.name,
        "hands": design.hands,
        "consented": len(results.participants),
        "completed": results.completed,
        "arms": {name: arm.model_dump() | plain(results.arm(name)._asdict()) for name, arm in design.arms.items()},
        "differences": [plain(difference._asdict()) for difference in results.differences()],
    }


def _show(results: "Results") -> None:
    design = results.design
    console = Console(highlight=False, markup=False, emoji=False)
    console.print(printable(design.title), style="bold")
    console.print(f"{len(results.participants):,} consented, and {results.completed:,} finished every sitting.")

    arms = _table("Arm", "Finished", "Unfinished", "Net points a hand", "Rating", "Seconds")
    for name in design.arms:
        arm = results.arm(name)
        figures = [arm.net_points.to_text(1), _unsigned(arm.rating), _unsigned(arm.seconds)]
        arms.add_row(name, f"{arm.participants:,}", f"{arm.unfinished:,}", *figures)
    console.print(arms)

    differences = _table("Difference", "Finished both", "Net points a hand", "Rating")
    for each in results.differences():
        figures = [each.net_points.to_text(1), each.rating.to_text(1)]
        differences.add_row(f"{each.arm} less {each.other}", f"{each.participants:,}", *figures)
    if differences.rows:
        console.print(differences)

    deals = plural(design.hands * len(design.arms), "deal")
    console.print(f"Intervals are 95%, over participants, and hold for these {deals}.")
    if any(math.isnan(results.arm(name).net_points.mean) for name in design.arms):
        console.print("An arm has no points until someone has finished each set of deals in it.")


def _table(first: str, *others: str) -> Table:
    table = Table(first, box=box.SIMPLE_HEAD)
    for heading in others:
        table.add_column(heading, justify="right")
    return table


def _unsigned(estimate: Estimate) -> str:
    return estimate.to_text(1).removeprefix("+")
