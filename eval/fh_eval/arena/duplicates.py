"""Duplicate play: both teams hold the same cards in turn, so most of the luck cancels."""

import contextlib
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from fh_env import FhError, Rules
from fh_env.core.episode import DEFAULT_MAX_HANDS
from fh_env.rules import RulesLike
from fh_env.support.signals import CtrlC
from fh_eval.arena.blocks import Played
from fh_eval.arena.contest import Contest
from fh_eval.arena.deal_sets import Deals, whole_number
from fh_eval.arena.journal import Journal
from fh_eval.arena.results import Result
from fh_eval.arena.teams import Team, TeamLike
from fh_eval.arena.workers import Progress, Workers
from fh_eval.errors import Interrupted

DEFAULT_DEALS, MAX_DEALS = 2000, 10_000_000
DEFAULT_PAIRS, MAX_PAIRS = 500, 1_000_000
MAX_HANDS = 100_000
MAX_WORKERS = 256


def duplicate(
    a: TeamLike,
    b: TeamLike,
    *,
    rules: RulesLike = "australian",
    deals: int = DEFAULT_DEALS,
    seed: int | None = None,
    deal_set: str | None = None,
    workers: int = 1,
    record: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
    journal: Journal | None = None,
) -> Result:
    """Play single hands from a score of nothing each, every deal once with `a` as each side.

    A team is a spec such as `"club"` or `"expert+club"`, an agent, or a pair of either. Without a `seed` the deals
    are those of the standard set. `record` is a file to keep the hands in, and `progress` is told how many
    deals are done. An agent that misbehaves raises `Fault`, and Ctrl-C raises `Interrupted`. Whatever stops the
    contest has a `result`, of what was finished, and with a `journal` the same call goes on from there.
    """
    contest = Contest((Team.of(a), Team.of(b)), Rules.of(rules), Deals.of(deal_set, seed), None)
    return _hold_alone(contest, deals, workers, record, progress, journal)


def duplicate_matches(
    a: TeamLike,
    b: TeamLike,
    *,
    rules: RulesLike = "australian",
    pairs: int = DEFAULT_PAIRS,
    seed: int | None = None,
    deal_set: str | None = None,
    max_hands: int = DEFAULT_MAX_HANDS,
    workers: int = 1,
    record: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
    journal: Journal | None = None,
) -> Result:
    """As `duplicate`, over whole matches. Those of a pair, or with three seats a triple, are dealt the same hands."""
    contest = Contest((Team.of(a), Team.of(b)), Rules.of(rules), Deals.of(deal_set, seed), match_length(max_hands))
    return _hold_alone(contest, pairs, workers, record, progress, journal)


def _hold_alone(
    contest: Contest,
    count: int,
    workers: int,
    record: str | os.PathLike[str] | None,
    progress: Progress | None,
    journal: Journal | None,
) -> Result:
    with hire(workers) as hired:
        for member in contest.members:
            member.admit(contest.rules)
        result = hold(contest, count, hired, record, progress, journal)
    if journal:
        journal.clear()
    return result


def match_length(max_hands: int) -> int:
    return whole_number("the most hands in a match", max_hands, 1, MAX_HANDS)


def hire(workers: int) -> Workers:
    return Workers(whole_number("the number of workers", workers, 1, MAX_WORKERS))


def hold(
    contest: Contest,
    count: int,
    workers: Workers,
    record: str | os.PathLike[str] | None,
    progress: Progress | None,
    journal: Journal | None = None,
) -> Result:
    what, most = ("deals", MAX_DEALS) if contest.max_hands is None else ("pairs of matches", MAX_PAIRS)
    count, recording = whole_number(f"the number of {what}", count, 1, most), record is not None
    parts: list[Played] = []
    began = time.perf_counter()

    def replay(deals: int) -> Iterator[Played]:
        return workers.play(contest, deals, 0, False, lambda done: None)

    def finished() -> Iterator[Played]:
        nonlocal began
        yield from journal.begin(contest, count, recording, replay) if journal else ()
        began -= sum(part.seconds for part in parts) / workers.count
        done = sum(part.deals for part in parts)
        yield from workers.play(contest, count, done, recording, progress or (lambda done: None))

    def result() -> Result | None:
        return Result.of(contest, parts, count, time.perf_counter() - began) if parts else None

    with streaming(record) as write, CtrlC() as ctrl_c:
        try:
            for played in finished():
                with ctrl_c.held_back():
                    parts.append(played._replace(records=b""))
                    if journal:
                        journal.append(played)
                    write(played.records)
        except (FhError, OSError) as error:
            vars(error)["result"] = result()
            raise
    if (whole := result()) is None or ctrl_c.pressed:
        raise Interrupted(whole)
    return whole


@contextlib.contextmanager
def streaming(record: str | os.PathLike[str] | None) -> Iterator[Callable[[bytes], None]]:
    """The file is opened at once, so that a bad path costs no play, but is unchanged until a hand is finished."""
    path = Path(os.devnull if record is None else record)
    is_new, is_begun = not path.exists(), False
    with path.open("ab") as file:

        def write(records: bytes) -> None:
            nonlocal is_begun
            if not is_begun and path.is_file():
                file.truncate(0)
            is_begun = True
            file.write(records)
            file.flush()

        try:
            yield write
        finally:
            if is_new and not is_begun:
                file.close()
                path.unlink(missing_ok=True)
