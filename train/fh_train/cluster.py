"""Several processes under `torchrun`. Alone, every call here does nothing."""

import os
from collections.abc import Callable
from typing import Any, TypeVar

import torch
import torch.distributed as dist
from torch import nn

from fh_env import FhError
from fh_train.errors import ConfigError

Result = TypeVar("Result")


def _own_gpu() -> str:
    """Processes that outnumber the GPUs share them."""
    return f"cuda:{int(os.environ.get('LOCAL_RANK', 0)) % max(torch.cuda.device_count(), 1)}"


class Cluster:
    def __init__(self, device: str = "cpu") -> None:
        self.size, self.rank = int(os.environ.get("WORLD_SIZE", 1)), int(os.environ.get("RANK", 0))
        try:
            self.device = torch.device(_own_gpu() if device == "cuda" else device)
            torch.zeros(1, device=self.device).item()
        except (RuntimeError, AssertionError, ImportError) as error:
            raise ConfigError(f"device {device!r} cannot be used: {str(error).splitlines()[0]}") from error
        if self.size > 1 and not dist.is_initialized():
            dist.init_process_group("gloo")

    @property
    def leads(self) -> bool:
        """Whether this process is the one that reads and writes the run folder."""
        return self.rank == 0

    def on_leader(self, work: Callable[[], Result]) -> Result:
        """Only the leader does the work. Every process gets its result, or its refusal."""
        box: list[Any] = [None]
        if self.leads:
            try:
                box[0] = work()
            except (FhError, OSError) as refusal:
                box[0] = refusal
        if self.size > 1:
            dist.broadcast_object_list(box)
        if isinstance(box[0], Exception):
            raise box[0]
        return box[0]

    def largest(self, *values: float) -> list[float]:
        tensor = torch.tensor(values, dtype=torch.float64)
        if self.size > 1:
            dist.all_reduce(tensor, dist.ReduceOp.MAX)
        return tensor.tolist()

    def average_gradients(self, network: nn.Module) -> None:
        if self.size > 1:
            weights = [weight for weight in network.parameters() if weight.requires_grad]
            flat = torch.cat([(torch.zeros_like(each) if each.grad is None else each.grad).ravel() for each in weights])
            dist.all_reduce(flat)
            for weight, total in zip(weights, flat.split([each.numel() for each in weights]), strict=True):
                weight.grad = total.view_as(weight) / self.size if total.any() else None

    def close(self) -> None:
        if dist.is_initialized():
            dist.destroy_process_group()
