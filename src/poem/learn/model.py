"""`Model`: a trained network with all that is needed to use it."""

import copy
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import torch
from scipy.special import softmax
from torch import Tensor

from poem.frontend.job import FRONT_END_VERSION
from poem.learn.amounts import Scale
from poem.learn.batches import Batch, Batches
from poem.learn.blend import Blend, tree_scores
from poem.learn.forest import Forest
from poem.learn.samples import Floats, Sample, Samples
from poem.learn.sparse_path import SparsePath
from poem.nn.backbone import Backbone
from poem.nn.classifier import Classifier
from poem.nn.header import TrainingRecord
from poem.nn.headless import Headless
from poem.nn.lines import shares_by_line
from poem.support.errors import PoemError, warn
from poem.version import __version__

Network = TypeVar("Network", bound=Backbone)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Pass it to `predict`, `embed`, `info` or `save_model`. Its attributes may change between releases."""

    network: Backbone
    classes: tuple[str, ...]
    aux_names: tuple[str, ...]
    languages: tuple[str, ...]
    ir: str  # the route to ask for when predicting
    routes: tuple[str, ...]  # those that its training graphs took
    front_end: int
    training: TrainingRecord  # how it was trained, for `info`
    scale: Scale | None = None  # for regression, where the one class is the name of the amount
    forest: Forest | None = None
    sparse: SparsePath | None = None
    blend: Blend | None = None  # it comes with the sparse path
    line: str | None = None  # if it judges places, the column that named their lines

    @classmethod
    def of(cls, network: Backbone, samples: Samples, record: TrainingRecord) -> "Model":
        """For a network that has learned from these samples."""
        routes = sorted({row.graph.ir_route for row in samples.rows})
        return cls(
            network,
            classes=tuple(sorted(set(samples.labels))),
            aux_names=samples.aux_names,
            languages=tuple(sorted({row.graph.language for row in samples.rows})),
            # A model that never saw a compiler's IR should not get it later, nor the other way round by choice.
            ir="source" if routes == ["source"] else "auto",
            routes=tuple(routes),
            front_end=FRONT_END_VERSION,
            training={"poem": __version__, "rows": len(samples), **record},
            scale=Scale.of(samples.amounts) if samples.is_regression else None,
            line=samples.line,
        )

    def __repr__(self) -> str:
        return f"<Model of {', '.join(self.languages)} code: {', '.join(self.classes) or 'an encoder'}>"


def probabilities(model: Model, samples: Samples, device: torch.device) -> Floats:
    """(rows, classes), or for regression (rows, 1) amounts."""
    if model.blend:
        scores = model.blend(part_scores(model, samples, device))
        return model.scale.restored(scores) if model.scale else softmax(scores, 1)
    if model.scale:
        return model.scale.restored(outputs(model, samples, device))
    chances = _each_row(model, samples, device, lambda network, batch: batch.logits(network).double().softmax(1))
    return (chances + model.forest.probabilities(samples)) / 2 if model.forest else chances


def part_scores(model: Model, samples: Samples, device: torch.device) -> dict[str, Floats]:
    """What a `Blend` adds up."""
    assert model.sparse and model.blend
    parts = {"sparse": model.sparse.scores(samples)}
    if model.blend.network:
        parts["network"] = outputs(model, samples, device)
    if model.forest:
        parts["trees"] = tree_scores(model.forest.probabilities(samples))
    return parts


def line_weights(model: Model, row: Sample, output: int) -> dict[int, float]:
    """Each source line's share of what speaks for an output, the largest first."""
    if not (model.sparse and model.blend):
        return model.network.eval().line_weights(row.graph, row.aux, output)
    of_network = network_of(model, Classifier).eval().node_effects(row.graph, row.aux, output)
    of_path = model.sparse.node_effects(row.graph, output)
    return shares_by_line(row.graph, model.blend.network * of_network + model.blend.sparse * of_path)


def outputs(model: Model, samples: Samples, device: torch.device) -> Floats:
    """(rows, outputs), as the network gives them."""
    return _each_row(model, samples, device, lambda network, batch: batch.logits(network))


def embeddings(model: Model, samples: Samples, device: torch.device) -> Floats:
    """(rows, embedding size), before scaling and without the auxiliary inputs."""
    return _each_row(model, samples, device, lambda network, batch: batch.embeddings(network))


@torch.no_grad()
def _each_row(
    model: Model, samples: Samples, device: torch.device, compute: Callable[[Backbone, Batch], Tensor]
) -> Floats:
    network = (model.network if device.type == "cpu" else copy.deepcopy(model.network).to(device)).eval()
    parts = [(batch.rows.cpu(), compute(network, batch).cpu()) for batch in Batches(samples, network)]
    rows, values = (torch.cat(tensors).numpy() for tensors in zip(*parts, strict=True))
    result: Floats = values[np.argsort(rows)].astype(np.float64)
    return result


def network_of(model: Model, kind: type[Network]) -> Network:
    if not isinstance(model.network, kind):
        raise PoemError(f"this model is not {kind.DESCRIPTION}, but {model.network.DESCRIPTION}")
    return model.network


def check_reads_source(model: Model) -> None:
    if not model.network.READS_SOURCE:
        raise PoemError(f"this is {model.network.DESCRIPTION}, and of no use here")


def check_has_labels(model: Model) -> None:
    if isinstance(model.network, Headless):
        raise PoemError("this is an encoder, which knows no labels; give it to `embed`, `similar` or `train --init`")


def warn_of_front_end(model: Model, current: int = FRONT_END_VERSION) -> None:
    if model.front_end != current:
        message = f"the model learned from graphs of front end {model.front_end}, and this is {current}"
        warn(f"{message}; results may be worse")


def warn_of_mismatches(model: Model, samples: Samples) -> None:
    """Say where these graphs were not made like those that the model learned from."""
    warn_of_front_end(model)
    messages = []
    for language, count in Counter(row.graph.language for row in samples.rows).items():
        if language not in model.languages:
            messages.append(f"{count} inputs are {language}, but the model learned from {', '.join(model.languages)}")
    strangers = [row.graph for row in samples.rows if row.graph.ir_route not in model.routes]
    if strangers:
        first, known = strangers[0], " and ".join(model.routes)
        cause = f" ({first.path + ': ' if first.path else ''}{first.ir_note})" if first.ir_note else ""
        messages.append(f"{len(strangers)} inputs took the {first.ir_route} route, but the model knows {known}{cause}")
    for message in messages:
        warn(f"{message}; results may be worse")
