"""Muon (Jordan et al., 2024): momentum, with each matrix's step made orthogonal.

torch's own takes the matrices one at a time, and here there are hundreds of small ones of one size.
"""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn

_MOMENTUM = 0.9
_POLYNOMIAL = (3.4445, -4.7750, 2.0315)  # five rounds of it take every singular value near 1


def square_matrices(*modules: nn.Module) -> list[Tensor]:
    """Their parameters that are a square matrix, or a stack of them."""
    parameters = (parameter for module in modules for parameter in module.parameters())
    return [matrix for matrix in parameters if matrix.dim() > 1 and matrix.shape[-1] == matrix.shape[-2]]


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor], learning_rate: float, weight_decay: float) -> None:
        by_size: dict[int, list[Tensor]] = {}
        for matrix in matrices:
            by_size.setdefault(matrix.shape[-1], []).append(matrix)
        groups = [{"params": group} for group in by_size.values()]
        super().__init__(groups, {"lr": learning_rate, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            matrices, rate = group["params"], group["lr"]
            gradients = _stacked([torch.zeros_like(stack) if stack.grad is None else stack.grad for stack in matrices])
            momentum = self.state[matrices[0]].setdefault("momentum", torch.zeros_like(gradients))  # of all of them
            momentum.mul_(_MOMENTUM).add_(gradients)
            steps = _orthogonal(gradients + _MOMENTUM * momentum)
            parts = steps.flatten().split([matrix.numel() for matrix in matrices])
            for matrix, step in zip(matrices, parts, strict=True):
                matrix.mul_(1 - rate * group["weight_decay"]).sub_(step.view_as(matrix), alpha=rate)


def _stacked(matrices: Sequence[Tensor]) -> Tensor:
    return torch.cat([matrix.reshape(-1, *matrix.shape[-2:]) for matrix in matrices])


def _orthogonal(matrices: Tensor) -> Tensor:
    a, b, c = _POLYNOMIAL
    # The floor lets the momentum of a channel that few graphs use die away.
    result: Tensor = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-7)
    for _ in range(5):
        gram = result @ result.mT
        result = torch.baddbmm(result, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), result, beta=a)
    return result
