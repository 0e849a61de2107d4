"""A plan in the form that the compiled loops read. It serves both directions, in about 100 bytes for each node."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from poem.graph.program import Ints
from poem.nn.batch import Indexes, ViewBatch
from poem.nn.sharing import Refinement, refine
from poem.nn.sparse import Sparse

WIDTH = 32  # of the default preset. The loops are compiled for it alone.


class Routes(NamedTuple):
    starts: Indexes  # (channels + 1,) where each channel's messages begin
    senders: Ints  # (messages,) classes before the round
    receivers: Ints  # message by message: twice each receiving class, plus 1 for the message's last


@dataclass(frozen=True)
class FusedPlan:
    lookup: Sparse  # (classes at the start, vocabulary)
    routes: Sequence[Routes]
    counts: Sequence[int]  # of classes after each round
    classes: Sequence[Ints]  # (nodes,) each node's class, at the start and after each round
    graph_ids: Ints  # (nodes,)
    graph_count: int


def make_fused_plan(view: ViewBatch, round_count: int) -> FusedPlan:
    routes, counts, classes = [], [], [view.word_ids.astype(np.int32)]
    for refined in refine(view, round_count):
        routes.append(_routes(refined))
        counts.append(refined.count)
        classes.append(refined.classes.astype(np.int32))
    return FusedPlan(view.lookup, routes, counts, classes, view.graph_ids.astype(np.int32), view.graph_count)


def _routes(refined: Refinement) -> Routes:
    places = refined.messages, refined.receivers.astype(np.int32)
    entries = coo_array((np.ones(len(refined.messages), bool), places), (len(refined.senders), refined.count))
    entries.has_canonical_format = True  # so that repeated entries stay apart
    by_message = entries.tocsr()
    receivers = np.asarray(by_message.indices, np.int32)
    receivers *= 2
    receivers[by_message.indptr[1:] - 1] += 1
    return Routes(refined.starts, refined.senders.astype(np.int32), receivers)
