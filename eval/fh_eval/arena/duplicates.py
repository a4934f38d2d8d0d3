"""Duplicate play: both teams hold the same cards in turn, so most of the luck cancels."""

import contextlib
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from fh_env import FhError, Rules
from fh_env.rules import DEFAULT_MAX_HANDS, RulesLike
from fh_env.support.signals import CtrlC
from fh_eval.arena.blocks import Played, Progress
from fh_eval.arena.cluster import Cluster, Executor
from fh_eval.arena.contest import Contest
from fh_eval.arena.deal_sets import Deals
from fh_eval.arena.journal import ContestLog, Journal
from fh_eval.arena.pools import Pool
from fh_eval.arena.recording import RecordFile, format_for
from fh_eval.arena.results import Result
from fh_eval.arena.schedule import looks_up_to
from fh_eval.arena.teams import Team, TeamLike
from fh_eval.arena.units import Unit
from fh_eval.arena.workers import Workers
from fh_eval.errors import ArenaError, Interrupted, attach_result
from fh_eval.limits import (
    DEFAULT_DEALS,
    DEFAULT_PAIRS,
    DEFAULT_SITTING_HANDS,
    DEFAULT_SITTINGS,
    MAX_WORKERS,
    whole_number,
)


def duplicate(
    a: TeamLike,
    b: TeamLike,
    *,
    rules: RulesLike = "australian",
    deals: int = DEFAULT_DEALS,
    seed: int | None = None,
    deal_set: str | None = None,
    workers: int = 1,
    executor: Executor | None = None,
    until_decided: bool = False,
    record: str | os.PathLike[str] | None = None,
    replace: bool = True,
    progress: Progress | None = None,
    journal: Journal | None = None,
) -> Result:
    """Play single hands from a score of nothing each, every deal once with `a` as each side.

    A team is a spec such as `"club"` or `"expert+club"`, an agent, or a pair of either. Without a `seed` the deals
    are those of the standard set. A team of two plays both ways round. `progress` is told how many deals are done.

    The deals are shared among so many `workers` on this machine, or those of an `executor`, such as a Dask client.
    The result is the same. With `until_decided`, `deals` is only the most that are played, and intervals are wider.

    `record` is a file to keep the hands in, in the format that its name asks for. As with `records.write`, one that
    exists is replaced, unless `replace` is false.

    An agent that misbehaves raises `Fault`, and Ctrl-C raises `Interrupted`. Whatever stops the contest has a `result`,
    of what was finished, and with a `journal` the same call goes on from there.
    """
    contest = Contest((Team.of(a), Team.of(b)), Rules.of(rules), Deals.of(deal_set, seed), Unit())
    return _hold_alone(contest, deals, pool_for(workers, executor), until_decided, record, replace, progress, journal)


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
    executor: Executor | None = None,
    until_decided: bool = False,
    record: str | os.PathLike[str] | None = None,
    replace: bool = True,
    progress: Progress | None = None,
    journal: Journal | None = None,
) -> Result:
    """Play whole matches in pairs, or with three seats in triples, that are dealt the same hands.

    A match that lasts `max_hands` is cut off, and counts as drawn. The other arguments are those of `duplicate`.
    """
    contest = Contest((Team.of(a), Team.of(b)), Rules.of(rules), Deals.of(deal_set, seed), Unit.match(max_hands))
    return _hold_alone(contest, pairs, pool_for(workers, executor), until_decided, record, replace, progress, journal)


def duplicate_sittings(
    a: TeamLike,
    b: TeamLike,
    *,
    rules: RulesLike = "australian",
    sittings: int = DEFAULT_SITTINGS,
    hands: int = DEFAULT_SITTING_HANDS,
    seed: int | None = None,
    deal_set: str | None = None,
    workers: int = 1,
    executor: Executor | None = None,
    until_decided: bool = False,
    record: str | os.PathLike[str] | None = None,
    replace: bool = True,
    progress: Progress | None = None,
    journal: Journal | None = None,
) -> Result:
    """Play sittings of so many hands, each from a score of nothing, through which an agent keeps its memory.

    Every sitting is played once with `a` as each side. The other arguments are those of `duplicate`.
    """
    contest = Contest((Team.of(a), Team.of(b)), Rules.of(rules), Deals.of(deal_set, seed), Unit.sitting(hands))
    pool = pool_for(workers, executor)
    return _hold_alone(contest, sittings, pool, until_decided, record, replace, progress, journal)


def pool_for(workers: int, executor: Executor | None) -> Pool:
    """Return the pool that these arguments ask for. It starts nothing until it is given work."""
    workers = whole_number("the number of workers", workers, 1, MAX_WORKERS)
    if executor is None:
        return Workers(workers)
    return Cluster(executor, workers if workers > 1 else os.cpu_count() or 1)


def _hold_alone(
    contest: Contest,
    count: int,
    pool: Pool,
    until_decided: bool,
    record: str | os.PathLike[str] | None,
    replace: bool,
    progress: Progress | None,
    journal: Journal | None,
) -> Result:
    count = contest.unit.checked_count(count)
    record_file = None if record is None else RecordFile(Path(record), format_for(record, contest.rules), replace)
    with journal or contextlib.nullcontext(), pool:
        for member in contest.members:
            member.admit(contest.rules)
        log = None
        if journal is not None:
            [log] = journal.begin([contest], count, record_file.format if record_file else None)
        looks = looks_up_to(count) if until_decided else ()
        return hold(contest, count, pool, progress or _ignore, log, record_file, looks)


def hold(
    contest: Contest,
    count: int,
    pool: Pool,
    progress: Progress,
    log: ContestLog | None = None,
    record_file: RecordFile | None = None,
    looks: tuple[int, ...] = (),
) -> Result:
    """Play `count` deals of a contest whose members have been admitted, or stop at one of `looks` if it is decided."""
    parts: list[Played] = []
    done = 0
    began = time.perf_counter()

    def finished_parts() -> Iterator[Played]:
        nonlocal began
        if log is not None:
            yield from log.earlier_parts()
        began -= sum(part.seconds for part in parts) / pool.count
        yield from pool.play(contest, count, done, record_file.format if record_file else None, progress)

    def result_so_far() -> Result | None:
        return Result.of(contest, parts, count, time.perf_counter() - began, looks) if parts else None

    def is_decided() -> bool:
        return done in looks and Result.of(contest, parts, count, 0, looks).is_decided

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
                done += played.deals
                if is_decided():
                    break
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
