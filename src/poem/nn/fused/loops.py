"""A round and its gradient, a tile of rows at a time, so that a message is made, sent and forgotten within the cache.

Matrices are contiguous float32 of shape (rows, WIDTH), and a weight is (outputs, inputs) but where it is `transposed`.
"""

from typing import Any

import numpy as np

from poem.nn.compiling import compiled
from poem.nn.fused.plan import WIDTH
from poem.nn.fused.rows import above, dot, load, masked, store

Array = np.ndarray[Any, Any]
_TILE = 64
TILES = (4, _TILE, WIDTH)  # the shape of `tiles`: three to work in, and one that stays 0
_ZERO, _MEAN, _EPSILON = np.float32(0), np.float32(1 / WIDTH), np.float32(1e-5)


@compiled
def add_rows(target: Array, to: Array, source: Array, of: Array) -> None:
    for index in range(len(to)):
        store(target, to[index], load(target, to[index]) + load(source, of[index]))


@compiled
def _add_product(out: Array, left: Array, right: Array, rows: int, inner: int) -> None:
    """out[:rows] += left[:rows, :inner] @ right[:inner]. Four rows at once keep the multipliers busy."""
    for block in range((rows + 3) // 4):
        row = 4 * block
        first, second, third, fourth = load(out, row), load(out, row + 1), load(out, row + 2), load(out, row + 3)
        for place in range(inner):
            factors = load(right, place)
            first = first + factors * left[row, place]
            second = second + factors * left[row + 1, place]
            third = third + factors * left[row + 2, place]
            fourth = fourth + factors * left[row + 3, place]
        store(out, row, first)
        store(out, row + 1, second)
        store(out, row + 2, third)
        store(out, row + 3, fourth)


@compiled
def send(
    received: Array, signs: Array, states: Array, routes: Any, transposed: Array, biases: Array, tiles: Array
) -> None:
    """Adds each message to its receivers, and notes in `signs` where its ReLU let it through."""
    (starts, senders, receivers), picked, messages, entry = routes, tiles[0], tiles[1], 0
    for channel in range(len(transposed)):
        for first in range(starts[channel], starts[channel + 1], _TILE):
            count = min(_TILE, starts[channel + 1] - first)
            for row in range(count):
                store(picked, row, load(states, senders[first + row]))
                store(messages, row, load(biases, channel))
            _add_product(messages, picked, transposed[channel], count, WIDTH)
            row = 0
            while row < count:
                message, receiver = load(messages, row), receivers[entry] >> 1
                signs[first + row] = bits = above(message, _ZERO)
                store(received, receiver, load(received, receiver) + masked(message, bits))
                row, entry = row + (receivers[entry] & 1), entry + 1


@compiled
def send_back(
    gradients: Any, slopes: Array, signs: Array, states: Array, routes: Any, weights: Array, tiles: Array
) -> None:
    """From the gradient of what was received, adds to those of the states, the weights and the biases."""
    (of_states, of_weights, of_biases), (starts, senders, receivers) = gradients, routes
    picked, of_messages, of_picked, zeros, entry = tiles[0], tiles[1], tiles[2], load(tiles[3], 0), 0
    for channel in range(len(weights)):
        for first in range(starts[channel], starts[channel + 1], _TILE):
            count, row, total, of_bias = min(_TILE, starts[channel + 1] - first), 0, zeros, zeros
            while row < count:
                total, is_last = total + load(slopes, receivers[entry] >> 1), receivers[entry] & 1
                store(of_messages, row, total)
                total, row, entry = masked(total, np.uint32(is_last - 1)), row + is_last, entry + 1
            for row in range(count):
                slope = masked(load(of_messages, row), signs[first + row])
                of_bias = of_bias + slope
                store(of_messages, row, slope)
                store(picked, row, load(states, senders[first + row]))
                store(of_picked, row, zeros)
            store(of_biases, channel, load(of_biases, channel) + of_bias)
            _add_product(of_weights[channel], of_messages.T, picked, WIDTH, count)
            _add_product(of_picked, of_messages, weights[channel], count, WIDTH)
            for row in range(count):
                store(of_states, senders[first + row], load(of_states, senders[first + row]) + load(of_picked, row))


@compiled
def aggregate(states: Array, scales: Array, received: Array, transposed: Array, bias: Array, tiles: Array) -> None:
    """Normalises `received` in place, noting the `scales`, and fills `states` with a layer's ReLU of it."""
    normal, out = tiles[0], tiles[1]
    for first in range(0, len(states), _TILE):
        count = min(_TILE, len(states) - first)
        for row in range(count):
            centred = load(received, first + row) - dot(load(received, first + row), _MEAN)
            scales[first + row] = scale = np.float32(1) / np.sqrt(dot(centred, centred) * _MEAN + _EPSILON)
            store(received, first + row, centred * scale)
            store(normal, row, centred * scale)
            store(out, row, load(bias, 0))
        _add_product(out, normal, transposed, count, WIDTH)
        for row in range(count):
            store(states, first + row, masked(load(out, row), above(load(out, row), _ZERO)))


@compiled
def aggregate_back(
    gradients: Any, slopes: Array, states: Array, scales: Array, normalised: Array, weight: Array, tiles: Array
) -> None:
    """Turns the gradient of the states into that of what was received, and adds to the weight's and the bias's."""
    (of_weight, of_bias), normal, of_out, of_normal, zeros = gradients, tiles[0], tiles[1], tiles[2], load(tiles[3], 0)
    for first in range(0, len(states), _TILE):
        count, total = min(_TILE, len(states) - first), zeros
        for row in range(count):
            slope = masked(load(slopes, first + row), above(load(states, first + row), _ZERO))
            total = total + slope
            store(of_out, row, slope)
            store(normal, row, load(normalised, first + row))
            store(of_normal, row, zeros)
        store(of_bias, 0, load(of_bias, 0) + total)
        _add_product(of_weight, of_out.T, normal, WIDTH, count)
        _add_product(of_normal, of_out, weight, count, WIDTH)
        for row in range(count):
            slope, value = load(of_normal, row), load(normal, row)
            slope = slope - dot(slope, _MEAN) - value * (dot(slope, value) * _MEAN)
            store(slopes, first + row, slope * scales[first + row])
