"""Which source lines speak for a model's prediction."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch

from poem.data.samples import Floats, Sample, Samples
from poem.learn.flaws.verdicts import verdicts
from poem.learn.lines import sums_by_line
from poem.learn.model import Model, classifier_of
from poem.nn.detector import Detector
from poem.nn.encoder import Encoder
from poem.nn.network import Network

_POINTS = 8  # on the way from an average node to the real one


def line_shares(model: Model, samples: Samples, predicted: Sequence[int]) -> Iterator[dict[int, float]]:
    """For each row, the largest first."""
    if isinstance(model.network, Detector):
        yield from (verdict.shares for verdict in verdicts(model.network, [row.graph for row in samples.rows]))
        return
    for row, chosen in zip(samples.rows, predicted, strict=True):
        (sums,) = sums_by_line([row.graph], _node_effects(classifier_of(model).eval(), row, chosen))
        in_favour = {line: effect for line, effect in sums.items() if effect > 0}
        total = sum(in_favour.values())
        yield {line: effect / total for line, effect in in_favour.items()}


def _node_effects(network: Network, row: Sample, chosen: int) -> Floats:
    """Integrated gradients of the prediction's lead. Without sharing, since a class pools its members' gradients."""
    views, aux = network.batch([row.graph]), torch.tensor([row.aux], dtype=torch.float64)
    encoders = [encoder for encoder in network.encoders if isinstance(encoder, Encoder)]
    real = [encoder.first_states(network.vectors, view).detach() for encoder, view in zip(encoders, views, strict=True)]
    effects = []
    for share in np.linspace(1, 0, _POINTS, endpoint=False):
        states = [torch.lerp(one.mean(0), one, share).requires_grad_() for one in real]
        sums = torch.cat(list(map(Encoder.plain_from, encoders, states, views)), 1)
        logits = network(network.read_out(sums), aux)[0]
        lead = logits[chosen] - logits.mean() if len(logits) > 1 else logits[0]  # an amount has no rival
        slopes = torch.autograd.grad(lead, states, materialize_grads=True)
        effects.append(
            torch.cat([(slope * (one - one.mean(0))).sum(1) for slope, one in zip(slopes, real, strict=True)])
        )
    mean: Floats = torch.stack(effects).mean(0).double().numpy()
    return mean
