"""The optimiser: Muon for the matrices that a model calls hidden, and Adam for the rest.

Torch's own Muon works in bfloat16, which most processors only emulate.
"""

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


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Return a matrix with nearly the same singular vectors, and every singular value near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    a, b, c = _NEWTON_SCHULZ
    matrix = (matrix / (matrix.norm() + 1e-12)).hardshrink(_NEGLIGIBLE)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix


class Muon(torch.optim.Optimizer):
    """Momentum whose update for each matrix is orthogonalised, with a little weight decay."""

    def __init__(self, matrices: Iterable[Tensor]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        """Update each matrix that has a gradient."""
        for group in self.param_groups:
            for matrix in group["params"]:
                if matrix.grad is None:
                    continue
                momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
                update = _orthogonalised(matrix.grad.lerp(momentum, _MOMENTUM))
                matrix.mul_(1 - group["lr"] * _WEIGHT_DECAY)
                matrix.sub_(update, alpha=group["lr"] * _ADAM_LIKE * max(matrix.shape) ** 0.5)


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
