"""What `fh bench` runs and prints: the environments' speed, beside the peers that are installed.

The command itself lives with the trainer, which it can time too.
"""

import os
import platform
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.table import Table

from fh_env.errors import FhError
from fh_env.support.signals import stops_as_ctrl_c
from fh_eval.commands import shared
from fh_eval.grids import grid
from fh_eval.speed.comparison import Speeds

DEFAULT_SECONDS = 2.0
MAX_SECONDS = 3600

SecondsOption = Annotated[float, typer.Option("--seconds", help="How long to time each loop.")]
FootprintOption = Annotated[
    bool, typer.Option("--footprint", help="Also measure start-up and memory, which takes a minute or two.")
]
WaitsOption = Annotated[
    bool, typer.Option("--waits", help="Also time whole commands, from an empty kernel cache. It takes minutes.")
]
BesideOption = Annotated[
    Path | None, typer.Option("--beside", metavar="FH", help="Time those commands in the install of this fh too.")
]


def run_benchmarks(
    seconds: float,
    *,
    footprint: bool = False,
    with_waits: bool = False,
    beside: Path | None = None,
    as_json: bool = False,
    extra: Callable[[], Speeds] | None = None,
) -> None:
    """Time every loop and the solver for about `seconds` each, and print the figures.

    `footprint` adds start-up and memory. `with_waits` adds whole commands, and so does `beside`, which is the `fh` of
    another install to compare them with. `extra` measures more loops, to be listed with the others.
    """
    if not 0 < seconds <= MAX_SECONDS:
        raise FhError(f"--seconds must be above 0 and at most {MAX_SECONDS}, not {seconds:g}")
    from fh_eval.speed import waits

    if beside is not None:
        waits.python_beside(beside)  # So that a wrong path costs no timing.
    with stops_as_ctrl_c():  # So that `kill` also ends the processes that it starts.
        report = _measure(seconds, footprint, extra)
        if with_waits or beside is not None:
            report["wait_seconds"] = {
                name: {whose: wait._asdict() for whose, wait in row.items()}
                for name, row in waits.measure(beside).items()
            }
    if as_json:
        shared.print_json(report)
    else:
        _show(report)


def _measure(seconds: float, with_footprint: bool, extra: Callable[[], Speeds] | None) -> dict[str, Any]:
    from fh_eval.arena.results import json_heading
    from fh_eval.speed import footprint, solving, throughput

    speeds = throughput.measure(seconds)
    if extra is not None:
        speeds = speeds.joined_with(extra())
    report = {
        **json_heading(),
        "machine": f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}",
        "decisions_per_second": speeds.rates,
        "ratios": speeds.ratios,
        "not_installed": speeds.missing,
        "solver_milliseconds": solving.measure(seconds),
    }
    if with_footprint:
        report["start_up_seconds"] = {name: footprint.start_up(code) for name, code in footprint.FIRST_STEPS.items()}
        report["megabytes"] = footprint.memory()
    return report


def _show(report: dict[str, Any]) -> None:
    print(report["machine"])
    loops = grid("Loop", "Decisions a second")
    for name, rate in report["decisions_per_second"].items():
        loops.add_row(name, f"{rate:,.0f}")
        for other, ratio in report["ratios"].get(name, {}).items():
            loops.add_row(f"  against {other}", f"{ratio:.2f}×")
    _print_table(loops)

    solvers = grid("Double dummy, every lead", "A hand")
    for name, milliseconds in report["solver_milliseconds"].items():
        solvers.add_row(name, f"{milliseconds:.2f} ms")
    _print_table(solvers)

    if report["not_installed"]:
        print("\nSome peers are missing. To time them too, from the checkout: pip install '.[bench]'")
    if "start_up_seconds" in report:
        _show_footprint(report["start_up_seconds"], report["megabytes"])
    if "wait_seconds" in report:
        _show_waits(report["wait_seconds"])


def _show_waits(wait_seconds: dict[str, dict[str, dict[str, float]]]) -> None:
    table = grid("Command", "Processor time", "By the clock")
    for name, row in wait_seconds.items():
        (_, ours), *others = row.items()
        table.add_row(name, *(f"{seconds:.2f} s" for seconds in ours.values()))
        for whose, theirs in others:
            ratios = [
                f"{ours[kind] / seconds:.2f} of {seconds:.2f} s" if seconds else "" for kind, seconds in theirs.items()
            ]
            table.add_row(f"  against {whose}", *ratios)
    _print_table(table)


def _show_footprint(start_up_seconds: dict[str, dict[str, float]], megabytes: dict[str, float]) -> None:
    start_up = grid("Launch to first step", "First time", "Once compiled")
    for name, seconds in start_up_seconds.items():
        start_up.add_row(name, f"{seconds['first time']:.1f} s", f"{seconds['once compiled']:.1f} s")
    _print_table(start_up)
    if not megabytes:
        print("\nMemory is measured only on Linux.")
        return
    memory = grid("Memory", "Resident")
    for name, size in megabytes.items():
        memory.add_row(name, f"{size:.1f} MB")
    _print_table(memory)


def _print_table(table: Table) -> None:
    shared.console().print("", table, sep="\n")
