"""Playing a part on an executor's worker, which hands it to a child process of its own.

Dask's threads draw from Python's global generator, which would change the moves of an agent that does so too. A worker
also outlives a command, and would go on running a user's module, or its cached weights, after the files had changed.
"""

import contextlib
import functools
import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback

from fh_env import FhError
from fh_env.support.signals import ignore_ctrl_c
from fh_eval.arena.blocks import Played, play_part
from fh_eval.arena.contest import Contest
from fh_eval.arena.identity import Identity
from fh_eval.arena.pools import untimed
from fh_eval.errors import ArenaError

_ATTEMPTS = 3
_IDLE_SECONDS = 30


class _Child:
    """A process that plays one part after another. It ends when its input does, and so with its parent."""

    def __init__(self) -> None:
        self.owner: str | None = None
        """The command whose user's code it has run, if any."""
        self.timer: threading.Timer | None = None
        # Not by `multiprocessing`, which lets no daemon have children, and Dask's workers are daemons.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__}; {__name__}.serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )

    def play(self, parcel: bytes, work: bytes) -> Played | Exception | None:
        """Return the outcome of a part, or None if the process has died."""
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        try:
            pickle.dump((parcel, work), self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            return None

    def stop(self) -> None:
        """End the process at once."""
        with contextlib.suppress(OSError), self._process:
            self._process.kill()


class _IdleChildren:
    """The children that are between parts. One that waits too long is ended, which frees its memory."""

    def __init__(self) -> None:
        self._children: list[_Child] = []
        self._lock = threading.Lock()

    def take(self, owner: str | None) -> _Child:
        """Return a child that has run no other command's own code, or any child if this command has none."""
        with self._lock:
            usable = [child for child in self._children if owner is None or child.owner in (None, owner)]
            child = usable[-1] if usable else None
            if child is not None:
                self._children.remove(child)
        if child is None:
            for unusable in list(self._children):  # They may hold a network's worth of memory each.
                self._end(unusable)
            child = _Child()
        if child.timer is not None:
            child.timer.cancel()
        child.owner = owner or child.owner
        return child

    def put(self, child: _Child) -> None:
        """Keep a child for the next part."""
        child.timer = threading.Timer(_IDLE_SECONDS, self._end, [child])
        child.timer.daemon = True
        with self._lock:
            child.timer.start()
            self._children.append(child)

    def _end(self, child: _Child) -> None:
        with self._lock:
            if child not in self._children:
                return
            self._children.remove(child)
        if child.timer is not None:
            child.timer.cancel()
        child.stop()


_IDLE = _IdleChildren()


def play_remotely(parcel: bytes, work: bytes, owner: str | None) -> Played | Exception:
    """Play a part, or return the error that it ends in. This is the task that an executor is given.

    `parcel` is the pickled contest and its agents' identity, and `work` the part and its record format. `owner` is
    unique to the command if the contest has an agent of the user's, and otherwise None.
    """
    for _ in range(_ATTEMPTS):
        child = _IDLE.take(owner)
        outcome = child.play(parcel, work)
        if isinstance(outcome, Played):
            _IDLE.put(child)
        else:
            child.stop()
        if outcome is not None:
            return outcome
    return ArenaError(f"a worker's process died {_ATTEMPTS} times on the same deals: play them here to see why")


@functools.lru_cache(maxsize=1)
def _checked_contest(parcel: bytes) -> Contest:
    """Unpack a contest, and check that this machine would play it as the sender does."""
    contest, senders = pickle.loads(parcel)
    try:
        ours = Identity.of(contest.members, contest.rules)
    except FhError as error:
        raise ArenaError(f"a worker cannot make the agents: {error}") from error
    change = ours.change_since(senders, [member.name for member in contest.members])
    if change is not None:
        raise ArenaError(f"a worker would not play as this machine does, since between the two {change}")
    return contest


def _listen(requests: queue.SimpleQueue[tuple[bytes, bytes]]) -> None:
    """Pass on the parent's requests. When it has gone, end at once, rather than finish a block that nobody awaits."""
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), os.fdopen(os.dup(0), "rb") as pipe:
        while True:
            requests.put(pickle.load(pipe))
    os._exit(0)


def serve() -> None:
    """Be a child: play each part that comes on standard input, and reply on standard output."""
    ignore_ctrl_c()
    requests: queue.SimpleQueue[tuple[bytes, bytes]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # An agent's chatter must not land among the replies.
    last_contest = None
    with contextlib.suppress(BrokenPipeError):
        while True:
            parcel, work = requests.get()
            reply: Played | Exception
            try:
                contest = _checked_contest(parcel)
                part, record_format = pickle.loads(work)
                played = play_part(contest, part, record_format, lambda done: None)
            except Exception as error:
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
                reply = error
            else:
                reply = played if contest is last_contest else untimed(played)
                last_contest = contest
            replies.write(pickle.dumps(reply))
            replies.flush()
