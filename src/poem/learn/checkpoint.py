"""The state of a training run on disk, so that the same run can go on after an interruption."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from torch import Tensor, nn
from torch.optim import Optimizer

from poem.learn.migrations import Json
from poem.learn.model_file import read_tensors, write_tensors
from poem.support.errors import PoemError, warn
from poem.version import __version__

_VERSION = 2
Tensors = dict[str, Tensor]


class Checkpoint:
    def __init__(self, path: Path, start: nn.Module, *inputs: object) -> None:
        """It serves only a run from the same `start`, whose data and settings, the `inputs`, have the same repr."""
        digest = hashlib.sha256(repr((__version__, _VERSION, inputs)).encode())
        for tensor in start.state_dict().values():
            digest.update(tensor.cpu().numpy().tobytes())
        self.path, self._run = path, digest.hexdigest()

    def save(self, parts: Mapping[str, Tensors], optimizers: Sequence[Optimizer], counters: Json) -> None:
        parts = dict(parts)
        for number, optimizer in enumerate(optimizers):
            parts |= {f"{number}.{index}": moments for index, moments in optimizer.state_dict()["state"].items()}
        tensors = {f"{part}/{name}": tensor for part, named in parts.items() for name, tensor in named.items()}
        write_tensors(self.path, tensors, {"format": _VERSION, "run": self._run, **counters})

    def load(self, optimizers: Sequence[Optimizer]) -> tuple[dict[str, Tensors], Json] | None:
        """Restores the optimizers, and gives the parts and the counters. None if there is nothing to resume."""
        try:
            tensors, header = read_tensors(self.path, _VERSION)
        except FileNotFoundError:
            return None
        except PoemError:
            warn(f"{self.path} is damaged; starting anew")
            return None
        if header.get("run") != self._run:
            warn(f"{self.path} is not from this data and these settings; starting anew")
            return None
        parts: dict[str, Tensors] = {}
        for key, tensor in tensors.items():
            part, _, name = key.partition("/")
            parts.setdefault(part, {})[name] = tensor
        for number, optimizer in enumerate(optimizers):
            moments = {int(part.partition(".")[2]): parts[part] for part in parts if part.startswith(f"{number}.")}
            optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
        return parts, header
