"""The whole network: word vectors, an encoder for each view, the embedding, and the dense head."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from poem.graph.program import AST_RELATIONS, IR_RELATIONS, RELATIONS, ProgramGraph
from poem.nn.batch import TWO_VIEWS, ViewBatch, Views, channel_counts, make_batch
from poem.nn.encoder import Encoder, Layer, RelationalLayer
from poem.nn.fused.plan import WIDTH, FusedPlan, make_fused_plan
from poem.nn.parts import cut
from poem.nn.scaling import AuxScaler, RangeScaler, SumScaler
from poem.nn.sharing import Plan, make_plan
from poem.nn.vocabulary import Vocabulary

NODES_AT_ONCE = 200_000
FEWEST_FUSED_NODES = 10_000
AnyPlan = Plan | FusedPlan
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

    @property
    def can_fuse(self) -> bool:
        fits = (self.shape.width, self.shape.mlp_depth) == (WIDTH, 1) and self.shape.variant != "rgcn"
        return fits and self.vectors.is_cpu and self.vectors.dtype == torch.float32

    def batch(self, graphs: Sequence[ProgramGraph]) -> list[ViewBatch]:
        return make_batch(graphs, self.vocabulary, self.shape.self_loops, VARIANTS[self.shape.variant])

    def plan(self, graphs: Sequence[ProgramGraph]) -> list[AnyPlan]:
        """One for each view, or for too many nodes, one for each view of each part."""
        rounds, means, views = self.shape.rounds, self.shape.variant == "rgcn", self.batch(graphs)
        nodes = sum(map(len, graphs))
        count = math.ceil(nodes / NODES_AT_ONCE)
        parts = [views] if count <= 1 else zip(*(cut(view, count, rounds) for view in views), strict=True)
        if self.can_fuse and nodes >= FEWEST_FUSED_NODES:
            threads = torch.get_num_threads() if count <= 1 else 1
            return [make_fused_plan(view, rounds, threads) for part in parts for view in part]
        return [make_plan(view, rounds, means=means).to(self.vectors.device) for part in parts for view in part]

    def embed(self, plans: Sequence[AnyPlan]) -> Tensor:
        """(graphs, embedding_size)"""
        return self.read_out(self.sums(plans))

    def embed_plain(self, views: Sequence[ViewBatch]) -> Tensor:
        """What `embed` gives, without sharing states."""
        pairs = zip(self.encoders, views, strict=True)
        sums = [encoder.plain(self.vectors, view) for encoder, view in pairs if isinstance(encoder, Encoder)]
        return self.read_out(torch.cat(sums, 1))

    def read_out(self, sums: Tensor) -> Tensor:
        embeddings: Tensor = self.readout(self.sum_scaler(sums))
        return embeddings

    @torch.no_grad()
    def calibrate(self, sums: Tensor) -> None:
        """Show the scalers the training graphs. In a network that has been trained, only the ranges widen."""
        if isinstance(self.sum_scaler, SumScaler) and self.embedding_scaler.low.isinf().all():
            self.sum_scaler.fit(sums)
        self.embedding_scaler.train()(self.read_out(sums))

    def sums(self, plans: Sequence[AnyPlan]) -> Tensor:
        """(graphs, sums). A part's states are not kept for the gradient, but computed again."""
        step = len(self.encoders)
        parts, is_cut = [plans[start : start + step] for start in range(0, len(plans), step)], len(plans) > step
        encode = partial(self._encode, forget=is_cut)
        sums = [torch.cat(list(map(encode, self.encoders, part)), 1) for part in parts]
        return torch.stack(sums).sum(0)[:-1] if is_cut else sums[0]

    def _encode(self, encoder: nn.Module, plan: AnyPlan, *, forget: bool) -> Tensor:
        if isinstance(plan, FusedPlan):
            from poem.nn.fused.encoding import encode

            return encode(encoder, self.vectors, plan, forget=forget)
        sums: Tensor = (
            checkpoint(encoder, self.vectors, plan, use_reentrant=False) if forget else encoder(self.vectors, plan)
        )
        return sums

    def forward(self, embeddings: Tensor, aux: Tensor) -> Tensor:
        """(rows, embedding_size) and (rows, inputs) to (rows, classes) logits."""
        features = torch.cat([self.embedding_scaler(embeddings), self.aux_scaler(aux).to(embeddings.dtype)], 1)
        logits: Tensor = self.head(2 * features - 1)
        return logits
