"""A round's messages as one autograd step, for MLPs of one layer.

Written out op by op, the messages would be copied between channels twice, and what each was made from would be kept.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from poem.nn.sharing import Round


def received_sums(states: Tensor, plan: Round, linears: Sequence[nn.Module]) -> Tensor:
    """(classes, width) to (next classes, width): the sum of ReLU(W_c h(u) + b_c) over channels c and senders u."""
    parameters = (parameter for linear in linears for parameter in (linear.weight, linear.bias))
    sums: Tensor = _Received.apply(plan, states, *parameters)  # type: ignore[no-untyped-call]
    return sums


class _Received(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, plan: Round, states: Tensor, *parameters: Tensor) -> Tensor:
        sizes, weights, biases = list(plan.channel_sizes), parameters[::2], parameters[1::2]
        messages = states.new_empty(sum(sizes), states.shape[1])
        channels = zip(plan.senders.rows.columns.split(sizes), messages.split(sizes), weights, biases, strict=True)
        for senders, sent, weight, bias in channels:
            torch.addmm(bias, states.index_select(0, senders), weight.T, out=sent).relu_()
        context.plan = plan
        context.save_for_backward(states, messages, *weights)
        return plan.receivers.rows.times(messages)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        plan, (states, messages, *weights) = context.plan, context.saved_tensors
        sizes, slopes, of_parameters = list(plan.channel_sizes), plan.receivers.transposed.times(gradient), []
        channels = zip(
            plan.senders.rows.columns.split(sizes), messages.split(sizes), slopes.split(sizes), weights, strict=True
        )
        for senders, sent, slope, weight in channels:
            active = torch.ops.aten.threshold_backward(slope, sent, 0)
            of_parameters += [active.T @ states.index_select(0, senders), active.sum(0)]
            torch.mm(active, weight, out=slope)
        return None, plan.senders.transposed.times(slopes), *of_parameters
