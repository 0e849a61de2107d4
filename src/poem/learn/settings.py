"""What a training run can be told, and the presets."""

from dataclasses import dataclass, field

import torch

from poem.nn.classifier import Architecture
from poem.support.errors import PoemError


@dataclass(frozen=True)
class Settings:
    architecture: Architecture = field(default_factory=Architecture)
    epochs: int = 100  # at most
    patience: int = 20
    good_enough: float | None = None  # a validation accuracy that ends training
    validation_share: float = 0.1
    final_epochs: int = 20  # at most, from the best weights and with the validation rows too
    learning_rate: float = 0.002
    weight_decay: float = 0.0
    label_smoothing: float = 0.05  # keeps a few sure mistakes from ending training early
    averaging: float = 0.9  # of the weights from step to step; 0 for none
    batch_graphs: int | None = None  # None: by the size of the table
    batch_nodes: int = 100_000
    balance_classes: bool = True
    tune_vectors: bool = True
    sparse: bool = True  # add the sparse path, and calibrate the whole
    trees: int = 200  # they vote beside the network, where a small table of classes has auxiliary inputs
    seed: int = 0

    def graphs_in_a_batch(self, graph_count: int) -> int:
        """A larger batch has more equal nodes to share, and a large table still gets 32 steps an epoch."""
        return self.batch_graphs or min(max(32, graph_count // 32), 512)


PRESETS = {
    "default": Settings(),
    "paper": Settings(
        Architecture(width=100, rounds=4, mlp_depth=2, self_loops=False, scale_sums=False, aux_bins=1, dropout=0),
        epochs=200,
        good_enough=0.99,
        final_epochs=0,
        label_smoothing=0,
        learning_rate=0.001,
        weight_decay=0,
        averaging=0,
        batch_graphs=32,
        balance_classes=False,
        tune_vectors=False,
        sparse=False,
        trees=0,
    ),
}


def check_run(unit: str, length: int | None, seed: int) -> None:
    if length is not None and length < 1:
        raise PoemError(f"{unit} must be at least 1, not {length}")
    if not 0 <= seed < 2**32:
        raise PoemError(f"the seed must be from 0 to {2**32 - 1}, not {seed}")


def choose_device(name: str) -> torch.device:
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    kind, _, number = name.partition(":")
    if kind not in ("cpu", "cuda") or (number and not number.isdecimal()):
        raise PoemError(f"unknown device {name!r}; choose from auto, cpu, cuda, cuda:N")
    if kind == "cuda" and int(number or 0) >= torch.cuda.device_count():
        raise PoemError(f"torch sees no device {name}")
    return torch.device(kind, int(number)) if number else torch.device(kind)
