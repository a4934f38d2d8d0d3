"""The options, the progress bar and the output that the measuring commands have in common."""

import contextlib
import json
import os
import sys
from collections.abc import Callable, Iterator
from typing import Annotated, Any, TypeVar

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn, TimeRemainingColumn

from fh_env import FhError
from fh_env.support.signals import INTERRUPTED, stops_as_ctrl_c
from fh_eval.arena.deal_sets import DEFAULT_DEAL_SET
from fh_eval.arena.duplicates import DEFAULT_DEALS
from fh_eval.arena.journal import Journal
from fh_eval.errors import Fault, Interrupted

Finished = TypeVar("Finished")

DealsOption = Annotated[
    int | None, typer.Option("--deals", help="How many duplicate deals to play.", show_default=str(DEFAULT_DEALS))
]
MatchesOption = Annotated[int | None, typer.Option("--matches", help="Play this many pairs of whole matches instead.")]
MaxHandsOption = Annotated[int, typer.Option("--max-hands", help="Cut a match off, undecided, after this many hands.")]
SeedOption = Annotated[int | None, typer.Option("--seed", help="Deal from this seed, not the deal set: for tuning.")]
DealSetOption = Annotated[
    str | None, typer.Option("--deal-set", help="The named deals to play.", show_default=DEFAULT_DEAL_SET)
]
WorkersOption = Annotated[int, typer.Option("--workers", help="How many processes play. The result is the same.")]
ResumeOption = Annotated[bool, typer.Option("--resume", help="Go on from where the same command was stopped.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def console(stderr: bool = False) -> Console:
    """Agents' names are printed as they are, never read as markup."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_json(content: dict[str, Any]) -> None:
    print(json.dumps(content, indent=2, allow_nan=False))


def tell(words: str) -> None:
    """On standard error, which may be a terminal that has closed."""
    with contextlib.suppress(OSError):
        print(words, file=sys.stderr)


def run_contest(
    label: str, total: int, resume: bool, play: Callable[..., Finished], show: Callable[[Finished], None]
) -> None:
    """Show what `play` finishes, whatever stops it."""
    journal = Journal(resume=resume)
    with _reporting_faults():
        try:
            with _playing(label, total) as progress:
                finished = play(progress=progress, journal=journal)
        except (Interrupted, FhError, OSError) as stop:
            if part := getattr(stop, "result", None):
                with contextlib.suppress(OSError):
                    show(part)
                tell("fh: stopped early. To go on from here, repeat the command with --resume")
            elif isinstance(stop, Interrupted):
                tell("fh: stopped before there was anything to report")
            if isinstance(stop, Interrupted):
                raise typer.Exit(INTERRUPTED) from None
            raise
    if resume and not journal.resumed:
        tell("fh: there was nothing to resume with these agents and options, so all of it was played now")
    show(finished)


@contextlib.contextmanager
def playing(label: str, total: int | None) -> Iterator[Callable[[float], None]]:
    """Show a progress bar, keep what agents print off standard output, and report an agent's fault."""
    with _reporting_faults(), _playing(label, total) as progress:
        yield progress


@contextlib.contextmanager
def _reporting_faults() -> Iterator[None]:
    try:
        yield
    except Fault as first:
        sys.exit("\n".join(f"{fault.trace}fh: {fault}" for fault in (first, *first.others)))


@contextlib.contextmanager
def _playing(label: str, total: int | None) -> Iterator[Callable[[float], None]]:
    errors = console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    clocks = TimeElapsedColumn(), TimeRemainingColumn()
    bar = Progress(*columns, *clocks, console=errors, transient=True, disable=not errors.is_terminal)
    with stops_as_ctrl_c(), _stdout_to_stderr():
        bar.start()
        try:
            task = bar.add_task(label, total=total)
            yield lambda done: bar.update(task, completed=done)
        finally:
            with contextlib.suppress(OSError):
                bar.stop()


@contextlib.contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """For Python, and for the descriptor that an agent's libraries and subprocesses write to."""
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        with contextlib.suppress(OSError):
            sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)
