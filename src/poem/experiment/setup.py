"""How and where the case studies of one command run."""

from dataclasses import dataclass
from pathlib import Path

import torch

from poem.experiment.resuming import FoldStore
from poem.extract.pool import core_count


@dataclass(frozen=True)
class Setup:
    out: Path
    store: FoldStore
    seed: int
    device: torch.device
    jobs: int | None
    epochs: int | None  # None for each method's own

    @property
    def processes(self) -> int:
        return training_processes(self.jobs, self.device)


def training_processes(jobs: int | None, device: torch.device) -> int:
    return max(1, jobs or (core_count() if device.type == "cpu" else 1))
