"""The options and the output that the measuring commands have in common."""

import contextlib
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
from rich.console import Console

from fh_agents.registry import pin
from fh_env import FhError
from fh_env.support.progress import progress_bar
from fh_env.support.signals import INTERRUPTED, stops_as_ctrl_c
from fh_env.support.words import printable
from fh_eval.arena.deal_sets import DEFAULT_DEAL_SET, Deals
from fh_eval.arena.team_names import names_in
from fh_eval.arena.units import unit_and_count
from fh_eval.errors import ArenaError, Fault, Interrupted
from fh_eval.limits import DEFAULT_DEALS, DEFAULT_SITTING_HANDS, MAX_WORKERS, whole_number

if TYPE_CHECKING:
    from fh_eval.arena.blocks import Progress
    from fh_eval.arena.cluster import Executor
    from fh_eval.arena.journal import Journal

Finished = TypeVar("Finished")

DealsOption = Annotated[
    int | None, typer.Option("--deals", help="How many duplicate deals to play.", show_default=str(DEFAULT_DEALS))
]
MatchesOption = Annotated[int | None, typer.Option("--matches", help="Play this many pairs of whole matches instead.")]
SittingsOption = Annotated[
    int | None, typer.Option("--sittings", help="Play this many sittings instead: runs of hands with one partner.")
]
HandsOption = Annotated[
    int | None, typer.Option("--hands", help="How many hands a sitting has.", show_default=str(DEFAULT_SITTING_HANDS))
]
AgainstOption = Annotated[str, typer.Option("--against", help="The team that they all play against.")]
MaxHandsOption = Annotated[int, typer.Option("--max-hands", help="Cut a match off, undecided, after this many hands.")]
SeedOption = Annotated[int | None, typer.Option("--seed", help="Deal from this seed, not the deal set: for tuning.")]
DealSetOption = Annotated[
    str | None, typer.Option("--deal-set", help="The named deals to play.", show_default=DEFAULT_DEAL_SET)
]
WorkersOption = Annotated[int, typer.Option("--workers", help="How many processes play. The result is the same.")]
SchedulerOption = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster. The result is the same."),
]
ResumeOption = Annotated[bool, typer.Option("--resume", help="Go on from where the same command was stopped.")]
AssumeUnchangedOption = Annotated[
    bool,
    typer.Option(
        "--assume-unchanged", help="With --resume: your word that your own agents and their files are the same."
    ),
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def console(stderr: bool = False) -> Console:
    """Make a console that prints agents' names as they are, and never reads them as markup."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def print_json(content: dict[str, Any]) -> None:
    """Print a result as JSON on standard output."""
    print(json.dumps(content, indent=2, allow_nan=False), flush=True)


def tell(words: str) -> None:
    """Print a line on standard error, which may be a terminal that has closed."""
    with contextlib.suppress(OSError):
        print(f"fh: {printable(words)}", file=sys.stderr)


def check_teams(teams: Iterable[str]) -> None:
    """Refuse a misspelt agent now, before the arena is imported."""
    for team in teams:
        for member in names_in(team):
            if member.strip():
                pin(member)


def check_terms(terms: dict[str, Any], workers: int) -> None:
    """Refuse a contest's length, its deals or its number of workers now, before the arena is imported."""
    unit_and_count(terms["deals"], terms["pairs"], terms["sittings"], terms["max_hands"], terms["hands"])
    check_deals(terms["deal_set"], terms["seed"], workers)


def check_deals(deal_set: str | None, seed: int | None, workers: int = 1) -> None:
    """Refuse a choice of deals, or a number of workers to play them, before the arena is imported."""
    Deals.of(deal_set, seed)
    whole_number("the number of workers", workers, 1, MAX_WORKERS)


def journal_for(resume: bool, assume_unchanged: bool) -> "Journal":
    """Make the journal that these options ask for, which says on standard error what it resumes."""
    if assume_unchanged and not resume:
        raise ArenaError("--assume-unchanged means something only with --resume")
    from fh_eval.arena.journal import Journal

    return Journal(resume=resume, assume_unchanged=assume_unchanged, notify=tell)


def executor_at(scheduler: str | None, workers: int) -> contextlib.AbstractContextManager["Executor | None"]:
    """Connect to the cluster that `--scheduler` names, for the length of a `with` block. Without one, give None."""
    if scheduler is None:
        return contextlib.nullcontext()
    if workers != 1:
        raise ArenaError("give --workers or --scheduler, not both: a cluster has its own workers")
    from fh_eval.arena.cluster import connected

    return connected(scheduler, tell)


def run_contest(
    label: str,
    total: int,
    journal: "Journal",
    play: Callable[["Progress"], Finished],
    show: Callable[[Finished, bool], None],
) -> None:
    """Show what `play` finishes, whatever stops it, and only then clear the journal.

    `show` is also told whether the result is whole.
    """
    with _reporting_faults(), journal:
        try:
            with _quietly_playing(label, total) as progress:
                finished = play(progress)
        except Interrupted as stop:
            if stop.result is None:
                tell("stopped before there was anything to report. To keep any finished deals, use --resume")
            else:
                _show_the_finished_part(stop.result, show)
            raise typer.Exit(INTERRUPTED) from None
        except (FhError, OSError) as error:
            finished_part = getattr(error, "result", None)
            if finished_part is not None:
                _show_the_finished_part(finished_part, show)
            raise
        try:
            show(finished, True)
        except OSError:
            tell("all was played, and is kept. Once the output can be written, repeat the command with --resume")
            raise


@contextlib.contextmanager
def playing(label: str, total: int | None) -> Iterator["Progress"]:
    """Show a progress bar, keep what agents print off standard output, and report an agent's fault."""
    with _reporting_faults(), _quietly_playing(label, total) as progress:
        yield progress


def _show_the_finished_part(finished: Finished, show: Callable[[Finished, bool], None]) -> None:
    try:
        show(finished, False)
    except OSError as error:  # It must not hide whatever stopped the contest.
        tell(f"{error.filename or 'the result'} could not be written: {error.strerror}")
    tell("stopped early. To go on from here, repeat the command with --resume")


@contextlib.contextmanager
def _reporting_faults() -> Iterator[None]:
    try:
        yield
    except Fault as first:
        sys.exit("\n".join(f"{fault.trace}fh: {fault}" for fault in (first, *first.others)))


@contextlib.contextmanager
def _quietly_playing(label: str, total: int | None) -> Iterator["Progress"]:
    from fh_agents.bots.club.second_core import compiling_on_a_second_core

    with (
        stops_as_ctrl_c(),
        compiling_on_a_second_core(),
        _stdout_to_stderr(),
        progress_bar(printable(label), total, console(stderr=True)) as advance,
    ):
        yield advance


@contextlib.contextmanager
def _stdout_to_stderr() -> Iterator[None]:
    """Redirect both Python's stream and the descriptor that an agent's libraries and subprocesses write to."""
    sys.stdout.flush()
    real_stdout = os.dup(1)
    os.dup2(2, 1)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        with contextlib.suppress(OSError):
            sys.stdout.flush()
        os.dup2(real_stdout, 1)
        os.close(real_stdout)
