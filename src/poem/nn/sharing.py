"""Planning a batch so that nodes with equal states are computed once.

A node's next state depends only on the multiset of (channel, state) that it receives. Hashing that multiset
round by round (colour refinement) finds the classes of equal nodes, in one graph or across graphs.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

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

    def members() -> Sparse:
        return Sparse.of(view.graph_ids, classes, (view.graph_count, count))

    rounds, memberships, history = [], [members()], [classes]
    for _ in range(round_count):
        messages = channels * count + classes[sources]  # by edge
        received = np.zeros(size, np.uint64)
        np.add.at(received, targets, _scrambled(messages))
        next_classes, examples = _classes_of(received)
        is_example = np.zeros(size, bool)
        is_example[examples] = True
        kept = np.flatnonzero(is_example[targets])
        is_sent = np.zeros(channel_count * count, bool)
        is_sent[messages[kept]] = True
        sent, place = np.flatnonzero(is_sent), np.cumsum(is_sent) - 1
        rounds.append(
            Round(
                Sparse.of(np.arange(len(sent)), sent % max(count, 1), (len(sent), count)),
                is_sent.reshape(channel_count, count).sum(1).tolist(),
                Sparse.of(
                    next_classes[targets[kept]],
                    place[messages[kept]],
                    (len(examples), len(sent)),
                    1 if weights is None else weights[kept],
                ),
            )
        )
        classes, count = next_classes, len(examples)
        memberships.append(members())
        history.append(classes)
    return Plan(view.lookup, rounds, memberships, history, view.graph_ids)


def _classes_of(hashes: NDArray[np.uint64]) -> tuple[Indexes, Indexes]:
    """Each node's class, and each class's first node. Numbering in node order keeps neighbours close in memory."""
    _, first, classes = np.unique(hashes, return_index=True, return_inverse=True)
    order = np.argsort(first)
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order))
    return rank[classes], first[order]


def _scrambled(values: Indexes) -> NDArray[np.uint64]:
    """The SplitMix64 mixer. Sums of these collide about once in 2**64 pairs of classes."""
    mixed: NDArray[np.uint64] = (values + 1).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    mixed ^= mixed >> np.uint64(31)
    return mixed
