"""POEM itself as a method."""

from dataclasses import dataclass, replace
from functools import partial

import torch

from poem.baselines.method import Embedder, Predictor
from poem.data.samples import Samples
from poem.learn.model import embeddings, probabilities
from poem.learn.settings import Settings
from poem.learn.training import fit


@dataclass(frozen=True)
class Poem:
    settings: Settings
    device: torch.device

    def fit(self, train: Samples, seed: int) -> Predictor:
        model = fit(train, replace(self.settings, seed=seed), self.device)
        return Embedder(
            partial(probabilities, model, device=self.device), partial(embeddings, model, device=self.device)
        )
