"""Every channel's MLP, run for all channels at once.

A loop over channels would spend most of a small batch's time on calls, so a plan pads each channel's messages to whole
blocks, and one batched product gives each block its channel's weights.
"""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import torch
from torch import Tensor, nn

from poem.nn.sharing import Round


class Messages(nn.Module):
    """Each layer of an MLP ends in a ReLU. At depth 0, a message is a linear map without a bias."""

    def __init__(self, channels: int, width: int, depth: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(channels, max(depth, 1), width, width))
        self.bias = nn.Parameter(torch.empty(channels, depth, width)) if depth else None
        stacks = [self.weight] if self.bias is None else [self.weight, self.bias]
        for channel, layer, stack in product(range(channels), range(max(depth, 1)), stacks):
            stack.detach()[channel, layer].uniform_(-(width**-0.5), width**-0.5)  # as nn.Linear starts

    def forward(self, states: Tensor, plan: Round) -> Tensor:
        """(classes, width) to (next classes, width): the sum of the messages that each receives."""
        if self.bias is not None and self.weight.shape[1] == 1:
            sums: Tensor = _Received.apply(plan, states, self.weight, self.bias)  # type: ignore[no-untyped-call]
            return sums
        blocks = _in_blocks(plan.senders @ states, plan)
        weights = (plan.channels @ self.weight.flatten(1)).view(len(blocks), *self.weight.shape[1:]).unbind(1)
        if self.bias is None:
            return plan.receivers @ (blocks @ weights[0].mT).flatten(0, 1)
        biases = (plan.channels @ self.bias.flatten(1)).view(len(blocks), *self.bias.shape[1:]).split(1, 1)
        for weight, bias in zip(weights, biases, strict=True):
            blocks = torch.baddbmm(bias, blocks, weight.mT).relu_()
        return plan.receivers @ blocks.flatten(0, 1)

    def by_channel(self) -> list[Callable[[Tensor], Tensor]]:
        if self.bias is None:
            return [partial(nn.functional.linear, weight=weight) for weight in self.weight.squeeze(1)]
        return [partial(_mlp, weights, biases) for weights, biases in zip(self.weight, self.bias, strict=True)]


def _mlp(weights: Tensor, biases: Tensor, states: Tensor) -> Tensor:
    for weight, bias in zip(weights, biases, strict=True):
        states = nn.functional.linear(states, weight, bias).relu_()
    return states


def _in_blocks(rows: Tensor, plan: Round) -> Tensor:
    return rows.view(len(plan.channels), plan.block_size, rows.shape[1])


class _Received(torch.autograd.Function):
    """For MLPs of one layer. Autograd would keep the senders' states and the blocks' weights; this picks them again."""

    @staticmethod
    def forward(context: Any, plan: Round, states: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        senders, channels = plan.senders.rows.columns, plan.channels.rows.columns
        blocks = _in_blocks(states.index_select(0, senders), plan)
        weights = weight[:, 0].mT.contiguous().index_select(0, channels)
        messages = torch.baddbmm(bias.index_select(0, channels), blocks, weights).relu_()
        context.plan = plan
        context.save_for_backward(states, messages, weight)
        return plan.receivers.rows.times(messages.flatten(0, 1))

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        plan, (states, messages, weight) = context.plan, context.saved_tensors
        senders, channels, by_channel = plan.senders.rows.columns, plan.channels.rows.columns, plan.channels.transposed
        slopes = _in_blocks(plan.receivers.transposed.times(gradient), plan)
        torch.ops.aten.threshold_backward.grad_input(slopes, messages, 0, grad_input=slopes)
        blocks = _in_blocks(states.index_select(0, senders), plan)
        of_weight = by_channel.times(torch.bmm(slopes.mT, blocks).flatten(1)).view_as(weight)
        torch.bmm(slopes, weight[:, 0].index_select(0, channels), out=blocks)
        of_states = plan.senders.transposed.times(blocks.flatten(0, 1))
        return None, of_states, of_weight, by_channel.times(slopes.sum(1))[:, None]
