"""The scale on which a numeric label is learned."""

from dataclasses import dataclass

import numpy as np

from poem.learn.samples import Floats

_LARGEST_LOG = 700  # its exponential is still a float


def signed_logs(values: Floats) -> Floats:
    return np.copysign(np.log1p(np.abs(values)), values)


def amount_loss(errors: Floats, weights: Floats) -> float:
    """The smooth L1 loss of standardised amounts, which the network is trained on."""
    return float(np.mean(weights * np.where(np.abs(errors) < 0.5, errors**2, np.abs(errors) - 0.25)))


@dataclass(frozen=True)
class Scale:
    """Amounts that are all positive, such as times and speedups, err by a factor, so their logs are learned."""

    logarithmic: bool
    mean: float
    spread: float

    @classmethod
    def of(cls, amounts: Floats) -> "Scale":
        logarithmic = bool((amounts > 0).all())
        values = np.log(amounts) if logarithmic else amounts
        return cls(logarithmic, float(values.mean()), float(values.std()) or 1.0)

    def standardised(self, amounts: Floats) -> Floats:
        return ((np.log(amounts) if self.logarithmic else amounts) - self.mean) / self.spread

    def restored(self, outputs: Floats) -> Floats:
        values = outputs * self.spread + self.mean
        return np.exp(values.clip(max=_LARGEST_LOG)) if self.logarithmic else values
