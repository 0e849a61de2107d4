"""The whole network: word vectors, an encoder for each view, the embedding, and the dense head."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from poem.graph.program import ProgramGraph
from poem.nn.batch import ViewBatch, channel_counts, make_batch
from poem.nn.encoder import Encoder
from poem.nn.scaling import AuxScaler, RangeScaler, signed_log
from poem.nn.sharing import Plan, make_plan
from poem.nn.vocabulary import Vocabulary


@dataclass(frozen=True)
class Architecture:
    vector_size: int = 100
    width: int = 32
    rounds: int = 3
    mlp_depth: int = 1
    self_loops: bool = True
    log_readout: bool = True  # sums grow with the graph, from tens of nodes to tens of thousands
    embedding_size: int = 100
    aux_bins: int = 32
    head_width: int = 128
    dropout: float = 0.1  # in the head alone: on node states it would end the sharing


class Network(nn.Module):
    def __init__(self, shape: Architecture, vocabulary: Vocabulary, aux_count: int, class_count: int) -> None:
        super().__init__()
        self.shape = shape
        self.vocabulary = vocabulary
        self.vectors = nn.Parameter(torch.zeros(len(vocabulary), shape.vector_size))
        self.encoders = nn.ModuleList(
            Encoder(channels, shape.vector_size, shape.width, shape.rounds, shape.mlp_depth)
            for channels in channel_counts(shape.self_loops)
        )
        self.readout = nn.Linear(len(self.encoders) * (shape.rounds + 1) * shape.width, shape.embedding_size)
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
        return make_batch(graphs, self.vocabulary, self.shape.self_loops)

    def plan(self, graphs: Sequence[ProgramGraph]) -> list[Plan]:
        return [make_plan(view, self.shape.rounds).to(self.vectors.device) for view in self.batch(graphs)]

    def embed(self, plans: Sequence[Plan]) -> Tensor:
        """(graphs, embedding_size)"""
        return self.read_out([encoder(self.vectors, plan) for encoder, plan in zip(self.encoders, plans, strict=True)])

    def embed_plain(self, views: Sequence[ViewBatch]) -> Tensor:
        """What `embed` gives, without sharing states."""
        pairs = zip(self.encoders, views, strict=True)
        return self.read_out([one.plain(self.vectors, view) for one, view in pairs if isinstance(one, Encoder)])

    def read_out(self, sums_by_view: Sequence[Tensor]) -> Tensor:
        sums = torch.cat(list(sums_by_view), 1)
        embeddings: Tensor = self.readout(signed_log(sums) if self.shape.log_readout else sums)
        return embeddings

    def forward(self, embeddings: Tensor, aux: Tensor) -> Tensor:
        """(rows, embedding_size) and (rows, inputs) to (rows, classes) logits."""
        features = torch.cat([self.embedding_scaler(embeddings), self.aux_scaler(aux).to(embeddings.dtype)], 1)
        logits: Tensor = self.head(2 * features - 1)
        return logits
