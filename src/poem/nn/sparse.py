"""A fixed sparse matrix times dense rows, with a gradient as cheap as the product."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from scipy.sparse import coo_array, csr_array
from torch import Tensor
from torch.nn.functional import embedding_bag


class _Rows(NamedTuple):
    """Compressed rows. `embedding_bag` multiplies by them faster than torch.sparse, and repeatably on CUDA."""

    columns: Tensor
    offsets: Tensor
    values: Tensor | None  # None where all are 1

    @classmethod
    def of(cls, matrix: csr_array) -> "_Rows":
        columns, offsets = (torch.from_numpy(np.asarray(part, np.int32)) for part in (matrix.indices, matrix.indptr))
        return cls(columns, offsets, None if (matrix.data == 1).all() else torch.from_numpy(matrix.data))

    def to(self, device: torch.device) -> "_Rows":
        values = None if self.values is None else self.values.to(device)
        return _Rows(self.columns.to(device), self.offsets.to(device), values)

    def times(self, dense: Tensor) -> Tensor:
        columns, offsets, values = self if self.columns.device == dense.device else self.to(dense.device)
        weights = None if values is None else values.to(dense.dtype)
        return embedding_bag(
            columns, dense.contiguous(), offsets, mode="sum", per_sample_weights=weights, include_last_offset=True
        )


@dataclass(frozen=True)
class Sparse:
    rows: _Rows
    column_count: int

    @classmethod
    def of(cls, rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int], values: ArrayLike | None) -> "Sparse":
        """Entries at the same place add up. Without `values` they are ones, and stay apart, which needs no sorting."""
        data = np.broadcast_to(np.asarray(1 if values is None else values, np.float32), np.shape(rows))
        entries = coo_array((data.copy(), (np.asarray(rows, np.int32), np.asarray(columns, np.int32))), shape=shape)
        entries.has_canonical_format = values is None
        return cls(_Rows.of(entries.tocsr()), shape[1])

    @classmethod
    def picking(cls, columns: ArrayLike, column_count: int) -> "Sparse":
        """Each row has a 1 in its column."""
        picked = torch.from_numpy(np.asarray(columns, np.int32))
        return cls(_Rows(picked, torch.arange(len(picked) + 1, dtype=torch.int32), None), column_count)

    @cached_property
    def transposed(self) -> _Rows:
        """Only a gradient needs it."""
        columns, offsets, values = self.rows.to(torch.device("cpu"))
        data = np.ones(len(columns), np.float32) if values is None else values.numpy()
        matrix = csr_array((data, columns.numpy(), offsets.numpy()), shape=(len(self), self.column_count))
        return _Rows.of(matrix.T.tocsr()).to(self.rows.columns.device)

    def __len__(self) -> int:
        return len(self.rows.offsets) - 1

    def to(self, device: torch.device) -> "Sparse":
        return Sparse(self.rows.to(device), self.column_count)

    def __matmul__(self, dense: Tensor) -> Tensor:
        product: Tensor = _Product.apply(self, dense)  # type: ignore[no-untyped-call]
        return product


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, matrix: Sparse, dense: Tensor) -> Tensor:
        context.matrix = matrix
        return matrix.rows.times(dense.detach())  # detached, or embedding_bag would prepare a gradient too

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, context.matrix.transposed.times(gradient)
