"""A batch in parts whose sums add up to its own: for several threads, or because it is too large for memory."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from poem.nn.batch import ViewBatch


def divided(view: ViewBatch, count: int) -> Iterator[ViewBatch]:
    """Up to `count` runs of whole graphs, with about as many nodes each. The view must be as `make_batch` gives it."""
    size, starts = len(view.word_ids), np.searchsorted(view.graph_ids, np.arange(view.graph_count + 1))
    bounds = {int(starts[np.abs(starts - size * number / count).argmin()]) for number in range(count + 1)}
    for first, last in pairwise(sorted(bounds)):
        # Edges come graph by graph, which is all the order that a search for a graph's first node needs.
        runs = [slice(*np.searchsorted(senders, (first, last))) for senders, _ in view.channels]
        channels = [(ends[0][run] - first, ends[1][run] - first) for ends, run in zip(view.channels, runs, strict=True)]
        yield ViewBatch(view.lookup, view.word_ids[first:last], view.graph_ids[first:last], view.graph_count, channels)


def cut(view: ViewBatch, count: int, rounds: int) -> Iterator[ViewBatch]:
    """Each part has a range of nodes, and a margin of those that can reach them in `rounds` steps.

    The margin's own states are wrong, so it counts as one more graph, whose sums must be dropped.
    """
    size = len(view.word_ids)
    senders, receivers = (np.concatenate(ends) for ends in zip(*view.channels, strict=True))
    sends_to = csr_array((np.ones(len(senders), bool), (senders, receivers)), shape=(size, size))
    del senders, receivers
    for nodes in np.array_split(np.arange(size), count):
        is_own = np.zeros(size, bool)
        is_own[nodes] = True
        is_needed = is_own
        for _ in range(rounds):
            is_needed = is_needed | (sends_to @ is_needed)
        number, channels = np.cumsum(is_needed) - 1, []
        for sources, targets in view.channels:
            kept = is_needed[sources] & is_needed[targets]
            channels.append((number[sources[kept]], number[targets[kept]]))
        graph_ids = np.where(is_own, view.graph_ids, view.graph_count)[is_needed]
        yield ViewBatch(view.lookup, view.word_ids[is_needed], graph_ids, view.graph_count + 1, channels)
