"""Whether a trained model beats the simple controls on its validation rows."""

from dataclasses import replace

import numpy as np
from scipy.stats import binom

from poem.experiment.methods.controls import Majority, TokenGrams
from poem.experiment.methods.method import Method
from poem.learn.amounts import Scale, amount_loss
from poem.learn.model import Model
from poem.learn.samples import Samples
from poem.learn.settings import Settings
from poem.learn.validation import hold_out
from poem.support.errors import warn

_MOST_ROWS, _MOST_CELLS = 20_000, 400_000  # for `tokens`, whose memory grows with rows times classes
_SIGNIFICANCE = 0.05


def with_controls(model: Model, samples: Samples, settings: Settings) -> Model:
    """Its record gains each control's accuracy, or for amounts its loss."""
    train, held = (samples.subset(rows) for rows in hold_out(samples, settings.validation_share, settings.seed))
    if not len(held):
        return model
    figures = {"majority": _figure(Majority(), train, held, model.scale)}
    most = min(_MOST_ROWS, _MOST_CELLS // len(model.classes))
    drawn = train.subset(np.sort(np.random.default_rng(settings.seed).permutation(len(train))[:most]))
    if model.scale or len(set(drawn.labels)) > 1:
        figures["tokens"] = _figure(TokenGrams(), drawn, held, model.scale)
    return replace(model, training=model.training | {"controls": figures})


def warn_if_no_better(model: Model) -> None:
    own, controls = model.training.get("validation"), model.training.get("controls")
    if not own or not controls:
        return
    rows = int(own["rows"])
    for name, theirs in controls.items():
        if model.scale:
            is_better, figures = own["loss"] < theirs, f"a loss of {own['loss']:.3f} against {theirs:.3f}"
        else:
            is_better, figures = own["accuracy"] > theirs, f"{own['accuracy']:.1%} right against {theirs:.1%}"
        verdict = "no better"
        if is_better and name == "majority" and not model.scale:  # on a few rows, guessing is often ahead
            is_better = (
                binom.sf(round(own["accuracy"] * rows) - 1, rows, max(theirs, 1 / len(model.classes))) < _SIGNIFICANCE
            )
            verdict = "no better, beyond chance,"
        if not is_better:
            usual = "the median amount" if model.scale else "the majority class"
            control = usual if name == "majority" else "the tokens control"
            warn(f"the model is {verdict} than {control}: {figures} on {rows} validation rows")
            return


def _figure(control: Method, train: Samples, held: Samples, scale: Scale | None) -> float:
    outputs = control.fit(train, 0)(held)
    if scale:
        return amount_loss(scale.standardised(outputs[:, 0]) - scale.standardised(held.amounts), held.row_weights())
    return float(np.mean(np.array(sorted(set(train.labels)))[outputs.argmax(1)] == held.labels))
