"""Normalisation of sums, embeddings and auxiliary inputs, by what training saw."""

import torch
from torch import Tensor, nn


def signed_log(values: Tensor) -> Tensor:
    return values.sign() * values.abs().log1p()


class SumScaler(nn.Module):
    """The logs of the readout sums, standardised by how they varied between graphs when training began.

    Sums grow with the graph, from tens of nodes to tens of thousands, and what graphs share dwarfs how they differ.
    """

    mean: Tensor
    spread: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("spread", torch.ones(size))

    def fit(self, sums: Tensor) -> None:
        logs = signed_log(sums)
        self.mean, self.spread = logs.mean(0), logs.std(0, correction=0) + 0.1

    def forward(self, sums: Tensor) -> Tensor:
        return (signed_log(sums) - self.mean) / self.spread


class RangeScaler(nn.Module):
    """Scales each feature by the lowest and highest value that it has had in training."""

    low: Tensor
    high: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("low", torch.full((size,), torch.inf))
        self.register_buffer("high", torch.full((size,), -torch.inf))

    def forward(self, values: Tensor) -> Tensor:
        if self.training:
            self.low = torch.minimum(self.low, values.detach().amin(0))
            self.high = torch.maximum(self.high, values.detach().amax(0))
        return (values - self.low) / (self.high - self.low).clamp_min(1e-3)


class AuxScaler(nn.Module):
    """(rows, inputs) to (rows, inputs * bins): how far a value has passed through each quantile bin.

    Sizes span many orders of magnitude, which one range would flatten. One bin is that plain range.
    """

    edges: Tensor

    def __init__(self, inputs: int, bins: int) -> None:
        super().__init__()
        self.bins = bins
        self.register_buffer("edges", torch.zeros(inputs, bins + 1, dtype=torch.float64))

    def fit(self, values: Tensor) -> None:
        for edges, column in zip(self.edges, self._spread(values).T, strict=True):
            distinct = column.unique()  # with ties, most bins would be empty
            edges.copy_(distinct.quantile(torch.linspace(0, 1, self.bins + 1).to(distinct)))

    def forward(self, values: Tensor) -> Tensor:
        widths = self.edges.diff()
        passed = (self._spread(values)[:, :, None] - self.edges[:, :-1]) / widths  # (rows, inputs, bins)
        return passed.where(widths > 0, 0).clamp(0, 1).flatten(1)

    def _spread(self, values: Tensor) -> Tensor:
        return signed_log(values) if self.bins > 1 else values
