"""Using a model on code."""

import math
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import torch

from poem.experiment.tables.inputs import Inputs, add_inputs
from poem.experiment.tables.loading import Columns, Loader
from poem.frontend.job import Job
from poem.frontend.project import JobMaker, OnError, warn
from poem.learn.model import Model, check_reads_source, embeddings, probabilities, warn_of_mismatches
from poem.learn.samples import Samples
from poem.learn.settings import choose_device
from poem.support.errors import PoemError
from poem.support.files import StrPath
from poem.tasks.classify.training import as_model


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
    samples = _unlabelled(model, inputs, columns, _checked(model, aux or {}), language, per, flags, jobs, on_error)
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
    samples = _unlabelled(model, inputs, columns, _checked(model, aux or {}), language, per, flags, jobs, on_error)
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
    samples = _unlabelled(model, inputs, Columns(code, None, id=id), {}, language, per, flags, jobs, on_error)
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


def _checked(model: Model, aux: Mapping[str, Any]) -> dict[str, float]:
    spelling = {name.casefold(): name for name in model.aux_names}
    values = {}
    for name, value in aux.items():
        if name.casefold() not in spelling:
            raise PoemError(f"the model has no auxiliary input {name}; it has {', '.join(model.aux_names) or 'none'}")
        try:
            number = float(value)
        except (TypeError, ValueError):
            number = math.nan
        if not math.isfinite(number):
            raise PoemError(f"the auxiliary input {name} is {value!r}, not a number")
        values[name if name in model.aux_names else spelling[name.casefold()]] = number
    return values


def _unlabelled(
    model: Model,
    inputs: Inputs,
    columns: Columns,
    aux: Mapping[str, float],
    language: str | None,
    per: str,
    flags: Sequence[str],
    jobs: int | None,
    on_error: OnError,
) -> Samples:
    check_reads_source(model)
    maker = JobMaker(Job(language or "c", ir=model.ir, per=per), flags)
    loader = Loader(maker, columns, on_error, language, model.languages, aux)
    add_inputs(loader, inputs)
    samples = loader.load(jobs)
    warn_of_mismatches(model, samples)
    return samples
