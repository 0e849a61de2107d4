"""POEM itself as a method."""

from dataclasses import dataclass, replace

import torch

from poem.baselines.method import Predictor
from poem.data.samples import Samples
from poem.learn.model import probabilities
from poem.learn.settings import Settings
from poem.learn.training import fit


@dataclass(frozen=True)
class Poem:
    settings: Settings
    device: torch.device

    def fit(self, train: Samples, seed: int) -> Predictor:
        model = fit(train, replace(self.settings, seed=seed), self.device)
        return lambda test: probabilities(model, test, self.device)
