"""The processes of a run, as each of them sees the rest. For a lone process, every call here does nothing."""

import contextlib
import dataclasses
import datetime
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
import torch.distributed as dist
from numpy.typing import NDArray
from torch import nn

from fh_env import FhError
from fh_train.errors import ConfigError, TrainingError

Result = TypeVar("Result")

# The others wait while the leader evaluates, which may take hours. One that dies is noticed at once.
_PATIENCE = datetime.timedelta(days=7)


class PeerLost(TrainingError):
    """Another process of the run has stopped."""


def device_named(name: str) -> torch.device:
    """This process's device, once it has been seen to work. Processes that outnumber the GPUs share them."""
    own_gpu = int(os.environ.get("LOCAL_RANK", 0)) % max(torch.cuda.device_count(), 1)
    try:
        device = torch.device(f"cuda:{own_gpu}" if name == "cuda" else name)
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise ConfigError(f"device {name!r} cannot be used: {str(error).splitlines()[0]}") from error
    return device


@dataclasses.dataclass(frozen=True)
class Group:
    """The processes that this one has joined in `torch.distributed`. By default it is alone."""

    size: int = 1
    rank: int = 0

    @property
    def leads(self) -> bool:
        """Whether this process is the one that reads and writes the run's folder."""
        return self.rank == 0

    def share_of(self, count: int) -> int:
        """How many of some things fall to this process."""
        return len(range(self.rank, count, self.size))

    def on_leader(self, work: Callable[[], Result]) -> Result:
        """Have only the leader do some work. Every process gets its result, or its refusal."""
        box: list[Any] = [None]
        if self.leads:
            try:
                box[0] = work()
            except (FhError, OSError) as refusal:
                box[0] = refusal
        if self.size > 1:
            with _expecting_peers():
                dist.broadcast_object_list(box)
        if isinstance(box[0], Exception):
            raise box[0]
        return box[0]

    def gather(self, *values: float) -> NDArray[np.float64]:
        """Some figures from every process, as `[figure, process]`."""
        table = torch.zeros(len(values), self.size, dtype=torch.float64)
        table[:, self.rank] = torch.tensor(values, dtype=torch.float64)
        if self.size > 1:
            with _expecting_peers():
                dist.all_reduce(table)
        return table.numpy()

    def average_gradients(self, network: nn.Module) -> None:
        """Give every process the mean gradient. A weight that has none in any process is left with none."""
        if self.size == 1:
            return
        weights = [weight for weight in network.parameters() if weight.requires_grad]
        has_gradient = self.gather(*(weight.grad is not None for weight in weights))
        weights = [weights[number] for number in np.flatnonzero(has_gradient.any(1))]
        if not weights:
            return
        gradients = [torch.zeros_like(weight) if weight.grad is None else weight.grad for weight in weights]
        total = torch.cat([gradient.ravel() for gradient in gradients])
        with _expecting_peers():
            dist.all_reduce(total)
        means = total.div_(self.size).split([weight.numel() for weight in weights])
        for weight, mean in zip(weights, means, strict=True):
            weight.grad = mean.view_as(weight)


@contextlib.contextmanager
def joined(rendezvous: Path | None = None, rank: int = -1, size: int = -1) -> Iterator[Group]:
    """Be part of the group that meets through a file, until the block ends, or else of torchrun's if there is one."""
    if rendezvous is None and int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield Group()
        return
    store = None if rendezvous is None else dist.FileStore(str(rendezvous), size)  # type: ignore[attr-defined]
    with _expecting_peers():
        dist.init_process_group("gloo", timeout=_PATIENCE, store=store, rank=rank, world_size=size)
    try:
        yield Group(dist.get_world_size(), dist.get_rank())
    finally:
        dist.destroy_process_group()


@contextlib.contextmanager
def _expecting_peers() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise PeerLost("another process of this run has stopped. To go on, repeat the command with --resume") from error
