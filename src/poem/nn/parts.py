"""A batch that is too large for memory, cut into parts whose sums add up to its own."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from poem.nn.batch import ViewBatch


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
