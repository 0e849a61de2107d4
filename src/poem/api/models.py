"""Training models, and using them."""

import math
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import torch

from poem.api.inputs import Inputs, add_inputs, each_input, labelled_samples, names_in
from poem.data.loading import Columns, Loader
from poem.data.samples import Samples
from poem.errors import PoemError, PoemWarning
from poem.extract.job import Job
from poem.extract.project import JobMaker, OnError, warn
from poem.files import StrPath, prepare_output, refuse_to_overwrite
from poem.learn.explanation import line_shares
from poem.learn.model import Model, embeddings, probabilities, refuse_loop_model, warn_of_mismatches
from poem.learn.model_file import describe_model, load_model, save_model
from poem.learn.ranks import join
from poem.learn.settings import PRESETS, Settings, check_run, choose_device
from poem.learn.training import classifier_of, fit


def train(
    tables: Inputs,
    output: StrPath | None = None,
    *,
    code: str | None = None,
    label: str = "label",
    regression: bool = False,
    weight: str | None = None,
    aux: str | Sequence[str] = (),
    group: str | None = None,
    id: str | None = None,
    language: str | None = None,
    ir: str = "auto",
    flags: Sequence[str] = (),
    init: Model | StrPath | None = None,
    preset: StrPath = "default",
    epochs: int | None = None,
    seed: int = 0,
    device: str = "auto",
    jobs: int | None = None,
    on_error: OnError = warn,
) -> Model:
    """Learn to predict a label from code. Under `torchrun`, the ranks share the work and the first writes the model.

    Args:
        tables: one or more of: a table's path, a list of dicts, a pandas DataFrame.
        output: where to write the model. With it, an interrupted run resumes when it is started again.
        code: the column of source text. By default `code`, or else `path` for file names.
        regression: the label is an amount, such as a time, and not a class.
        weight: a column of what a wrong answer costs. With it, classes are not balanced.
        aux: columns of numbers to learn from besides the code.
        group: rows with the same value in this column are held out together.
        init: a model whose vocabulary and graph network are the starting point.
        preset: `default`, `paper`, or a model file whose settings to use.
        epochs: the most to train for.
        on_error: gets a `PoemError` for each row that gives no graph and is left out. By default it warns.
    """
    settings, (ranks, where) = settings_of(preset, epochs, seed), join(choose_device(device))
    start = None if init is None else as_model(init)
    tables = each_input(tables)
    if output is not None:
        refuse_to_overwrite(output, tables)
    if start and classifier_of(start).shape != settings.architecture:
        warnings.warn(
            f"the network's sizes come from the starting model, not from the {preset} preset", PoemWarning, stacklevel=1
        )
    checkpoint = None if output is None else Path(f"{prepare_output(output)}.checkpoint")
    ir = start.ir if start and ir == "auto" else ir
    columns = Columns(code, label, names_in(aux), group, id=id, regression=regression, weight=weight)
    with ranks.first_ahead():
        samples = labelled_samples(tables, columns, language, ir, flags, jobs, on_error)
    model = fit(samples, settings, where, init=start, checkpoint=checkpoint, ranks=ranks)
    if output is not None and checkpoint is not None and ranks.is_first:
        save_model(model, output)
        checkpoint.unlink(missing_ok=True)
    return model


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
    predicted = [0 if model.scale else model.classes.index(line["prediction"]) for line in lines]
    return [
        line | {"evidence": [{"line": number, "weight": weight} for number, weight in islice(shares.items(), top)]}
        for line, shares in zip(lines, line_shares(model, samples, predicted), strict=True)
    ]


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


def info(model: Model | StrPath) -> dict[str, Any]:
    """What a model predicts, from what, and how it was trained."""
    model = as_model(model)
    size = sum(parameter.numel() for parameter in model.network.parameters())
    return describe_model(model) | {"vocabulary": len(model.network.vocabulary), "parameters": size}


def as_model(model: Model | StrPath) -> Model:
    return model if isinstance(model, Model) else load_model(model)


def settings_of(preset: StrPath, epochs: int | None, seed: int) -> Settings:
    check_run("epochs", epochs, seed)
    if str(preset) in PRESETS:
        settings = PRESETS[str(preset)]
    elif not Path(preset).is_file():
        raise PoemError(f"unknown preset {str(preset)!r}; choose from {', '.join(PRESETS)}, or name a model file")
    else:
        model = load_model(preset)
        recorded = model.training.get("settings", {})
        if "patience" not in recorded:
            raise PoemError(f"{preset} is not from `train` or `search`, so it has no settings to use")
        settings = Settings(classifier_of(model).shape, **recorded)
    return replace(settings, epochs=epochs or settings.epochs, seed=seed)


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
    refuse_loop_model(model)
    maker = JobMaker(Job(language or "c", ir=model.ir, per=per), flags)
    loader = Loader(maker, columns, on_error, language, model.languages, aux)
    add_inputs(loader, inputs)
    samples = loader.load(jobs)
    warn_of_mismatches(model, samples)
    return samples
