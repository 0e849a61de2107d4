"""A plan in the form that the compiled loops read. It serves both directions, in the narrowest integers that fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from poem.nn.batch import Indexes, ViewBatch
from poem.nn.parts import divided
from poem.nn.sharing import Refinement, refine
from poem.nn.sparse import Sparse

WIDTH = 32  # of the default preset. The loops are compiled for it alone.
FEWEST_NODES_IN_A_LANE, _MOST_LANES = 4000, 4
Narrow = NDArray[np.unsignedinteger[Any]]


class Routes(NamedTuple):
    starts: Indexes  # (channels + 1,) where each channel's messages begin
    senders: Narrow  # (messages,) classes before the round
    receivers: Narrow  # message by message: twice each receiving class, plus 1 for the message's last

    def widened(self) -> "Routes":
        return Routes(self.starts, wide(self.senders), wide(self.receivers))


@dataclass(frozen=True)
class Lane:
    """Some of a batch's graphs, for one thread. Nodes share states only within a lane."""

    routes: Sequence[Routes]
    counts: Sequence[int]  # of classes after each round
    classes: Sequence[Narrow]  # (nodes,) each node's class, at the start and after each round
    graph_ids: Narrow  # (nodes,)
    graph_count: int  # of the whole batch


@dataclass(frozen=True)
class FusedPlan:
    lookup: Sparse  # (classes at the start, vocabulary)
    lanes: Sequence[Lane]


def make_fused_plan(view: ViewBatch, round_count: int, threads: int) -> FusedPlan:
    count = min(threads, _MOST_LANES, len(view.word_ids) // FEWEST_NODES_IN_A_LANE)
    parts = divided(view, count) if count > 1 else [view]
    return FusedPlan(view.lookup, [_lane(part, round_count) for part in parts])


def _lane(view: ViewBatch, round_count: int) -> Lane:
    routes, counts, classes = [], [], [_narrow(view.word_ids)]
    for refined in refine(view, round_count):
        routes.append(_routes(refined))
        counts.append(refined.count)
        classes.append(_narrow(refined.classes))
    return Lane(routes, counts, classes, _narrow(view.graph_ids), view.graph_count)


def _routes(refined: Refinement) -> Routes:
    places = refined.messages, refined.receivers.astype(np.int32)
    entries = coo_array((np.ones(len(refined.messages), bool), places), (len(refined.senders), refined.count))
    entries.has_canonical_format = True  # so that repeated entries stay apart
    by_message = entries.tocsr()
    receivers = 2 * by_message.indices
    receivers[by_message.indptr[1:] - 1] += 1
    return Routes(refined.starts, _narrow(refined.senders), _narrow(receivers))


def _narrow(numbers: Indexes) -> Narrow:
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))


def wide(numbers: Narrow) -> NDArray[np.uint32]:
    """Numba would compile the loops anew for each type."""
    return numbers.astype(np.uint32, copy=False)
