"""A fixed sparse matrix times dense rows, with a gradient as cheap as the product."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn.functional import embedding_bag


class _Rows(NamedTuple):
    """Compressed rows. `embedding_bag` multiplies by them faster than torch.sparse, and repeatably on CUDA."""

    columns: Tensor
    offsets: Tensor
    values: Tensor

    @classmethod
    def of(cls, matrix: csr_array) -> "_Rows":
        arrays = (np.asarray(matrix.indices, np.int32), np.asarray(matrix.indptr, np.int32), matrix.data)
        return cls(*map(torch.from_numpy, arrays))

    def to(self, device: torch.device) -> "_Rows":
        return _Rows(*(part.to(device) for part in self))

    def times(self, dense: Tensor) -> Tensor:
        columns, offsets, values = self.to(dense.device)
        weights = values.to(dense.dtype)
        return embedding_bag(
            columns, dense.contiguous(), offsets, mode="sum", per_sample_weights=weights, include_last_offset=True
        )


@dataclass(frozen=True)
class Sparse:
    rows: _Rows
    column_count: int

    @classmethod
    def of(cls, rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int], values: ArrayLike = 1) -> "Sparse":
        """Entries at the same place add up."""
        data = np.broadcast_to(np.asarray(values, np.float32), np.shape(rows))
        places = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
        return cls(_Rows.of(csr_array((data.copy(), places), shape=shape)), shape[1])

    @classmethod
    def picking(cls, columns: ArrayLike, column_count: int) -> "Sparse":
        """Each row has a 1 in its column."""
        picked = torch.from_numpy(np.asarray(columns, np.int32))
        return cls(
            _Rows(
                picked, torch.arange(len(picked) + 1, dtype=torch.int32), torch.ones(len(picked), dtype=torch.float32)
            ),
            column_count,
        )

    @cached_property
    def transposed(self) -> _Rows:
        """Only a gradient needs it."""
        columns, offsets, values = (part.cpu().numpy() for part in self.rows)
        matrix = csr_array((values, columns, offsets), shape=(len(self), self.column_count))
        return _Rows.of(matrix.T.tocsr()).to(self.rows.values.device)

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
