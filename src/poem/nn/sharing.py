"""Planning a batch so that nodes with equal states are computed once.

A node's next state depends only on the multiset of (channel, state) that it receives. Hashing that multiset
round by round (colour refinement) finds the classes of equal nodes, in one graph or across graphs.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import coo_array

from poem.graph.program import Ints
from poem.nn.batch import Indexes, ViewBatch
from poem.nn.sparse import Sparse


@dataclass(frozen=True)
class Round:
    senders: Sparse  # (messages, classes before): picks who sends each distinct message, channel by channel
    channels: Sparse  # (blocks, channels): picks the channel of each block of messages
    receivers: Sparse  # (classes after, messages): how often a member of the class gets each message
    block_size: int

    def to(self, device: torch.device) -> "Round":
        return Round(self.senders.to(device), self.channels.to(device), self.receivers.to(device), self.block_size)


@dataclass(frozen=True)
class Plan:
    lookup: Sparse  # (classes at the start, vocabulary)
    rounds: Sequence[Round]
    members: Sequence[Sparse]  # (graphs, classes), at the start and after each round
    classes: Sequence[NDArray[np.int32]]  # (nodes,) each node's class, at the same times
    graph_ids: Indexes  # (nodes,)

    def to(self, device: torch.device) -> "Plan":
        rounds, members = [step.to(device) for step in self.rounds], [matrix.to(device) for matrix in self.members]
        return Plan(self.lookup.to(device), rounds, members, self.classes, self.graph_ids)


@dataclass(frozen=True)
class Refinement:
    """One round. Each class receives what its first node does, so only the edges to those nodes count."""

    starts: Indexes  # (channels + 1,) where each channel's distinct messages begin
    senders: Indexes  # (messages,) classes before the round
    edges: Indexes  # those that count, among the edges of all channels
    messages: Ints  # (edges,) what each carries
    receivers: Indexes  # (edges,) classes after the round
    classes: Indexes  # (nodes,) after the round
    count: int


def refine(view: ViewBatch, round_count: int) -> Iterator[Refinement]:
    channel_count, size = len(view.channels), len(view.word_ids)
    sources, targets = (np.concatenate(ends) for ends in zip(*view.channels, strict=True))
    channels = np.repeat(np.arange(channel_count), [len(senders) for senders, _ in view.channels])
    classes, count = view.word_ids, len(view.lookup)
    # A message's hash is that of its channel times that of its sender's class, so one product adds them all up.
    hashing = coo_array(((splitmix64(np.arange(channel_count)) | 1)[channels], (targets, sources)), (size, size))
    for _ in range(round_count):
        received = hashing @ splitmix64(np.arange(channel_count, channel_count + count))[classes]
        next_classes, is_example = _classes_of(np.atleast_1d(received))
        edges = np.flatnonzero(is_example[targets])
        keys = channels[edges] * count + classes[sources[edges]]
        is_sent, number = np.zeros(channel_count * count, bool), np.empty(channel_count * count, np.int32)
        is_sent[keys] = True
        sent, firsts = np.flatnonzero(is_sent), np.arange(channel_count + 1) * count
        number[sent], starts = np.arange(len(sent), dtype=np.int32), np.searchsorted(sent, firsts)
        senders, classes, count = sent - np.repeat(firsts[:-1], np.diff(starts)), next_classes, int(is_example.sum())
        yield Refinement(starts, senders, edges, number[keys], classes[targets[edges]], classes, count)


def make_plan(view: ViewBatch, round_count: int, *, means: bool = False) -> Plan:
    """With `means`, a node gets the mean of each channel's messages in place of their sum."""
    weights = np.concatenate(view.shares()) if means else None
    rounds, classes, counts = [], [view.word_ids.astype(np.int32)], [len(view.lookup)]
    for refined in refine(view, round_count):
        rounds.append(_in_blocks(refined, counts[-1], None if weights is None else weights[refined.edges]))
        classes.append(refined.classes.astype(np.int32))
        counts.append(refined.count)
    members = [
        Sparse.of(view.graph_ids, own, (view.graph_count, count), 1) for own, count in zip(classes, counts, strict=True)
    ]
    return Plan(view.lookup, rounds, members, classes, view.graph_ids)


def _in_blocks(refined: Refinement, count_before: int, weights: NDArray[np.float32] | None) -> Round:
    """Each channel's messages are padded to whole blocks. Nobody receives the padding."""
    sizes, message_count = np.diff(refined.starts), len(refined.senders)
    # Larger blocks need more padding, and smaller ones more copies of the weights.
    block_size = 16 * (1 + math.isqrt(message_count // len(sizes)) // 4)
    blocks = -(-sizes // block_size)
    rows = np.arange(message_count) + np.repeat(block_size * (np.cumsum(blocks) - blocks) - refined.starts[:-1], sizes)
    senders = np.zeros(block_size * blocks.sum(), np.int32)
    senders[rows] = refined.senders
    receivers = Sparse.of(refined.receivers, rows[refined.messages], (refined.count, len(senders)), weights)
    channels = Sparse.picking(np.repeat(np.arange(len(sizes)), blocks), len(sizes))
    return Round(Sparse.picking(senders, count_before), channels, receivers, block_size)


def _classes_of(hashes: NDArray[np.uint64]) -> tuple[Indexes, NDArray[np.bool_]]:
    """Each node's class, and whether it is its first. Numbering in node order keeps neighbours close in memory."""
    order = np.argsort(hashes)  # np.unique would sort stably, which takes several times as long
    ordered, is_first, classes = hashes[order], np.zeros(len(hashes), bool), np.empty_like(order)
    starts = np.flatnonzero(np.diff(ordered, prepend=~ordered[:1]))
    firsts = np.minimum.reduceat(order, starts)
    is_first[firsts] = True
    classes[order] = np.repeat(np.cumsum(is_first)[firsts] - 1, np.diff(starts, append=len(order)))
    return classes, is_first


def splitmix64(values: NDArray[np.integer]) -> NDArray[np.uint64]:
    mixed: NDArray[np.uint64] = (values + 1).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    mixed ^= mixed >> np.uint64(31)
    return mixed
