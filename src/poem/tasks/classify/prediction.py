"""Using a model on code."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import TypedDict, cast

import torch

from poem.experiment.tables.inputs import Inputs, unlabelled_samples
from poem.experiment.tables.loading import Columns
from poem.learn.model import Model, check_has_labels, embeddings, line_weights, probabilities
from poem.learn.model_file import as_model
from poem.learn.samples import Sample, SampleOrigin, Samples
from poem.learn.settings import choose_device
from poem.support.errors import OnError, PoemError, warn
from poem.support.files import StrPath


class Evidence(TypedDict):
    line: int
    weight: float


class Prediction(SampleOrigin, total=False):
    prediction: str | float
    probabilities: dict[str, float]
    evidence: list[Evidence]
    embedding: list[float]


def predict(
    model: Model | StrPath,
    inputs: Inputs,
    *,
    aux: Mapping[str, float | str] | None = None,
    code: str | None = None,
    id: str | None = None,
    line: str | None = None,
    language: str | None = None,
    per: str = "file",
    flags: Sequence[str] = (),
    device: str = "auto",
    jobs: int | None = None,
    on_error: OnError = warn,
) -> list[Prediction]:
    """For each file or row: its `path` or `row`, any `id`, the `prediction` and, of classes, the `probabilities`.

    Args:
        inputs: source files, folders, graphs, `.graphs` files, and tables as for `train`.
            For text, pass `[{"code": text}]`.
        aux: the model's auxiliary inputs, for files, or in place of a table's columns.
        line: for a model that learned from lines, their column. By default it has the name that it had then.
        per: with `function`, one result for each function, with its `function` and `line`.
    """
    model, where = as_model(model), choose_device(device)
    check_has_labels(model)
    columns = Columns(code, None, model.aux_names, id=id, line=line)
    samples = unlabelled_samples(model, inputs, columns, aux or {}, language, per, flags, jobs, on_error)
    return _predictions(model, samples, where)


def explain(
    model: Model | StrPath,
    inputs: Inputs,
    *,
    aux: Mapping[str, float | str] | None = None,
    code: str | None = None,
    id: str | None = None,
    language: str | None = None,
    per: str = "file",
    flags: Sequence[str] = (),
    top: int = 5,
    jobs: int | None = None,
    on_error: OnError = warn,
) -> list[Prediction]:
    """As `predict`, and each result has `evidence`: up to `top` lines, each with its `weight`, heaviest first.

    A weight is a line's share of all that speaks for the prediction; for a scanner, of all that speaks for a flaw.
    The list is empty if a classifier would be as sure of a graph of the same shape with its labels blurred.
    """
    check_top(top)
    return [line for line, _ in explained(model, inputs, aux, code, id, language, per, flags, top, jobs, on_error)]


def check_top(top: int) -> None:
    if top < 1:
        raise PoemError(f"top must be at least 1, not {top}")


def explained(
    model: Model | StrPath,
    inputs: Inputs,
    aux: Mapping[str, float | str] | None,
    code: str | None,
    id: str | None,
    language: str | None,
    per: str,
    flags: Sequence[str],
    top: int | None,
    jobs: int | None,
    on_error: OnError,
) -> list[tuple[Prediction, Sample]]:
    """Each result of `explain` with its sample, which has the code. Without `top`, every line is in the evidence."""
    model = as_model(model)
    check_has_labels(model)
    columns = Columns(code, None, model.aux_names, id=id)
    samples = unlabelled_samples(model, inputs, columns, aux or {}, language, per, flags, jobs, on_error)
    lines = _predictions(model, samples, choose_device("cpu"))
    for line, row in zip(lines, samples.rows, strict=True):
        output = 0 if model.scale else model.classes.index(str(line["prediction"]))
        weights = line_weights(model, row, output)
        line["evidence"] = [{"line": number, "weight": weight} for number, weight in islice(weights.items(), top)]
    return list(zip(lines, samples.rows, strict=True))


def embed(
    model: Model | StrPath,
    inputs: Inputs,
    *,
    code: str | None = None,
    id: str | None = None,
    language: str | None = None,
    per: str = "file",
    flags: Sequence[str] = (),
    device: str = "auto",
    jobs: int | None = None,
    on_error: OnError = warn,
) -> list[Prediction]:
    """As `predict`, but each result has the `embedding` of its code: a list of numbers, 100 with either preset."""
    model, where = as_model(model), choose_device(device)
    samples = unlabelled_samples(model, inputs, Columns(code, None, id=id), {}, language, per, flags, jobs, on_error)
    vectors = embeddings(model, samples, where).tolist()
    return [cast(Prediction, row.origin) | {"embedding": own} for row, own in zip(samples.rows, vectors, strict=True)]


def _predictions(model: Model, samples: Samples, device: torch.device) -> list[Prediction]:
    lines = [cast(Prediction, row.origin.copy()) for row in samples.rows]
    for line, outputs in zip(lines, probabilities(model, samples, device), strict=True):
        line["prediction"] = float(outputs[0]) if model.scale else model.classes[outputs.argmax()]
        if not model.scale:
            line["probabilities"] = dict(zip(model.classes, outputs.tolist(), strict=True))
    return lines
