"""Using a model on code."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import torch

from poem.experiment.tables.inputs import Inputs, checked_aux, unlabelled_samples
from poem.experiment.tables.loading import Columns
from poem.frontend.project import OnError, warn
from poem.learn.model import Model, embeddings, probabilities
from poem.learn.model_file import as_model
from poem.learn.samples import Samples
from poem.learn.settings import choose_device
from poem.support.errors import PoemError
from poem.support.files import StrPath


def predict(
    model: Model | StrPath,
    inputs: Inputs,
    *,
    aux: Mapping[str, float | str] | None = None,
    code: str | None = None,
    id: str | None = None,
    language: str | None = None,
    per: str = "file",
    flags: Sequence[str] = (),
    device: str = "auto",
    jobs: int | None = None,
    on_error: OnError = warn,
) -> list[dict[str, Any]]:
    """For each file or row: its `path` or `row`, any `id`, the `prediction` and, of classes, the `probabilities`.

    Args:
        inputs: source files, folders, and tables as for `train`. For text, pass `[{"code": text}]`.
        aux: the model's auxiliary inputs, for files, or in place of a table's columns.
        per: with `function`, one result for each function, with its `function` and `line`.
    """
    model, where = as_model(model), choose_device(device)
    columns = Columns(code, None, model.aux_names, id=id)
    samples = unlabelled_samples(
        model, inputs, columns, checked_aux(model, aux or {}), language, per, flags, jobs, on_error
    )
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
) -> list[dict[str, Any]]:
    """As `predict`, and each result has `evidence`: up to `top` lines, each with its `weight`, heaviest first.

    A weight is a line's share of all that speaks for the prediction; for a scanner, of all that speaks for a flaw.
    The list is empty if a classifier would be as sure of a graph of the same shape with its labels blurred.
    """
    if top < 1:
        raise PoemError(f"top must be at least 1, not {top}")
    model = as_model(model)
    columns = Columns(code, None, model.aux_names, id=id)
    samples = unlabelled_samples(
        model, inputs, columns, checked_aux(model, aux or {}), language, per, flags, jobs, on_error
    )
    lines = _predictions(model, samples, choose_device("cpu"))
    for line, row in zip(lines, samples.rows, strict=True):
        output = 0 if model.scale else model.classes.index(line["prediction"])
        weights = model.network.eval().line_weights(row.graph, row.aux, output)
        line["evidence"] = [{"line": number, "weight": weight} for number, weight in islice(weights.items(), top)]
    return lines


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
) -> list[dict[str, Any]]:
    """As `predict`, but each result has the `embedding` of its code: a list of numbers, 100 with either preset."""
    model, where = as_model(model), choose_device(device)
    samples = unlabelled_samples(model, inputs, Columns(code, None, id=id), {}, language, per, flags, jobs, on_error)
    vectors = embeddings(model, samples, where).tolist()
    return [{**row.origin, "embedding": vector} for row, vector in zip(samples.rows, vectors, strict=True)]


def _predictions(model: Model, samples: Samples, device: torch.device) -> list[dict[str, Any]]:
    if model.scale:
        amounts = probabilities(model, samples, device)[:, 0].tolist()
        return [{**row.origin, "prediction": amount} for row, amount in zip(samples.rows, amounts, strict=True)]
    return [
        {
            **row.origin,
            "prediction": model.classes[chances.argmax()],
            "probabilities": dict(zip(model.classes, chances.tolist(), strict=True)),
        }
        for row, chances in zip(samples.rows, probabilities(model, samples, device), strict=True)
    ]
