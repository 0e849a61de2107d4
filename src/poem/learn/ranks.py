"""Training in several processes under `torchrun`, with the result that one process would have.

Each rank runs the graph network on its share of a batch. All then run the small head on the whole batch.
"""

import atexit
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

import torch
from torch import Tensor, distributed

from poem.nn.backbone import Backbone
from poem.support.errors import PoemError

_LONGEST_WAIT = timedelta(hours=24)  # the others wait while the first builds the graphs
Value = TypeVar("Value")


@dataclass(frozen=True)
class Ranks:
    """This process among all that train. By default it is alone, and no method has an effect."""

    own: int = 0
    count: int = 1

    @property
    def is_first(self) -> bool:
        return self.own == 0

    def share(self, sizes: Sequence[int]) -> list[int]:
        """The places of this rank's graphs, so that all ranks get about as many nodes."""
        loads, owners = [0] * self.count, {}
        for index in sorted(range(len(sizes)), key=lambda index: -sizes[index]):
            owners[index] = loads.index(min(loads))
            loads[owners[index]] += sizes[index]
        return sorted(index for index, owner in owners.items() if owner == self.own)

    def add_up_gradients(self, network: torch.nn.Module) -> None:
        if self.count == 1:
            return
        assert isinstance(network, Backbone)
        shared = {network.vectors, *network.encoders.parameters()}
        gradients = {weight: weight.grad for weight in network.parameters() if weight.grad is not None}
        # Each rank has the head's whole gradient. Their mean keeps rounding from driving the ranks apart.
        parts = [part if weight in shared else part / self.count for weight, part in gradients.items()]
        flat = torch.cat([part.flatten() for part in parts])
        distributed.all_reduce(flat)
        for part, total in zip(gradients.values(), flat.split(list(map(torch.numel, parts))), strict=True):
            part.copy_(total.view_as(part))

    def of_first(self, value: Value) -> Value:
        values = [value]
        if self.count > 1:
            distributed.broadcast_object_list(values)
        return values[0]

    def check_same(self, value: object, what: str) -> None:
        values = [value] * self.count
        if self.count > 1:
            distributed.all_gather_object(values, value)
        if any(other != value for other in values):
            raise PoemError(f"the ranks differ in their {what}")

    @contextmanager
    def first_ahead(self) -> Iterator[None]:
        """The others then find in the cache what the first has built."""
        if not self.is_first:
            self.of_first(None)
        yield
        if self.is_first:
            self.of_first(None)


ALONE = Ranks()


def total(own: Tensor) -> Tensor:
    """The sum over all ranks. Its gradient goes to this rank's term."""
    whole = own.detach().clone()
    distributed.all_reduce(whole)
    return whole + (own - own.detach())


def join(device: torch.device) -> tuple[Ranks, torch.device]:
    """Under `torchrun`, this process's rank and its own GPU."""
    if not distributed.is_torchelastic_launched() or os.environ["WORLD_SIZE"] == "1":
        return ALONE, device
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
        if device.index >= torch.cuda.device_count():
            raise PoemError("there are more ranks than GPUs on this machine; start fewer, or use --device cpu")
        torch.cuda.set_device(device)
    # A script that trains twice finds the group again. torchrun's store does not allow a second one.
    if not distributed.is_initialized():
        distributed.init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=_LONGEST_WAIT)
        atexit.register(distributed.destroy_process_group)
    return Ranks(distributed.get_rank(), distributed.get_world_size()), device
