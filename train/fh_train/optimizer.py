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
    """Nearly the same singular vectors, with every singular value near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    a, b, c = _NEWTON_SCHULZ
    matrix = (matrix / (matrix.norm() + 1e-12)).hardshrink(_NEGLIGIBLE)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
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
    """Muon takes the matrices that the model lists in `hidden_matrices()`, if it has that method."""
    hidden = set(getattr(model, "hidden_matrices", list)())
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    matrices, rest = [each for each in weights if each in hidden], [each for each in weights if each not in hidden]
    if any(matrix.ndim != 2 for matrix in matrices):
        raise ModelError(f"{type(model).__name__}.hidden_matrices() must list only weights with two axes")
    muon: list[torch.optim.Optimizer] = [Muon(matrices)] if matrices else []
    return [*muon, torch.optim.Adam(rest, betas=(0.9, 0.99), fused=True)] if rest else muon
