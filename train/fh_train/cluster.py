"""Several processes under `torchrun`. Alone, every call here does nothing."""

import os
from typing import Any

import torch
import torch.distributed as dist
from torch import nn

from fh_train.errors import ConfigError


class Cluster:
    def __init__(self, device: str = "cpu") -> None:
        self.size, self.rank = int(os.environ.get("WORLD_SIZE", 1)), int(os.environ.get("RANK", 0))
        try:
            self.device = torch.device(f"cuda:{os.environ.get('LOCAL_RANK', 0)}" if device == "cuda" else device)
            torch.zeros(1, device=self.device).item()
        except (RuntimeError, AssertionError, ImportError) as error:
            raise ConfigError(f"device {device!r} cannot be used: {str(error).splitlines()[0]}") from error
        if self.size > 1 and not dist.is_initialized():
            dist.init_process_group("gloo")

    @property
    def leads(self) -> bool:
        """Whether this process is the one that reads and writes the run folder."""
        return self.rank == 0

    def from_leader(self, value: Any) -> Any:
        box = [value]
        if self.size > 1:
            dist.broadcast_object_list(box)
        return box[0]

    def largest(self, *values: float) -> list[float]:
        tensor = torch.tensor(values, dtype=torch.float64)
        if self.size > 1:
            dist.all_reduce(tensor, dist.ReduceOp.MAX)
        return tensor.tolist()

    def average_gradients(self, network: nn.Module) -> None:
        if self.size > 1:
            gradients = [weight.grad for weight in network.parameters() if weight.grad is not None]
            flat = torch.cat([gradient.ravel() for gradient in gradients])
            dist.all_reduce(flat)
            for gradient, total in zip(gradients, flat.split([g.numel() for g in gradients]), strict=True):
                gradient.copy_(total.view_as(gradient) / self.size)

    def close(self) -> None:
        if dist.is_initialized():
            dist.destroy_process_group()
