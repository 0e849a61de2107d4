"""The network that predicts a loop's time under each vectorizer setting, at a given trip count."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from poem.graph.program import ProgramGraph
from poem.nn.batch import channel_counts, make_batch
from poem.nn.encoder import Layer
from poem.nn.sharing import Plan, make_plan
from poem.nn.vocabulary import Vocabulary
from poem.toolchain.vectorizer import SETTINGS

AUX_NAMES = ("trip_count", "default_vf", "default_interleave", "default_epilogue", "trip_count_is_constant")
_WIDTHS = len({setting.vf for setting in SETTINGS})
X = {"noloop": 0.0, "noise": 0.0, "direct": 1.0}


@dataclass(frozen=True)
class LoopShape:
    width: int = 32
    rounds: int = 2
    costs: int = 3  # kinds of cost that a node has at each vector width
    head_width: int = 64


class LoopNetwork(nn.Module):
    def __init__(self, shape: LoopShape, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.shape, self.vocabulary = shape, vocabulary
        self.vectors = nn.Parameter(torch.zeros(len(vocabulary), shape.width))
        self.layers = nn.ModuleList(Layer(channel_counts(True)[1], shape.width, 1) for _ in range(shape.rounds))
        self.node_costs = nn.ModuleList(nn.Linear(shape.width, (_WIDTHS + 1) * shape.costs) for _ in range(shape.rounds + 1))
        for one in self.node_costs:
            one.weight.data *= 0.1
            one.bias.data *= 0
        features, counts, _ = _parts(torch.ones(1, len(AUX_NAMES), device="cpu"))
        width = shape.head_width
        self.of_setting, self.of_loop = nn.Linear(features.shape[2], width), nn.Linear(3 * shape.costs, width)
        self.head = nn.Sequential(nn.SiLU(), nn.Linear(width, width), nn.SiLU(), nn.Linear(width, counts.shape[2]))

    def plan(self, graphs: Sequence[ProgramGraph]) -> list[Plan]:
        return [make_plan(make_batch(graphs, self.vocabulary, True)[1], self.shape.rounds).to(self.vectors.device)]

    def embed(self, plans: Sequence[Plan]) -> Tensor:
        (plan,) = plans
        states = [plan.lookup @ self.vectors]
        for layer, round_ in zip(self.layers, plan.rounds, strict=True):
            states.append(layer(states[-1], round_))
        total = 0
        for members, cost, one in zip(plan.members, self.node_costs, states, strict=True):
            logs = cost(one).unflatten(1, (_WIDTHS + 1, -1))
            total = total + members @ (logs[:, :1] + logs[:, 1:]).clamp(max=10).exp().flatten(1)
        return (total / (20 * len(states))).log()

    def forward(self, embeddings: Tensor, aux: Tensor) -> Tensor:
        """(rows, embedding) and (rows, AUX_NAMES) to (rows, 1 + settings) log times."""
        features, counts, widths = _parts(aux.float())
        by_width = embeddings.unflatten(1, (_WIDTHS, -1))
        if self.training:
            by_width = by_width + X["noise"] * torch.randn_like(by_width)
        if (self.training and X["noloop"]) or X["noloop"] == 1:
            by_width = by_width * (torch.rand(len(by_width), 1, 1) > X["noloop"])
        own = widths @ by_width  # (rows, 1 + settings, costs)
        scalar = by_width[:, :1].expand_as(own)
        loop = torch.cat([own, scalar, own[:, :1].expand_as(own)], 2)
        costs = self.head(self.of_loop(loop) + self.of_setting(features - 0.5))
        zero = torch.zeros_like(own[:, :, 0])
        costs = costs + X["direct"] * torch.stack([zero, own[:, :, 0], zero, scalar[:, :, 0], zero, scalar[:, :, 0], zero], 2)
        return (costs.clamp(-12, 12).exp() * counts).sum(2).log()


def _parts(aux: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    trips, default, epilogue, is_constant = aux[:, None, :1], aux[:, None, 1:3], aux[:, None, 3:4], aux[:, None, 4:]
    settings = torch.cat([default, aux.new_tensor(SETTINGS).expand(len(aux), -1, -1)], 1)  # (rows, 1 + settings, 2)
    is_default = (torch.arange(settings.shape[1], device=aux.device) == 0)[None, :, None]
    step, narrow = settings.prod(2, keepdim=True), epilogue * is_default
    left = trips % step
    last = torch.where(narrow > 0, left % narrow.clamp_min(1), left)
    main, second = trips - left, left - last
    logs, ratios = settings.log2(), (settings / default).log2()
    lanes = torch.minimum(settings[:, :, :1], default[:, :, :1].clamp_min(1))
    counts = [3 * torch.ones_like(step), main / lanes, main > 0, second / narrow.clamp_min(1), second > 0, last, last > 0]
    ladder = lambda low, high: torch.arange(low, high, device=aux.device) + 0.5
    features = [
        logs[:, :, :1] > ladder(0, 6),
        logs[:, :, 1:] > ladder(0, 4),
        ratios[:, :, :1] > ladder(-3, 3),
        ratios.sum(2, keepdim=True) > ladder(-3, 3),
        (settings == default).all(2, keepdim=True),
        default[:, :, :1].log2() > ladder(0, 5),
        default[:, :, 1:].log2() > ladder(0, 2),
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
