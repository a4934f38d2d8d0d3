"""The optimiser: Muon for the matrices that a model calls hidden, and Adam for the rest.

Torch's own Muon works in bfloat16, which most processors only emulate.
"""

import collections
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from fh_train.errors import ModelError

_NEWTON_SCHULZ = 3.4445, -4.7750, 2.0315
_MOMENTUM = 0.9
_ADAM_LIKE = 0.2  # Gives an update about the size of Adam's, so that both can share a learning rate.
_WEIGHT_DECAY = 0.02
_NEGLIGIBLE = 1e-7  # A dead unit's momentum fades into subnormal numbers, which multiply twenty times more slowly.


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Return a stack of matrices with nearly the same singular vectors as these, and every singular value near 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalised(matrices.mT).mT
    a, b, c = _NEWTON_SCHULZ
    matrices = (matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-12)).hardshrink(_NEGLIGIBLE)
    for _ in range(5):
        gram = torch.bmm(matrices, matrices.mT)
        matrices = torch.baddbmm(matrices, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), matrices, beta=a)
    return matrices


class Muon(torch.optim.Optimizer):
    """Momentum whose update for each matrix is orthogonalised, with a little weight decay."""

    def __init__(self, matrices: Iterable[Tensor]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        """Update each matrix that has a gradient. They are small, so those of one shape go together."""
        for group in self.param_groups:
            by_shape = collections.defaultdict(list)
            for matrix in group["params"]:
                if matrix.grad is not None:
                    by_shape[matrix.shape].append(matrix)
            for matrices in by_shape.values():
                self._update(matrices, group["lr"])

    def _update(self, matrices: list[Any], rate: float) -> None:
        for matrix in matrices:
            if "momentum" not in self.state[matrix]:
                self.state[matrix]["momentum"] = torch.zeros_like(matrix)
        gradients = [matrix.grad for matrix in matrices]
        momenta = [self.state[matrix]["momentum"] for matrix in matrices]
        torch._foreach_lerp_(momenta, gradients, 1 - _MOMENTUM)
        updates = _orthogonalised(torch.stack(torch._foreach_lerp(gradients, momenta, _MOMENTUM)))
        torch._foreach_mul_(matrices, 1 - rate * _WEIGHT_DECAY)
        size = rate * _ADAM_LIKE * max(updates.shape[1:]) ** 0.5
        torch._foreach_sub_(matrices, updates.contiguous().unbind(), alpha=size)


def optimizers_for(model: nn.Module) -> list[torch.optim.Optimizer]:
    """Make a model's optimisers. Muon takes the matrices that it lists in `hidden_matrices()`, if it has that."""
    hidden = set(model.hidden_matrices()) if hasattr(model, "hidden_matrices") else set()  # type: ignore[operator]
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    matrices = [weight for weight in weights if weight in hidden]
    rest = [weight for weight in weights if weight not in hidden]
    if any(matrix.ndim != 2 for matrix in matrices):
        raise ModelError(f"{type(model).__name__}.hidden_matrices() must list only weights with two axes")
    optimizers: list[torch.optim.Optimizer] = []
    if matrices:
        optimizers.append(Muon(matrices))
    if rest:
        optimizers.append(torch.optim.Adam(rest, betas=(0.9, 0.99), fused=True))
    return optimizers
