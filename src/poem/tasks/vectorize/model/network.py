"""The network that predicts a loop's time under each vectorizer setting, at a given trip count.

A loop's time is a sum of parts: entering it, its vector iterations, an epilogue's, and the scalar remainder's. How
often each runs is arithmetic. What each costs is learned, from a sum of costs that the graph network gives each node.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from poem.graph.program import IR_RELATIONS
from poem.learn.model import Model, outputs
from poem.learn.samples import Floats, Sample, Samples
from poem.nn.backbone import Backbone
from poem.nn.encoder import States
from poem.nn.header import Header
from poem.nn.sharing import Plan
from poem.nn.vocabulary import Vocabulary
from poem.tasks.vectorize.vectorizer import CHOICES, SETTINGS, Setting

AUX_NAMES = (
    *("trip_count", "default_vf", "default_interleave", "default_epilogue", "trip_count_is_constant"),
    *("vector_bits", "has_masks", "trip_count_spread", "is_in_program"),
)
FIRST_INPUTS = 5  # the first models read only these, and rank no unrolling
_UNROLLS = (1, 2, 4, 8)
_VARIED = 0.05  # the spread from which a loop's remainder is not that of its mean trip count
_WIDTHS = len({setting.vf for setting in SETTINGS})
_UNKNOWN_GAIN = -0.05  # of a setting that a model has not learned
_USUAL_NODES = 20
_NOISE = 0.3  # on a loop's costs in training, so that a head cannot tell loops apart by them
# A loop whose trip count is not known gets the setting that does best over all of these.
USUAL_TRIP_COUNTS = (8, 15, 16, 32, 45, 64, 100, 160, 256, 437, 640, 1000, 1500, 2048, 3001)
LEAST_GAIN = 0.01  # below this, a pragma is not worth its line


@dataclass(frozen=True)
class LoopShape:
    width: int = 32
    rounds: int = 1
    costs: int = 2  # kinds of cost that a node has at each vector width
    head_width: int = 64
    readers: int = 2  # members that see the graph; one more sees only the auxiliary inputs
    reads_target: bool = False


class _Costs(nn.ModuleList):
    """An encoder's states to (graphs, widths * costs): the logs of the nodes' summed costs."""

    def __init__(self, shape: LoopShape) -> None:
        costs = [nn.Linear(shape.width, (1 + _WIDTHS) * shape.costs) for _ in range(shape.rounds + 1)]
        for linear in costs:  # at first every node costs about the same
            if not linear.weight.is_meta:  # while a model loads, this would import torch's compiler, which is slow
                nn.init.normal_(linear.weight, std=0.01)
            nn.init.zeros_(linear.bias)
        super().__init__(costs)

    def forward(self, rounds: Iterable[States], plan: Plan) -> Tensor:
        sums = []
        for members, cost, states in zip(plan.members, self, rounds, strict=True):
            logs = cost(states.current).unflatten(1, (1 + _WIDTHS, -1))  # what all widths share, and what each adds
            sums.append(members @ (logs[:, :1] + logs[:, 1:]).clamp(max=10).exp().flatten(1))
        return (torch.stack(sums).mean(0) / _USUAL_NODES).log()


class _Head(nn.Module):
    def __init__(self, shape: LoopShape) -> None:
        super().__init__()
        aux = torch.ones(1, len(AUX_NAMES), device="cpu")
        (features, counts, _), width = _parts(aux, SETTINGS), shape.head_width
        if shape.reads_target:
            self.of_target = nn.Linear(_target_features(aux).shape[2], width, bias=False)
            nn.init.zeros_(self.of_target.weight)  # so that an input which training never varied has no effect
        self.of_setting, self.of_loop = nn.Linear(features.shape[2], width), nn.Linear(2 * shape.costs, width)
        self.rest = nn.Sequential(nn.SiLU(), nn.Linear(width, width), nn.SiLU(), nn.Linear(width, counts.shape[2]))

    def forward(
        self, by_width: Tensor, features: Tensor, counts: Tensor, widths: Tensor, target: Tensor | None
    ) -> Tensor:
        """(rows, widths, costs) and `_parts` to (rows, 1 + settings) log times."""
        own = widths @ by_width  # (rows, 1 + settings, costs)
        scalar = by_width[:, :1].expand_as(own)
        hidden = self.of_loop(torch.cat([own, scalar], 2)) + self.of_setting(features - 0.5)
        logs: Tensor = self.rest(hidden if target is None else hidden + self.of_target(target))
        none, wide, narrow = torch.zeros_like(own[:, :, 0]), own[:, :, 0], scalar[:, :, 0]
        logs = logs + torch.stack([none, wide, none, narrow, none, narrow, none], 2)  # in the order of `counts`
        return (logs.clamp(-12, 12).exp() * counts).sum(2).log()


class LoopNetwork(Backbone):
    KIND, DESCRIPTION, READS_SOURCE = "loops", "a model of single loops for `poem vectorize --model`", False
    shape: LoopShape

    def __init__(self, shape: LoopShape, vocabulary: Vocabulary) -> None:
        super().__init__(shape, vocabulary, [IR_RELATIONS], encoders_per_view=shape.readers)
        self.costs = nn.ModuleList(_Costs(shape) for _ in range(shape.readers))
        self.heads = nn.ModuleList(_Head(shape) for _ in range(shape.readers + 1))

    @classmethod
    def from_header(cls, header: Header, vocabulary: Vocabulary) -> Self:
        shape = LoopShape(**header["architecture"])
        inputs = AUX_NAMES if shape.reads_target else AUX_NAMES[:FIRST_INPUTS]
        if tuple(header["aux"]) != inputs or type(header["training"]["measured_on"]["target_cpu"]) is not str:
            raise ValueError("a model of loops has its own inputs, and names its CPU")
        return cls(shape, vocabulary)

    def pool(self, plans: Sequence[Plan]) -> Tensor:
        """(graphs, readers * widths * costs)"""
        (plan,), pairs = plans, zip(self.each_encoder(), self.costs, strict=True)
        return torch.cat([costs(encoder.states(self.vectors, plan), plan) for encoder, costs in pairs], 1)

    def forward(self, embeddings: Tensor, aux: Tensor) -> Tensor:
        """To (rows, readers + 1, 1 + settings): each member's log times, with Clang's default first."""
        costs = embeddings.unflatten(1, (self.shape.readers, _WIDTHS, -1))
        if self.training:
            costs = costs + _NOISE * torch.randn_like(costs)
        target = _target_features(aux.float()) if self.shape.reads_target else None
        parts = (*_parts(aux.float(), SETTINGS if target is None else CHOICES), target)
        seen = [*costs.unbind(1), torch.zeros_like(costs[:, 0])]
        return torch.stack([head(view, *parts) for head, view in zip(self.heads, seen, strict=True)], 1)


def expected_gains(model: Model, loops: Sequence[Sequence[Sample]], sums: Collection[int] = ()) -> list[Floats]:
    """For each loop, given as a row for each trip count that it may have: (those rows, settings) log speedups.

    `sums` are the loops that Clang leaves scalar only to keep the order of their arithmetic.
    """
    if not loops:
        return []
    knows_programs = bool(model.training.get("real_loops"))
    rows = (replace(row, aux=(*row.aux[:-1], row.aux[-1] * knows_programs)) for rows in loops for row in rows)
    times = outputs(model, Samples(tuple(rows), AUX_NAMES), torch.device("cpu"))
    times = times if knows_programs else times[..., : 1 + len(SETTINGS)]  # generated loops are never unrolled
    gains = times[..., :1] - times[..., 1:]  # (rows, members, settings)
    # The readers err on loops unlike those they know, so the member that sees no code must agree to any gain.
    read = gains[:, :-1].mean(1)
    agreed = np.minimum(read, gains[:, -1])
    if knows_programs:  # that member cannot tell a sum from a loop that vectors would slow
        is_sum = np.repeat([index in sums for index in range(len(loops))], list(map(len, loops)))
        agreed = np.where(is_sum[:, None] & [not setting.is_scalar for setting in CHOICES], read, agreed)
    agreed = np.pad(agreed, ((0, 0), (0, len(CHOICES) - agreed.shape[1])), constant_values=_UNKNOWN_GAIN)
    return np.split(agreed, np.cumsum([len(rows) for rows in loops[:-1]], dtype=int))


def _target_features(aux: Tensor) -> Tensor:
    """(rows, 1 + choices, features). All are 0 for a generated loop on a CPU with AVX-512."""
    bits, has_masks, spread, is_in_program = aux[:, None, FIRST_INPUTS:].split(1, 2)
    unroll = aux.new_tensor([0, *(setting.unroll for setting in CHOICES)])[None, :, None]
    unrolls, trips = unroll == aux.new_tensor(_UNROLLS), aux[:, None, :1]
    is_scalar = (aux[:, None, 1:3] == 1).all(2, keepdim=True)
    features = [bits <= 256, bits <= 128, 1 - has_masks, spread.clamp(max=2), spread > _VARIED, is_in_program]
    features += [unrolls, (unroll > 1) & (trips % unroll.clamp_min(1) == 0), unroll > trips, is_in_program * is_scalar]
    return 2 * _joined(features, unroll.expand(len(aux), -1, -1))


def _parts(aux: Tensor, choices: Sequence[Setting]) -> tuple[Tensor, Tensor, Tensor]:
    """For each row and variant: its features, how often each part of the loop runs, and its width as a one-hot."""
    trips, default, epilogue, is_constant = aux[:, None, :1], aux[:, None, 1:3], aux[:, None, 3:4], aux[:, None, 4:5]
    settings = torch.cat(
        [default, aux.new_tensor(choices)[:, :2].expand(len(aux), -1, -1)], 1
    )  # (rows, 1 + settings, 2)
    is_default = (torch.arange(settings.shape[1], device=aux.device) == 0)[None, :, None]
    step, narrow = settings.prod(2, keepdim=True), epilogue * is_default  # a pragma never gets an epilogue
    is_varied = (aux[:, None, AUX_NAMES.index("trip_count_spread"), None] > _VARIED) & (len(choices) > len(SETTINGS))

    def remainder(count: Tensor, divisor: Tensor) -> Tensor:
        return torch.where(is_varied, torch.minimum(count, (divisor - 1) / 2), count % divisor)

    left = remainder(trips, step)
    last = torch.where(narrow > 0, remainder(left, narrow.clamp_min(1)), left)
    main, second = trips - left, left - last
    logs, ratios = settings.log2(), (settings / default).log2()
    lanes = torch.minimum(settings[:, :, :1], default[:, :, :1])  # wider vectors are split into several
    entry = torch.full_like(step, 3)
    counts = [entry, main / lanes, main > 0, second / narrow.clamp_min(1), second > 0, last, last > 0]

    def above(values: Tensor, low: int, high: int) -> Tensor:
        return values > torch.arange(low, high, device=aux.device) + 0.5

    features = [
        above(logs[:, :, :1], 0, 6),
        above(logs[:, :, 1:], 0, 4),
        above(ratios[:, :, :1], -3, 3),
        above(ratios.sum(2, keepdim=True), -3, 3),
        (settings == default).all(2, keepdim=True),
        above(default[:, :, :1].log2(), 0, 6),
        above(default[:, :, 1:].log2(), 0, 2),
        epilogue.clamp_min(1).log2() / 2,
        is_default,
        is_constant,
        trips.clamp(max=8192).log2() / 3 - 2,
        (trips / step).log2().clamp(-1, 4) / 2,
        left == 0,
        last.clamp_min(1).log2() / 3,
    ]
    widths = logs[:, :, :1].round().clamp(max=_WIDTHS - 1) == torch.arange(_WIDTHS, device=aux.device)
    return _joined(features, step), _joined(counts, step), widths.float()


def _joined(parts: Sequence[Tensor], like: Tensor) -> Tensor:
    return torch.cat([part.expand(*like.shape[:2], -1).to(like.dtype) for part in parts], 2)
