"""POEM itself as a method."""

from dataclasses import dataclass, replace
from functools import partial

from poem.experiment.methods.method import Embedder, Predictor
from poem.learn.model import embeddings, probabilities
from poem.learn.samples import Samples
from poem.learn.settings import Settings, choose_device
from poem.learn.training import fit


@dataclass(frozen=True)
class Poem:
    settings: Settings
    device: str  # `auto` is resolved where it trains, which may be another machine

    def fit(self, train: Samples, seed: int) -> Predictor:
        device = choose_device(self.device)
        model = fit(train, replace(self.settings, seed=seed), device)
        return Embedder(partial(probabilities, model, device=device), partial(embeddings, model, device=device))
