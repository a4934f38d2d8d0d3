"""Several contests on the same deals, played one after another."""

import collections
import contextlib
from collections.abc import Callable, Iterable, Sequence

from fh_env import FhError
from fh_eval.arena.blocks import Progress
from fh_eval.arena.cluster import Executor
from fh_eval.arena.contest import Contest
from fh_eval.arena.duplicates import hold, pool_for
from fh_eval.arena.journal import Journal
from fh_eval.arena.results import Result
from fh_eval.errors import ArenaError, Interrupted, attach_result


def check_names(names: Iterable[str], where: str) -> None:
    """Raise `ArenaError` if a name is given twice. `where` is such as "the league"."""
    [(name, times)] = collections.Counter(names).most_common(1)
    if times > 1:
        raise ArenaError(f"{name} is in {where} more than once: each needs a name of its own")


def hold_series(
    contests: Sequence[Contest],
    count: int,
    workers: int,
    executor: Executor | None,
    progress: Progress | None,
    journal: Journal | None,
    finished_part: Callable[[list[Result]], object],
) -> list[Result]:
    """Play `count` deals of each contest. `progress` is told how many contests are done.

    Whatever stops them has, as its `result`, what `finished_part` makes of the contests that were finished.
    """
    results: list[Result] = []

    def report(deals_done: float) -> None:
        if progress is not None:
            progress(len(results) + deals_done / count)

    members = {id(member): member for contest in contests for member in contest.members}
    for member in members.values():
        member.admit(contests[0].rules)
    try:
        with journal or contextlib.nullcontext(), pool_for(workers, executor) as pool:
            logs = [None] * len(contests) if journal is None else journal.begin(contests, count, None)
            for contest, log in zip(contests, logs, strict=True):
                results.append(hold(contest, count, pool, report, log))
    except KeyboardInterrupt:
        raise Interrupted(finished_part(results)) from None
    except FhError as error:
        attach_result(error, finished_part(results))
        raise
    return results
