"""What a case study is asked to run, and how and where."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from poem.experiment.resuming import FoldStore
from poem.frontend.pool import core_count
from poem.learn.settings import Settings, choose_device


@dataclass(frozen=True)
class Setup:
    task: str
    data: Path
    split: str
    methods: Sequence[str]  # none for the usual ones
    datasets: Sequence[str]  # none for all
    folds: int | None  # how many to run; None for all
    settings: Settings  # POEM's
    epochs: int | None  # None for each method's own
    steps: int | None
    out: Path
    store: FoldStore
    seed: int
    device_name: str
    jobs: int | None

    @property
    def device(self) -> torch.device:
        return choose_device(self.device_name)

    @property
    def processes(self) -> int:
        return training_processes(self.jobs, self.device)


def training_processes(jobs: int | None, device: torch.device) -> int:
    return max(1, jobs or (core_count() if device.type == "cpu" else 1))
