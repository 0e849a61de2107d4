"""The state of a training run after an epoch, so that the same run can go on after an interruption."""

import warnings
from dataclasses import dataclass, field
from pathlib import Path

import torch
from torch import Tensor

from poem.errors import PoemError, PoemWarning
from poem.learn.model_file import read_tensors, write_tensors
from poem.nn.network import Network

_VERSION = 1


@dataclass
class RunState:
    network: Network
    averaged: Network
    optimizer: torch.optim.Optimizer
    best: dict[str, Tensor] = field(default_factory=dict)
    history: list[dict[str, float]] = field(default_factory=list)  # validation figures, by epoch
    final_epochs: int = 0  # those done since on every row

    def save(self, path: Path, run: str) -> None:
        parts = {"network": self.network.state_dict(), "averaged": self.averaged.state_dict(), "best": self.best}
        parts |= {str(index): moments for index, moments in self.optimizer.state_dict()["state"].items()}
        tensors = {f"{part}/{name}": tensor for part, named in parts.items() for name, tensor in named.items()}
        progress = {"history": self.history, "final_epochs": self.final_epochs}
        write_tensors(path, tensors, {"format": _VERSION, "run": run, **progress})

    def resume(self, path: Path, run: str) -> None:
        """Take up what `path` holds, if it is of this `run`: the same data, settings and start."""
        if not path.exists():
            return
        try:
            tensors, header = read_tensors(path, _VERSION)
        except PoemError:
            tensors, header = {}, {}
        if header.get("run") != run:
            warnings.warn(f"{path} is not from this data and these settings; starting anew", PoemWarning, stacklevel=1)
            return
        parts: dict[str, dict[str, Tensor]] = {}
        for key, tensor in tensors.items():
            part, _, name = key.partition("/")
            parts.setdefault(part, {})[name] = tensor
        self.network.load_state_dict(parts.pop("network"))
        self.averaged.load_state_dict(parts.pop("averaged"))
        self.best, self.history, self.final_epochs = (parts.pop("best"), header["history"], header["final_epochs"])
        moments = {int(index): named for index, named in parts.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})
        warnings.warn(
            f"resuming after epoch {len(self.history) + self.final_epochs} from {path}", PoemWarning, stacklevel=1
        )
