"""The whole network: word vectors, an encoder for each view, the embedding, and the dense head."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from poem.graph.program import AST_RELATIONS, IR_RELATIONS, RELATIONS, ProgramGraph
from poem.nn.batch import TWO_VIEWS, ViewBatch, Views, channel_counts, make_batch
from poem.nn.encoder import Encoder, Layer, RelationalLayer
from poem.nn.scaling import AuxScaler, RangeScaler, SumScaler
from poem.nn.sharing import Plan, make_plan
from poem.nn.vocabulary import Vocabulary

# Those of the paper's Figure 10, each with the views that get an encoder.
VARIANTS: dict[str, Views] = {
    "poem": TWO_VIEWS,
    "rgcn": [RELATIONS],
    "vanilla-ast": [["ASTChild"]],
    "ast-only": [AST_RELATIONS],
    "ir-only": [IR_RELATIONS],
    "concat": [[name] for name in RELATIONS],
}


@dataclass(frozen=True)
class Architecture:
    vector_size: int = 100
    width: int = 32
    rounds: int = 3
    mlp_depth: int = 1
    self_loops: bool = True
    scale_sums: bool = True
    embedding_size: int = 100
    aux_bins: int = 64
    head_width: int = 128
    dropout: float = 0.1  # in the head alone: on node states it would end the sharing
    variant: str = "poem"


class Network(nn.Module):
    def __init__(self, shape: Architecture, vocabulary: Vocabulary, aux_count: int, class_count: int) -> None:
        super().__init__()
        self.shape = shape
        self.vocabulary = vocabulary
        self.vectors = nn.Parameter(torch.zeros(len(vocabulary), shape.vector_size))
        layer = RelationalLayer if shape.variant == "rgcn" else Layer
        self.encoders = nn.ModuleList(
            Encoder(channels, shape.vector_size, shape.width, shape.rounds, shape.mlp_depth, layer)
            for channels in channel_counts(shape.self_loops, VARIANTS[shape.variant])
        )
        sum_count = len(self.encoders) * (shape.rounds + 1) * shape.width
        self.sum_scaler = SumScaler(sum_count) if shape.scale_sums else nn.Identity()
        self.readout = nn.Linear(sum_count, shape.embedding_size)
        self.embedding_scaler = RangeScaler(shape.embedding_size)
        self.aux_scaler = AuxScaler(aux_count, shape.aux_bins)
        self.head = nn.Sequential(
            nn.Linear(shape.embedding_size + aux_count * shape.aux_bins, shape.head_width),
            nn.ReLU(),
            nn.Dropout(shape.dropout),
            nn.Linear(shape.head_width, shape.head_width),
            nn.ReLU(),
            nn.Linear(shape.head_width, class_count),
        )

    def batch(self, graphs: Sequence[ProgramGraph]) -> list[ViewBatch]:
        return make_batch(graphs, self.vocabulary, self.shape.self_loops, VARIANTS[self.shape.variant])

    def plan(self, graphs: Sequence[ProgramGraph]) -> list[Plan]:
        means = self.shape.variant == "rgcn"
        return [make_plan(view, self.shape.rounds, means=means).to(self.vectors.device) for view in self.batch(graphs)]

    def embed(self, plans: Sequence[Plan]) -> Tensor:
        """(graphs, embedding_size)"""
        return self.read_out(self._sums(plans))

    def embed_plain(self, views: Sequence[ViewBatch]) -> Tensor:
        """What `embed` gives, without sharing states."""
        pairs = zip(self.encoders, views, strict=True)
        sums = [encoder.plain(self.vectors, view) for encoder, view in pairs if isinstance(encoder, Encoder)]
        return self.read_out(torch.cat(sums, 1))

    def read_out(self, sums: Tensor) -> Tensor:
        embeddings: Tensor = self.readout(self.sum_scaler(sums))
        return embeddings

    @torch.no_grad()
    def calibrate(self, batches: Iterable[Sequence[Plan]]) -> None:
        """Show the scalers the training graphs. In a network that has been trained, only the ranges widen."""
        sums = torch.cat([self._sums(plans) for plans in batches])
        if isinstance(self.sum_scaler, SumScaler) and self.embedding_scaler.low.isinf().all():
            self.sum_scaler.fit(sums)
        self.embedding_scaler.train()(self.read_out(sums))

    def _sums(self, plans: Sequence[Plan]) -> Tensor:
        return torch.cat([encoder(self.vectors, plan) for encoder, plan in zip(self.encoders, plans, strict=True)], 1)

    def forward(self, embeddings: Tensor, aux: Tensor) -> Tensor:
        """(rows, embedding_size) and (rows, inputs) to (rows, classes) logits."""
        features = torch.cat([self.embedding_scaler(embeddings), self.aux_scaler(aux).to(embeddings.dtype)], 1)
        logits: Tensor = self.head(2 * features - 1)
        return logits
