"""The program of each process that `local.with_followers` starts."""

import contextlib
import os
import sys
import threading
import warnings
from pathlib import Path

from fh_env import AgentWarning
from fh_env.commands.main import explaining_errors
from fh_train.cluster.group import joined
from fh_train.cluster.local import READY
from fh_train.errors import TrainingError
from fh_train.run import follow


def main(rendezvous: Path, rank: int, size: int) -> None:
    """Train beside the leader, which reports whatever befalls the whole run."""
    threading.Thread(target=_end_with_the_leader, daemon=True).start()
    os.write(sys.stdout.fileno(), READY)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Nobody reads the pipe from here on.
    warnings.simplefilter("ignore", AgentWarning)
    with explaining_errors(), contextlib.suppress(TrainingError), joined(rendezvous, rank, size) as group:
        follow(group)


def _end_with_the_leader() -> None:
    """The leader holds the other end of standard input, which closes even if it is killed."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
