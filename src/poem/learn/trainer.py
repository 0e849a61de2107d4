"""The one training loop. A task gives it an `Objective`: which batches to learn from, and their loss."""

import copy
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from poem.learn.checkpoint import Checkpoint, Tensors
from poem.learn.ranks import ALONE, Ranks
from poem.nn.muon import Muon
from poem.support.errors import PoemError, warn
from poem.support.progress import progress

AnyBatch = TypeVar("AnyBatch")
Network = TypeVar("Network", bound=nn.Module)
Metrics = dict[str, float]  # on validation rows: the `loss`, and perhaps the `accuracy`


class Diverged(PoemError):
    pass


@dataclass(frozen=True)
class Objective(Generic[AnyBatch]):
    batches: Callable[[int, np.random.Generator], Iterable[AnyBatch]]  # for the epoch of this number, from 0
    loss: Callable[[AnyBatch], Tensor]
    sampling_state: Tensors = field(default_factory=dict)  # what sampling has learned. Resuming writes into these.
    torch_threads: int | None = None  # None for all


@dataclass(frozen=True)
class Optimization:
    learning_rate: float
    weight_decay: float = 0.0
    matrix_rate: float = 0.0  # the same two for Muon, which gets the `matrices`
    matrix_decay: float = 0.0
    warm_up_steps: int = 1
    decay_share: float = 0.0  # the last part of `steps`, in which the rates fall to 0
    steps: int = 0
    max_gradient_norm: float = 1.0
    averaging: float = 0.0  # of the weights from step to step; 0 for none

    def rate_factor(self, step: int) -> float:
        decay = (1 - step / self.steps) / self.decay_share if self.decay_share else 1
        return min(1, (step + 1) / self.warm_up_steps, decay)


@dataclass(frozen=True)
class EarlyStopping(Generic[Network]):
    validate: Callable[[Network], Metrics]
    patience: int
    good_enough: float | None = None  # an accuracy that ends training
    report: Callable[[int, float], None] = lambda epoch, loss: None


@contextmanager
def seeded(seed: int, device: torch.device | None = None) -> Iterator[None]:
    """torch's random numbers follow `seed` within this block, and are the caller's again after it."""
    with torch.random.fork_rng([device] if device and device.type == "cuda" else []):
        torch.manual_seed(seed)
        yield


class Trainer(Generic[Network]):
    def __init__(
        self,
        network: Network,
        optimization: Optimization,
        seed: int,
        *,
        matrices: Sequence[Tensor] = (),
        checkpoint: Checkpoint | None = None,
        ranks: Ranks = ALONE,
    ) -> None:
        self.network, self.optimization, self.seed = network, optimization, seed
        self.checkpoint, self.ranks = checkpoint, ranks
        self.averaged = copy.deepcopy(network) if optimization.averaging else network
        self.epoch = self.step = 0  # how many are done
        self.history: list[Metrics] = []  # for each epoch that was validated
        self.best_weights: Tensors = {}
        for_muon = set(matrices)
        others = [parameter for parameter in network.parameters() if parameter not in for_muon]
        rate, decay = optimization.learning_rate, optimization.weight_decay
        self._optimizers: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(others, rate, weight_decay=decay, fused=True)
        ]
        if matrices:
            self._optimizers.append(Muon(matrices, optimization.matrix_rate, optimization.matrix_decay))

    @property
    def best_epoch(self) -> int:
        return 1 + min(range(len(self.history)), key=lambda index: self.history[index]["loss"])

    def train(
        self,
        objective: Objective[AnyBatch],
        epochs: int,
        stopping: EarlyStopping[Network] | None = None,
        title: str = "training",
    ) -> None:
        """Go on until `epochs` are done in all. The network then has the best weights, or else the last."""
        if self.checkpoint and not self.epoch:
            self._resume(self.checkpoint, objective)
        with progress(title, epochs - self.epoch) as advance:
            while self.epoch < epochs and not (stopping and self._should_stop(stopping)):
                metrics = {"loss": self.train_epoch(objective)}
                if stopping:
                    metrics = self._validate(stopping)
                if self.checkpoint and self.ranks.is_first:
                    self.checkpoint.save(self._parts(objective), self._optimizers, self._counters())
                advance("validation " * bool(stopping) + ", ".join(f"{k} {v:.3f}" for k, v in metrics.items()))
        # A run that resumed after its validated epochs must keep the weights that it has reached since.
        if not stopping or self.epoch == len(self.history):
            weights = self.best_weights if stopping else self.averaged.state_dict()
            for network in (self.network, self.averaged):
                network.load_state_dict(weights)

    def train_epoch(self, objective: Objective[AnyBatch]) -> float:
        """Gives the mean loss."""
        # Each epoch has its own seed, so that a resumed run repeats an unbroken one.
        random, losses = np.random.default_rng([self.seed, self.epoch]), []
        parameters, means = list(self.network.train().parameters()), list(self.averaged.parameters())
        average = torch.optim.swa_utils.get_ema_multi_avg_fn(self.optimization.averaging)
        with seeded(int(random.integers(2**63)), parameters[0].device), _torch_threads(objective.torch_threads):
            for batch in objective.batches(self.epoch, random):
                self.network.zero_grad()
                (loss := objective.loss(batch)).backward()
                losses.append(loss.detach())
                self.ranks.add_up_gradients(self.network)
                nn.utils.clip_grad_norm_(parameters, self.optimization.max_gradient_norm, foreach=True)
                self._update()
                if self.averaged is not self.network:
                    average(means, parameters, None)
        for copied, buffer in zip(self.averaged.buffers(), self.network.buffers(), strict=True):
            copied.copy_(buffer)
        self.epoch += 1
        self.averaged.eval()
        return _finite(torch.stack(losses).mean().item())

    def _update(self) -> None:
        factor = self.optimization.rate_factor(self.step)
        for optimizer in self._optimizers:
            for group in optimizer.param_groups:
                group["lr"] = factor * optimizer.defaults["lr"]
            optimizer.step()
        self.step += 1

    def _validate(self, stopping: EarlyStopping[Network]) -> Metrics:
        metrics = self.ranks.of_first(stopping.validate(self.averaged))
        _finite(metrics["loss"])
        self.history.append(metrics)
        if self.best_epoch == len(self.history):
            self.best_weights = copy.deepcopy(self.averaged.state_dict())
        stopping.report(self.epoch, metrics["loss"])
        return metrics

    def _should_stop(self, stopping: EarlyStopping[Network]) -> bool:
        return bool(self.history) and (
            len(self.history) - self.best_epoch >= stopping.patience
            or (stopping.good_enough is not None and self.history[-1].get("accuracy", 0) >= stopping.good_enough)
        )

    def _parts(self, objective: Objective[AnyBatch]) -> dict[str, Tensors]:
        parts = {"network": self.network.state_dict(), "sampling": objective.sampling_state, "best": self.best_weights}
        return parts if self.averaged is self.network else parts | {"averaged": self.averaged.state_dict()}

    def _counters(self) -> dict[str, object]:
        return {"epoch": self.epoch, "step": self.step, "history": self.history}

    def _resume(self, checkpoint: Checkpoint, objective: Objective[AnyBatch]) -> None:
        if found := checkpoint.load(self._optimizers):
            stored, counters = found
            for part, tensors in self._parts(objective).items():
                for name, tensor in tensors.items():
                    tensor.copy_(stored[part][name])
            self.best_weights = stored.get("best", {})
            self.epoch, self.step, self.history = counters["epoch"], counters["step"], counters["history"]
            warn(f"resuming after epoch {self.epoch} (step {self.step}) from {checkpoint.path}")
        self.ranks.check_same(self._counters(), "checkpoint; the output must be in a shared folder")


def _finite(loss: float) -> float:
    if not math.isfinite(loss):
        raise Diverged("training diverged: the loss is no longer a number")
    return loss


@contextmanager
def _torch_threads(count: int | None) -> Iterator[None]:
    usual = torch.get_num_threads()
    torch.set_num_threads(count or usual)
    try:
        yield
    finally:
        torch.set_num_threads(usual)
