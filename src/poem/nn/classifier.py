"""The paper's network: on the backbone, sums of states, an embedding, and a dense head for classes or an amount."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from poem.graph.program import AST_RELATIONS, FLOW_RELATIONS, IR_RELATIONS, RELATION_SETS, RELATIONS, ProgramGraph
from poem.nn.backbone import Backbone
from poem.nn.batch import TWO_VIEWS, Views, nodes_of_view
from poem.nn.encoder import Encoder, Layer, RelationalLayer
from poem.nn.fused.plan import WIDTH, FusedPlan, make_fused_plan
from poem.nn.header import Header
from poem.nn.lines import shares_by_line
from poem.nn.parts import cut
from poem.nn.scaling import AuxScaler, RangeScaler, SumScaler
from poem.nn.sharing import Plan, make_plan
from poem.nn.vocabulary import Vocabulary

NODES_AT_ONCE = 200_000
FEWEST_FUSED_NODES = 10_000
_PATH_POINTS = 8  # of integrated gradients, on the way from an average node to the real one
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
# `Origin` joins the two views, so one encoder reads them both, and a path may pass from one to the other.
_EXTENDED_VARIANTS: dict[str, Views] = VARIANTS | {
    "poem": [RELATION_SETS["extended"]],
    "rgcn": [RELATION_SETS["extended"]],
    "ast-only": [AST_RELATIONS + FLOW_RELATIONS],
    "concat": [[name] for name in RELATION_SETS["extended"]],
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


class Classifier(Backbone):
    KIND, DESCRIPTION = "classifier", "a model from `poem train`"
    shape: Architecture

    def __init__(
        self, shape: Architecture, vocabulary: Vocabulary, aux_count: int, class_count: int, relations: str = "paper"
    ) -> None:
        super().__init__(
            shape,
            vocabulary,
            (_EXTENDED_VARIANTS if relations == "extended" else VARIANTS)[shape.variant],
            vector_size=shape.vector_size,
            self_loops=shape.self_loops,
            mlp_depth=shape.mlp_depth,
            layer=RelationalLayer if shape.variant == "rgcn" else Layer,
        )
        self.relations = relations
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

    @classmethod
    def from_header(cls, header: Header, vocabulary: Vocabulary) -> Self:
        shape = Architecture(**header["architecture"])
        return cls(shape, vocabulary, len(header["aux"]), len(header["classes"]), header["relations"])

    @property
    def can_fuse(self) -> bool:
        fits = (self.shape.width, self.shape.mlp_depth) == (WIDTH, 1) and self.shape.variant != "rgcn"
        return fits and self.vectors.is_cpu and self.vectors.dtype == torch.float32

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

    def read_out(self, pooled: Tensor) -> Tensor:
        embeddings: Tensor = self.readout(self.sum_scaler(pooled))
        return embeddings

    @torch.no_grad()
    def calibrate(self, sums: Tensor) -> None:
        """Show the scalers the training graphs. In a network that has been trained, only the ranges widen."""
        if isinstance(self.sum_scaler, SumScaler) and self.embedding_scaler.low.isinf().all():
            self.sum_scaler.fit(sums)
        self.embedding_scaler.train()(self.read_out(sums))

    def pool(self, plans: Sequence[AnyPlan]) -> Tensor:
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

    def line_weights(self, graph: ProgramGraph, aux: Sequence[float], output: int) -> dict[int, float]:
        return shares_by_line(graph, self.node_effects(graph, aux, output))

    def node_effects(self, graph: ProgramGraph, aux: Sequence[float], output: int) -> NDArray[np.float64]:
        """Integrated gradients of the output's lead. Without sharing, since a class pools its members' gradients."""
        views, encoders, effects = self.batch([graph]), list(self.each_encoder()), []
        real = [part.first_states(self.vectors, view).detach() for part, view in zip(encoders, views, strict=True)]
        differences = torch.cat([states - states.mean(0) for states in real])
        for share in np.linspace(1, 0, _PATH_POINTS, endpoint=False):
            blurred = [torch.lerp(states.mean(0), states, share).requires_grad_() for states in real]
            sums = torch.cat(list(map(Encoder.plain, encoders, blurred, views)), 1)
            logits = self(self.read_out(sums), torch.tensor([aux], dtype=torch.float64))[0]
            lead = logits[output] - logits.mean() if len(logits) > 1 else logits[0]  # an amount has no rival
            slopes = torch.cat(torch.autograd.grad(lead, blurred, materialize_grads=True))
            effects.append((slopes * differences).sum(1))
        by_view = torch.stack(effects).mean(0).double().numpy()
        nodes = np.concatenate([nodes_of_view(graph, relations) for relations in self.views])
        return np.bincount(nodes, by_view, len(graph)).astype(np.float64)
