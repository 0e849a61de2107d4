"""What every network of poem starts with: word vectors, and rounds of message passing over each view."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Protocol, Self

import torch
from torch import Tensor, nn

from poem.graph.program import ProgramGraph
from poem.nn.batch import TWO_VIEWS, ViewBatch, Views, channel_counts, make_batch
from poem.nn.encoder import Encoder, Layer
from poem.nn.header import Header
from poem.nn.sharing import make_plan
from poem.nn.vocabulary import Vocabulary
from poem.support.errors import PoemError


class Shape(Protocol):
    """A frozen dataclass with all the sizes of a network. A model file holds it as `architecture`."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def width(self) -> int: ...

    @property
    def rounds(self) -> int: ...


class Backbone(nn.Module):
    """A subclass adds a head: a `forward` from embeddings and auxiliary inputs to outputs."""

    KIND: ClassVar[str]  # its name in a model file
    DESCRIPTION: ClassVar[str]  # for a user who has given the wrong kind of model
    READS_SOURCE: ClassVar[bool] = True  # it takes the graphs of files and functions, so `predict` can use it
    relations = "paper"  # the set that its graphs must have

    def __init__(
        self,
        shape: Shape,
        vocabulary: Vocabulary,
        views: Views = TWO_VIEWS,
        *,
        encoders_per_view: int = 1,
        vector_size: int | None = None,
        self_loops: bool = True,
        mlp_depth: int = 1,
        layer: type[Layer] = Layer,
        residual: bool = False,
    ) -> None:
        super().__init__()
        self.shape, self.vocabulary, self.views, self.self_loops = shape, vocabulary, views, self_loops
        vector_size = shape.width if vector_size is None else vector_size
        self.vectors = nn.Parameter(torch.zeros(len(vocabulary), vector_size))
        self.encoders = nn.ModuleList()
        for channels in channel_counts(self_loops, views):
            for _ in range(encoders_per_view):
                layers = (layer(channels, shape.width, mlp_depth) for _ in range(shape.rounds))
                self.encoders.append(Encoder(vector_size, shape.width, layers, residual=residual))

    @classmethod
    def from_header(cls, header: Header, vocabulary: Vocabulary) -> Self:
        """An untrained network of the stored sizes. It raises ValueError if the header does not suit this kind."""
        raise NotImplementedError

    def own_header(self) -> Header:
        """What `from_header` needs besides the keys that every model has."""
        return {}

    def each_encoder(self) -> Iterator[Encoder]:
        return (encoder for encoder in self.encoders if isinstance(encoder, Encoder))

    def batch(self, graphs: Sequence[ProgramGraph]) -> list[ViewBatch]:
        return make_batch(graphs, self.vocabulary, self.self_loops, self.views)

    def plan(self, graphs: Sequence[ProgramGraph]) -> Sequence[Any]:
        """A plan for each view. It needs no weights, so training makes it once."""
        return [make_plan(view, self.shape.rounds).to(self.vectors.device) for view in self.batch(graphs)]

    def pool(self, plans: Sequence[Any]) -> Tensor:
        """(graphs, features) from the states of each graph's nodes. By default it is their sums."""
        return torch.cat([encoder(self.vectors, plan) for encoder, plan in zip(self.encoders, plans, strict=True)], 1)

    def read_out(self, pooled: Tensor) -> Tensor:
        return pooled

    def embed(self, plans: Sequence[Any]) -> Tensor:
        """(graphs, embedding size)"""
        return self.read_out(self.pool(plans))

    def line_weights(self, graph: ProgramGraph, aux: Sequence[float], output: int) -> dict[int, float]:
        """Each source line's share of what speaks for an output, the largest first."""
        raise PoemError(f"this is {self.DESCRIPTION}, which cannot explain its answers")
