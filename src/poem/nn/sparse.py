"""A fixed sparse matrix times dense rows, with a gradient as cheap as the product."""

from dataclasses import dataclass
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
        arrays = (matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32), matrix.data.astype(np.float32))
        return cls(*map(torch.from_numpy, arrays))

    def times(self, dense: Tensor) -> Tensor:
        columns, offsets, values = (tensor.to(dense.device) for tensor in self)
        weights = values.to(dense.dtype)
        return embedding_bag(
            columns, dense.contiguous(), offsets, mode="sum", per_sample_weights=weights, include_last_offset=True
        )


@dataclass(frozen=True)
class Sparse:
    rows: _Rows
    transposed: _Rows

    @classmethod
    def of(cls, rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int], values: ArrayLike = 1) -> "Sparse":
        """Entries at the same place add up."""
        data = np.broadcast_to(np.asarray(values, np.float32), np.shape(rows))
        matrix = csr_array((data.copy(), (rows, columns)), shape=shape)
        return cls(_Rows.of(matrix), _Rows.of(matrix.T.tocsr()))

    def __len__(self) -> int:
        return len(self.rows.offsets) - 1

    def to(self, device: torch.device) -> "Sparse":
        return Sparse(*(_Rows(*(part.to(device) for part in half)) for half in (self.rows, self.transposed)))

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
