"""Planning a batch so that nodes with equal states are computed once.

A node's next state depends only on the multiset of (channel, state) that it receives. Hashing that multiset
round by round (colour refinement) finds the classes of equal nodes, in one graph or across graphs.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import coo_array

from poem.nn.batch import Indexes, ViewBatch
from poem.nn.sparse import Sparse


@dataclass(frozen=True)
class Round:
    senders: Sparse  # (messages, classes before): picks who sends each distinct message, channel by channel
    channel_sizes: Sequence[int]
    receivers: Sparse  # (classes after, messages): how often a member of the class gets each message


@dataclass(frozen=True)
class Plan:
    lookup: Sparse  # (classes at the start, vocabulary)
    rounds: Sequence[Round]
    members: Sequence[Sparse]  # (graphs, classes), at the start and after each round
    classes: Sequence[Indexes]  # (nodes,) each node's class, at the same times
    graph_ids: Indexes  # (nodes,)

    def to(self, device: torch.device) -> "Plan":
        rounds = [Round(one.senders.to(device), one.channel_sizes, one.receivers.to(device)) for one in self.rounds]
        members = [matrix.to(device) for matrix in self.members]
        return Plan(self.lookup.to(device), rounds, members, self.classes, self.graph_ids)


def make_plan(view: ViewBatch, round_count: int, *, means: bool = False) -> Plan:
    """With `means`, a node gets the mean of each channel's messages in place of their sum."""
    weights = np.concatenate(view.shares()) if means else None
    channel_count, size = len(view.channels), len(view.word_ids)
    sources, targets = (np.concatenate(ends) for ends in zip(*view.channels, strict=True))
    channels = np.repeat(np.arange(channel_count), [len(senders) for senders, _ in view.channels])
    classes, count = view.word_ids, len(view.lookup)
    # A message's hash is that of its channel times that of its sender's class, so one product adds them all up.
    hashing = coo_array(((_scrambled(np.arange(channel_count)) | 1)[channels], (targets, sources)), (size, size))

    def members() -> Sparse:
        return Sparse.of(view.graph_ids, classes, (view.graph_count, count))

    rounds, memberships, history = [], [members()], [classes]
    for _ in range(round_count):
        received = hashing @ _scrambled(np.arange(channel_count, channel_count + count))[classes]
        next_classes, is_example = _classes_of(np.atleast_1d(received))
        kept, next_count = np.flatnonzero(is_example[targets]), int(is_example.sum())
        messages = channels[kept] * count + classes[sources[kept]]
        is_sent, place = np.zeros(channel_count * count, bool), np.empty(channel_count * count, np.int32)
        is_sent[messages] = True
        sent = np.flatnonzero(is_sent)
        place[sent] = np.arange(len(sent))
        rounds.append(
            Round(
                Sparse.picking(sent % max(count, 1), count),
                np.diff(np.searchsorted(sent, np.arange(channel_count + 1) * count)).tolist(),
                Sparse.of(
                    next_classes[targets[kept]],
                    place[messages],
                    (next_count, len(sent)),
                    1 if weights is None else weights[kept],
                ),
            )
        )
        classes, count = next_classes, next_count
        memberships.append(members())
        history.append(classes)
    return Plan(view.lookup, rounds, memberships, history, view.graph_ids)


def _classes_of(hashes: NDArray[np.uint64]) -> tuple[Indexes, NDArray[np.bool_]]:
    """Each node's class, and whether it is its first. Numbering in node order keeps neighbours close in memory."""
    order = np.argsort(hashes)  # np.unique would sort stably, which takes several times as long
    ordered, is_first, classes = hashes[order], np.zeros(len(hashes), bool), np.empty_like(order)
    starts = np.flatnonzero(np.diff(ordered, prepend=~ordered[:1]))
    firsts = np.minimum.reduceat(order, starts)
    is_first[firsts] = True
    classes[order] = np.repeat(np.cumsum(is_first)[firsts] - 1, np.diff(starts, append=len(order)))
    return classes, is_first


def _scrambled(values: Indexes) -> NDArray[np.uint64]:
    """The SplitMix64 mixer."""
    mixed: NDArray[np.uint64] = (values + 1).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    mixed ^= mixed >> np.uint64(31)
    return mixed
