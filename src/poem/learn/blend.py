"""How much each part of a model counts. The weights are fitted on rows that the part did not learn from."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import betaincc, log_softmax

from poem.learn.samples import Floats

Parts = Mapping[str, Floats]  # each part's (rows, outputs) scores, by its name in `Blend`
_LEAST_CHANCE = 0.02  # added to the trees' chances, which are often exactly 0
_MOST_SHARE = 2 / 3  # the validation rows chose the network's epoch, so they flatter it
_LEAST_SQUARES = 0.1  # added to the squared errors, which two weights can make 0 on two rows
_LEAST_SPARSE = 0.05  # keeps rows in order where the evidence is too weak to make the probabilities differ much


@dataclass(frozen=True)
class Blend:
    """A model's logits, or its standardised amount, are the sum of its parts' scores with these weights."""

    network: float = 0.0
    sparse: float = 0.0
    trees: float = 0.0
    prior: float = 0.0  # of the logs of the classes' `shares`
    shares: tuple[float, ...] = ()

    def __call__(self, parts: Parts) -> Floats:
        total: Floats = np.sum([getattr(self, name) * scores for name, scores in parts.items()], 0)
        return total + self.prior * np.log(self.shares) if self.shares else total


@dataclass(frozen=True)
class Evidence:
    """Rows that no part here has learned from."""

    parts: Parts
    targets: Floats  # (rows,) class numbers, or standardised amounts
    weights: Floats  # (rows,) with mean 1


def tree_scores(chances: Floats) -> Floats:
    return np.log(chances + _LEAST_CHANCE)


def calibrated(evidence: Evidence | None, shares: tuple[float, ...], *, has_trees: bool) -> Blend:
    """The blend without the network. For amounts there are no `shares`."""
    if not shares:
        beliefs = {"sparse": (1.0, 0.5)}
    else:
        beliefs = {"sparse": (0.0 if has_trees else 1.0, 5.0), "prior": (1.0, 1.0)}
        beliefs |= {"trees": (1.0, 1.0)} if has_trees else {}
    return Blend(**_fit(evidence, beliefs, shares), shares=shares)


def with_network(base: Blend, of_base: Evidence | None, validation: Evidence | None) -> Blend:
    """The network was tested on the `validation` rows alone, which may be few.

    So its share starts at the chance that it is right more often than the rest, or for amounts at the rest's part of
    the two squared errors. Those rows only adjust that.
    """
    share, sharpness, prior = 0.5, 1.0, {"prior": (base.prior, 0.3)} if base.shares else {}
    if validation and of_base and base.shares:
        accuracy = np.mean(base(of_base.parts).argmax(1) == of_base.targets)
        alone = Blend(**_fit(validation, {"network": (0.0, 1.0), **prior}, base.shares), shares=base.shares)
        is_right = alone({"network": validation.parts["network"]}).argmax(1) == validation.targets
        chance = float(betaincc(1 + is_right.sum(), 1 + (~is_right).sum(), accuracy))
        share, sharpness = min(chance, _MOST_SHARE), alone.network
    elif validation and of_base:
        own = np.mean((validation.parts["network"][:, 0] - validation.targets) ** 2)
        others_error = np.mean((base(of_base.parts)[:, 0] - of_base.targets) ** 2)
        share = min(float(others_error / (others_error + own + 1e-12)), _MOST_SHARE)
    if validation:
        others = [getattr(base, name) * scores for name, scores in validation.parts.items() if name != "network"]
        validation = replace(validation, parts={"network": validation.parts["network"], "sparse": np.sum(others, 0)})
    found = _fit(validation, {"network": (share * sharpness, 0.3), "sparse": (1 - share, 0.3), **prior}, base.shares)
    rest = found["sparse"]
    return Blend(found["network"], rest * base.sparse, rest * base.trees, found.get("prior", 0.0), base.shares)


def _fit(
    evidence: Evidence | None, beliefs: Mapping[str, tuple[float, float]], shares: tuple[float, ...]
) -> dict[str, float]:
    """The likeliest weights of 0 or more. A belief is the mean and the deviation of a weight's normal prior."""
    means, deviations = np.array(list(beliefs.values())).T
    if not evidence:
        return dict(zip(beliefs, means.tolist(), strict=True))
    size = evidence.parts["sparse"].shape
    scores = np.array(
        [evidence.parts[name] if name != "prior" else np.log(shares) + np.zeros(size) for name in beliefs]
    )

    def loss(weights: Floats) -> tuple[float, Floats]:
        value, slopes = (_class_loss if shares else _amount_loss)(np.tensordot(weights, scores, 1), evidence)
        surprise = (weights - means) / deviations
        return value + surprise @ surprise / 2, np.tensordot(scores, slopes, 2) + surprise / deviations

    bounds = [(_LEAST_SPARSE if name == "sparse" else 0, None) for name in beliefs]
    return dict(zip(beliefs, minimize(loss, means, jac=True, bounds=bounds).x.tolist(), strict=True))


def _class_loss(logits: Floats, evidence: Evidence) -> tuple[float, Floats]:
    """Cross-entropy and its gradient. As in Platt scaling, n right answers do not make the next one certain."""
    rows, classes = logits.shape
    doubt, logs = 1 / (rows + 2), log_softmax(logits, 1)
    wanted = np.where(evidence.targets[:, None] == np.arange(classes), 1 - doubt, doubt / (classes - 1))
    weights = evidence.weights[:, None]
    return -float((weights * wanted * logs).sum()), weights * (np.exp(logs) - wanted)


def _amount_loss(amounts: Floats, evidence: Evidence) -> tuple[float, Floats]:
    """The same for normal errors of an unknown variance."""
    errors, weights = amounts - evidence.targets[:, None], evidence.weights[:, None]
    variance = float((weights * errors**2).sum() + _LEAST_SQUARES) / len(errors)
    return len(errors) / 2 * np.log(variance), weights * errors / variance
