"""What `Encoder.forward` gives, from the compiled loops."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial, reduce
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor

from poem.nn.fused import loops
from poem.nn.fused.loops import Array
from poem.nn.fused.plan import WIDTH, FusedPlan, Lane, Routes, wide


def encode(encoder: Any, vectors: Tensor, plan: FusedPlan, *, forget: bool) -> Tensor:
    """With `forget`, the gradient computes the states again in place of keeping them."""
    inputs = encoder.project(plan.lookup @ vectors), *chain.from_iterable(map(_weights, encoder.layers))
    sums: Tensor = _Sums.apply(plan, forget, *inputs)  # type: ignore[no-untyped-call]
    return sums


def _weights(layer: Any) -> tuple[Tensor, ...]:
    """Of the messages, and of the aggregation with its norm's gain and offset folded in."""
    norm, linear, _ = layer.aggregate
    folded = linear.weight * norm.weight, linear.bias.addmv(linear.weight, norm.bias)
    return layer.messages.weight, layer.messages.bias, *folded


def _empty(*shape: int) -> Array:
    """torch's memory starts on a cache line, so that a row touches two and not three."""
    return torch.empty(shape, dtype=torch.float32).numpy()


def _zeros(*shape: int) -> Array:
    array = _empty(*shape)
    array.fill(0)
    return array


def _transposed(weights: Array) -> Array:
    turned = _empty(*weights.shape)
    turned[:] = weights.mT
    return turned


class _Round:
    """Runs forward when it is made, and keeps what the gradient needs."""

    def __init__(self, before: Array, routes: Routes, count: int, weights: Sequence[Array], tiles: Array) -> None:
        self.before, self.routes, self.tiles, (sending, biases, self.joining, bias) = before, routes, tiles, weights
        self.sending, self.received, self.after = sending[:, 0], _zeros(count, WIDTH), _empty(count, WIDTH)
        self.signs, self.scales = np.empty(len(routes.senders), np.uint32), np.empty(count, np.float32)
        loops.send(self.received, self.signs, before, routes, _transposed(self.sending), biases, tiles)
        loops.aggregate(self.after, self.scales, self.received, _transposed(self.joining), bias, tiles)

    def back(self, slopes: Array) -> tuple[Array, list[Array]]:
        """From the gradient of the states after it, those of the states before it and of its weights."""
        joining, channels = (_zeros(WIDTH, WIDTH), _zeros(WIDTH)), len(self.sending)
        sending = _zeros(*self.before.shape), _zeros(channels, WIDTH, WIDTH), _zeros(channels, 1, WIDTH)
        loops.aggregate_back(joining, slopes, self.after, self.scales, self.received, self.joining, self.tiles)
        loops.send_back(sending, slopes, self.signs, self.before, self.routes, self.sending, self.tiles)
        return sending[0], [sending[1][:, None], sending[2], *joining]


class _Pass:
    """A lane's way through all rounds."""

    def __init__(self, lane: Lane, inputs: Sequence[Array]) -> None:
        self.lane, self.rounds, tiles, (states, *weights) = lane, [], _zeros(*loops.TILES), inputs
        self.sums, self.graph_ids = _zeros(len(lane.classes), lane.graph_count, WIDTH), wide(lane.graph_ids)
        loops.add_rows(self.sums[0], self.graph_ids, states, wide(lane.classes[0]))
        for index, (routes, count) in enumerate(zip(lane.routes, lane.counts, strict=True)):
            self.rounds.append(_Round(states, routes.widened(), count, weights[4 * index : 4 * index + 4], tiles))
            states = self.rounds[-1].after
            loops.add_rows(self.sums[index + 1], self.graph_ids, states, wide(lane.classes[index + 1]))
        self.last_count = len(states)

    def back(self, of_sums: Array) -> list[Array]:
        """From the gradient of its sums, those of its inputs. Each round's memory is freed on the way."""
        slopes, of_weights = _zeros(self.last_count, WIDTH), list[Array]()
        for classes, of_sum in zip(self.lane.classes[::-1], of_sums[::-1], strict=True):
            loops.add_rows(slopes, wide(classes), of_sum, self.graph_ids)
            if self.rounds:
                slopes, of_weights[:0] = self.rounds.pop().back(slopes)
        return [slopes, *of_weights]


def _in_threads(function: Callable[[Any], Any], items: Sequence[Any]) -> list[Any]:
    with ThreadPoolExecutor(len(items)) as threads:
        futures = [threads.submit(function, item) for item in items[1:]]
        return [function(items[0]), *(future.result() for future in futures)]


class _Sums(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, plan: FusedPlan, forget: bool, *inputs: Tensor) -> Tensor:
        arrays = [tensor.detach().contiguous().numpy() for tensor in inputs]
        context.run = partial(_in_threads, partial(_Pass, inputs=arrays), plan.lanes)
        passes = context.run()
        context.passes = None if forget else passes
        return torch.from_numpy(np.hstack(list(reduce(np.add, (lane.sums for lane in passes)))))

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        of_sums = torch.stack(gradient.split(WIDTH, 1)).numpy()  # (rounds + 1, graphs, width)
        by_lane = _in_threads(lambda lane: lane.back(of_sums), context.passes or context.run())
        return None, None, *(torch.from_numpy(reduce(np.add, parts)) for parts in zip(*by_lane, strict=True))
