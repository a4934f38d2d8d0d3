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
from fh_eval.arena.blocks import Played, Progress
from fh_eval.arena.contest import Contest, checked_max_hands
from fh_eval.arena.deal_sets import Deals
from fh_eval.arena.journal import ContestLog, Journal
from fh_eval.arena.recording import RecordFile, format_for
from fh_eval.arena.results import Result
from fh_eval.arena.teams import Team, TeamLike
from fh_eval.arena.workers import Workers
from fh_eval.errors import ArenaError, Interrupted, attach_result
from fh_eval.limits import DEFAULT_DEALS, DEFAULT_PAIRS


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
    replace: bool = True,
    progress: Progress | None = None,
    journal: Journal | None = None,
) -> Result:
    """Play single hands from a score of nothing each, every deal once with `a` as each side.

    A team is a spec such as `"club"` or `"expert+club"`, an agent, or a pair of either. Without a `seed` the deals
    are those of the standard set. `progress` is told how many deals are done.

    `record` is a file to keep the hands in, in the format that its name asks for. As with `records.write`, one that
    exists is replaced, unless `replace` is false.

    An agent that misbehaves raises `Fault`, and Ctrl-C raises `Interrupted`. Whatever stops the contest has a `result`,
    of what was finished, and with a `journal` the same call goes on from there.
    """
    contest = Contest((Team.of(a), Team.of(b)), Rules.of(rules), Deals.of(deal_set, seed), None)
    return _hold_alone(contest, deals, workers, record, replace, progress, journal)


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
    replace: bool = True,
    progress: Progress | None = None,
    journal: Journal | None = None,
) -> Result:
    """Play whole matches in pairs, or with three seats in triples, that are dealt the same hands.

    A match that lasts `max_hands` is cut off, and counts as drawn. The other arguments are those of `duplicate`.
    """
    contest = Contest((Team.of(a), Team.of(b)), Rules.of(rules), Deals.of(deal_set, seed), checked_max_hands(max_hands))
    return _hold_alone(contest, pairs, workers, record, replace, progress, journal)


def _hold_alone(
    contest: Contest,
    count: int,
    workers: int,
    record: str | os.PathLike[str] | None,
    replace: bool,
    progress: Progress | None,
    journal: Journal | None,
) -> Result:
    count = contest.checked_count(count)
    record_file = None if record is None else RecordFile(Path(record), format_for(record, contest.rules), replace)
    with journal or contextlib.nullcontext(), Workers(workers) as pool:
        for member in contest.members:
            member.admit(contest.rules)
        log = None
        if journal is not None:
            [log] = journal.begin([contest], count, record_file.format if record_file else None)
        return hold(contest, count, pool, progress or _ignore, log, record_file)


def hold(
    contest: Contest,
    count: int,
    workers: Workers,
    progress: Progress,
    log: ContestLog | None = None,
    record_file: RecordFile | None = None,
) -> Result:
    """Play `count` deals, or pairs of matches, of a contest whose members have been admitted."""
    parts: list[Played] = []
    began = time.perf_counter()

    def finished_parts() -> Iterator[Played]:
        nonlocal began
        if log is not None:
            yield from log.earlier_parts()
        began -= sum(part.seconds for part in parts) / workers.count
        done = sum(part.deals for part in parts)
        yield from workers.play(contest, count, done, record_file.format if record_file else None, progress)

    def result_so_far() -> Result | None:
        return Result.of(contest, parts, count, time.perf_counter() - began) if parts else None

    with _writing(record_file, log) as write, CtrlC() as ctrl_c:
        try:
            for played in finished_parts():
                if parts:
                    _check_fingerprints(contest, parts[0], played)
                with ctrl_c.held_back():
                    parts.append(played._replace(records=b""))
                    if log is not None:
                        log.append(played)
                    write(played.records)
        except (FhError, OSError) as error:
            attach_result(error, result_so_far())
            raise
    result = result_so_far()
    if result is None or ctrl_c.pressed:
        raise Interrupted(result)
    return result


def _writing(
    record_file: RecordFile | None, log: ContestLog | None
) -> contextlib.AbstractContextManager[Callable[[bytes], None]]:
    if record_file is None:
        return contextlib.nullcontext(_ignore)
    resumed_parts = log.earlier_parts() if log is not None else ()
    return record_file.writing(part.records for part in resumed_parts)


def _check_fingerprints(contest: Contest, first: Played, latest: Played) -> None:
    """An agent is made afresh for each block, and might read new weights, as from a run that is still training."""
    for member, before, now in zip(contest.members, first.fingerprints, latest.fingerprints, strict=True):
        if now != before:
            raise ArenaError(f"the fingerprint of {member.name} changed during the contest")


def _ignore(value: object) -> None:
    pass
