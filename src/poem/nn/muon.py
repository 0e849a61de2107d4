"""Muon (Jordan et al., 2024): momentum, with each matrix's step made orthogonal.

torch's own takes the matrices one at a time, and here there are hundreds of small ones of one size.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

_MOMENTUM = 0.9
_POLYNOMIAL = (3.4445, -4.7750, 2.0315)  # five rounds of it take every singular value near 1


def is_square(parameter: Tensor) -> bool:
    """A square matrix, or a stack of them."""
    return parameter.dim() > 1 and parameter.shape[-1] == parameter.shape[-2]


class Muon:
    def __init__(self, matrices: Sequence[Tensor], weight_decay: float) -> None:
        self._matrices, self._weight_decay = list(matrices), weight_decay
        self.momentum = torch.zeros_like(_stacked(self._matrices))

    @torch.no_grad()
    def step(self, rate: float) -> None:
        gradients = _stacked([torch.zeros_like(one) if one.grad is None else one.grad for one in self._matrices])
        self.momentum.mul_(_MOMENTUM).add_(gradients)
        steps = _orthogonal(gradients + _MOMENTUM * self.momentum)
        parts = steps.flatten().split([matrix.numel() for matrix in self._matrices])
        for matrix, step in zip(self._matrices, parts, strict=True):
            matrix.mul_(1 - rate * self._weight_decay).sub_(step.view_as(matrix), alpha=rate)


def _stacked(matrices: Sequence[Tensor]) -> Tensor:
    return torch.cat([one.reshape(-1, *one.shape[-2:]) for one in matrices])


def _orthogonal(matrices: Tensor) -> Tensor:
    a, b, c = _POLYNOMIAL
    # The floor lets the momentum of a channel that few graphs use die away.
    result: Tensor = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-7)
    for _ in range(5):
        gram = result @ result.mT
        result = torch.baddbmm(result, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), result, beta=a)
    return result
