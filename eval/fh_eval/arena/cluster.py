"""Workers on other machines: those of a Dask cluster, or of any executor.

Every part is sent with its whole contest, tiers' files included. So a worker holds nothing that another needs, and when
one dies its scheduler has only to run the same task elsewhere.
"""

import concurrent.futures
import contextlib
import pickle
import time
import uuid
from collections.abc import Callable, Iterator
from typing import Any

from fh_eval.arena.contest import Contest
from fh_eval.arena.identity import Identity
from fh_eval.arena.pools import Pool, Reply
from fh_eval.arena.remote import play_remotely
from fh_eval.arena.schedule import Part
from fh_eval.errors import ArenaError

Executor = Any
"""A `dask.distributed.Client`, or a `concurrent.futures.Executor`."""

_TASKS_FOR_EACH_WORKER = 2  # So that the next is waiting when one ends.
_CONNECTING_SECONDS = 10
_POLL_SECONDS = 1.0  # How soon a worker that joins is noticed.


@contextlib.contextmanager
def connected(address: str, notify: Callable[[str], None]) -> Iterator[Executor]:
    """Connect to the Dask scheduler at an address, or raise `ArenaError`. `notify` is told if it has no workers."""
    try:
        from distributed import Client
    except ImportError:
        raise ArenaError("a scheduler needs Dask: pip install 'fh-env[dask]'") from None
    if not address.strip():
        raise ArenaError("a scheduler's address is such as tcp://127.0.0.1:8786, and cannot be blank")
    try:
        client = Client(address.strip(), timeout=_CONNECTING_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise ArenaError(f"no Dask scheduler answers at {address!r:.80}: {error}") from error
    with client:
        if not client.nthreads():
            notify("the scheduler has no workers, so the contest will wait for one")
        yield client


class Cluster(Pool):
    """A pool of an executor's workers. A Dask client says how many it has, and any other is taken to have `count`."""

    plays_the_first_part_here = False  # Dask's client has threads too, and its workers have their own kernels.

    def __init__(self, executor: Executor, count: int) -> None:
        if not callable(getattr(executor, "submit", None)):
            raise ArenaError(f"an executor is a Dask Client or a concurrent.futures.Executor, not {executor!r:.60}")
        self.count = count
        self._client = executor if hasattr(executor, "get_executor") else None
        self._executor = executor if self._client is None else self._client.get_executor(pure=False)
        self._first_deals: dict[concurrent.futures.Future[Reply], int] = {}
        self._contest: Contest | None = None
        self._parcel = b""
        self._command = uuid.uuid4().hex
        self._has_users_code = False
        self._count_the_workers()

    def stop(self) -> None:
        """Cancel the parts that have not begun, and stop waiting for the others. The executor stays open."""
        for future in self._first_deals:
            future.cancel()
        self._first_deals.clear()

    def _has_room(self) -> bool:
        return len(self._first_deals) < _TASKS_FOR_EACH_WORKER * self.count

    def _give(self, contest: Contest, part: Part, record_format: str | None) -> None:
        if contest is not self._contest:
            identity = Identity.of(contest.members, contest.rules)
            self._parcel = pickle.dumps((contest, identity))
            self._has_users_code = bool(identity.fingerprints)
            self._contest = contest
        # As bytes, since Dask would look inside any tuple for tasks of its own.
        work = pickle.dumps((part, record_format))
        owner = self._command if self._has_users_code else None
        with _talking_to_the_cluster():
            future = self._executor.submit(play_remotely, self._parcel, work, owner)
        self._first_deals[future] = part.first

    def _replies(self) -> list[tuple[int, Reply]]:
        finished, _ = concurrent.futures.wait(self._first_deals, _POLL_SECONDS, concurrent.futures.FIRST_COMPLETED)
        if time.monotonic() >= self._counted_at + _POLL_SECONDS:
            self._count_the_workers()
        return [(self._first_deals.pop(future), _outcome_of(future)) for future in finished]

    def _count_the_workers(self) -> None:
        self._counted_at = time.monotonic()
        if self._client is not None:
            with _talking_to_the_cluster():
                self.count = max(sum(self._client.nthreads().values()), 1)


def _outcome_of(future: concurrent.futures.Future[Reply]) -> Reply:
    """Return a failure rather than raise it, so that the parts before it are kept."""
    try:
        with _talking_to_the_cluster():
            return future.result()
    except ArenaError as error:
        return error


@contextlib.contextmanager
def _talking_to_the_cluster() -> Iterator[None]:
    try:
        yield
    except concurrent.futures.CancelledError:
        raise ArenaError("the cluster dropped its work: has the scheduler stopped?") from None
    except Exception as error:  # Each kind of executor has its own.
        raise ArenaError(f"the cluster failed: {type(error).__name__}: {error}") from error
