"""Using every core of one machine without torchrun: the leader starts the other processes, and talks on loopback."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import psutil

from fh_env.support.signals import deaf_children
from fh_env.support.threads import cores
from fh_train.cluster.group import Group, PeerLost, joined
from fh_train.config import Config
from fh_train.stages import Stage

FEWEST_TABLES = 512  # for each process. With fewer, threads do as well, and take no time to start.
READY = b"ready\n"

_RENDEZVOUS = ".rendezvous"


def processes_for(config: Config, stages: list[Stage]) -> int:
    """How many processes a run should have. The network is small, so they are quicker than as many threads."""
    if config.processes:
        return config.processes
    imported = [
        config.model,
        *(name for stage in stages for name in (stage.settings.algorithm, *stage.settings.agents)),
    ]
    is_in_a_script = any(name.startswith("__main__:") for name in imported)  # No other process can import that.
    if config.threads or config.device != "cpu" or is_in_a_script or sys.platform == "win32":
        return 1
    tables = max(stages, key=lambda stage: stage.weight).settings.tables
    return max(min(cores(), tables // FEWEST_TABLES), 1)


@contextlib.contextmanager
def with_followers(run: Path, size: int) -> Iterator[Group]:
    """Lead a group of this size until the block ends. The followers end with this process, however it ends."""
    rendezvous = run / _RENDEZVOUS
    rendezvous.unlink(missing_ok=True)
    with contextlib.ExitStack() as stack:
        stack.callback(rendezvous.unlink, missing_ok=True)
        stack.enter_context(_gloo_on_loopback())
        followers = [stack.enter_context(_start_follower(rendezvous, rank, size)) for rank in range(1, size)]
        if not all(follower.stdout and follower.stdout.readline() == READY for follower in followers):
            raise PeerLost("a second process could not be started. To train in one, add --resume --processes 1")
        yield stack.enter_context(joined(rendezvous, 0, size))


def _start_follower(rendezvous: Path, rank: int, size: int) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-P", "-m", "fh_train.cluster.follower", str(rendezvous), str(rank), str(size)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "LOCAL_RANK": str(rank)}
    with deaf_children():
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)


@contextlib.contextmanager
def _gloo_on_loopback() -> Iterator[None]:
    """Gloo would otherwise listen on the address of the host's name, and it trusts whoever connects."""
    earlier = os.environ.get("GLOO_SOCKET_IFNAME")
    os.environ["GLOO_SOCKET_IFNAME"] = next(
        interface
        for interface, addresses in psutil.net_if_addrs().items()
        if any(each.address == "127.0.0.1" for each in addresses)
    )
    try:
        yield
    finally:
        if earlier is None:
            del os.environ["GLOO_SOCKET_IFNAME"]
        else:
            os.environ["GLOO_SOCKET_IFNAME"] = earlier
