"""The state of a training run, so that the same run can go on after an interruption."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from torch import Tensor
from torch.optim import Optimizer

from poem.errors import PoemError, PoemWarning
from poem.learn.model_file import read_tensors, write_tensors
from poem.nn.network import Network

_VERSION = 1
Parts = dict[str, dict[str, Tensor]]


@dataclass
class RunState:
    network: Network
    averaged: Network
    optimizer: Optimizer
    best: dict[str, Tensor] = field(default_factory=dict)
    history: list[dict[str, float]] = field(default_factory=list)  # validation figures, by epoch
    final_epochs: int = 0  # those done since on every row

    def save(self, path: Path, run: str) -> None:
        parts = {"network": self.network.state_dict(), "averaged": self.averaged.state_dict(), "best": self.best}
        save_parts(path, run, parts, self.optimizer, {"history": self.history, "final_epochs": self.final_epochs})

    def resume(self, path: Path, run: str) -> None:
        if found := load_parts(path, run, self.optimizer):
            parts, header = found
            self.network.load_state_dict(parts["network"])
            self.averaged.load_state_dict(parts["averaged"])
            self.best, self.history, self.final_epochs = parts["best"], header["history"], header["final_epochs"]
            done = len(self.history) + self.final_epochs
            warnings.warn(f"resuming after epoch {done} from {path}", PoemWarning, stacklevel=1)


def save_parts(path: Path, run: str, parts: Parts, optimizer: Optimizer, header: Mapping[str, Any]) -> None:
    parts = parts | {str(index): moments for index, moments in optimizer.state_dict()["state"].items()}
    tensors = {f"{part}/{name}": tensor for part, named in parts.items() for name, tensor in named.items()}
    write_tensors(path, tensors, {"format": _VERSION, "run": run, **header})


def load_parts(path: Path, run: str, optimizer: Optimizer) -> tuple[Parts, dict[str, Any]] | None:
    """Take up what `path` holds, if it is of this `run`: the same data, settings and start."""
    try:
        tensors, header = read_tensors(path, _VERSION)
    except FileNotFoundError:
        return None
    except PoemError:
        warnings.warn(f"{path} is damaged; starting anew", PoemWarning, stacklevel=1)
        return None
    if header.get("run") != run:
        warnings.warn(f"{path} is not from this data and these settings; starting anew", PoemWarning, stacklevel=1)
        return None
    parts: Parts = {}
    for key, tensor in tensors.items():
        part, _, name = key.partition("/")
        parts.setdefault(part, {})[name] = tensor
    moments = {int(index): named for index, named in parts.items() if index.isdecimal()}
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    return parts, header
