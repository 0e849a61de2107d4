"""Training a model on tables, and what a model says of itself."""

from collections.abc import Sequence

from poem.experiment.tables.inputs import Inputs, each_input, labelled_samples, names_in
from poem.experiment.tables.loading import Columns
from poem.learn.model import Model, network_of
from poem.learn.model_file import as_model, describe_model, save_model
from poem.learn.presets import settings_of
from poem.learn.ranks import join
from poem.learn.settings import choose_device
from poem.learn.training import fit
from poem.nn.classifier import Classifier
from poem.nn.header import Header
from poem.support.errors import OnError, PoemError, warn
from poem.support.files import StrPath, resumable
from poem.tasks.classify.verdict import warn_if_no_better, with_controls


class ModelInfo(Header):
    vocabulary: int
    parameters: int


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
    line: str | None = None,
    language: str | None = None,
    ir: str = "auto",
    relations: str | None = None,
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
        tables: one or more of: a table's path, a list of dicts, a pandas DataFrame. With `.graphs` files among
            them, each row's `path` and any `function` name one of their graphs.
        output: where to write the model. With it, an interrupted run resumes when it is started again.
        code: the column of source text or of graphs. By default `code`, or else `path` for file names.
        label: the column to predict.
        regression: the label is an amount, such as a time, and not a class.
        weight: a column of what a wrong answer costs. With it, classes are not balanced.
        aux: columns of numbers to learn from besides the code.
        group: rows with the same value in this column are held out together.
        id: a column that names the rows.
        line: a column of line numbers. Each label is then about what starts on that line, such as a loop or a call.
        language, ir, flags, jobs: as for `build_graphs`.
        relations: `paper` or `extended`; each row is a program by itself. By default `paper`, or those of `init`.
        init: a model whose vocabulary and graph network are the starting point.
        preset: `default`, `paper`, or a model file whose settings to use.
        epochs: the most to train for.
        seed: the same one repeats a run.
        device: `auto`, `cpu`, `cuda` or `cuda:N`.
        on_error: gets a `PoemError` for each row that gives no graph and is left out. By default it warns.
    """
    settings, (ranks, where) = settings_of(preset, epochs, seed), join(choose_device(device))
    start = None if init is None else as_model(init)
    tables = each_input(tables)
    if start and network_of(start, Classifier).shape != settings.architecture:
        warn(f"the network's sizes come from the starting model, not from the {preset} preset")
    ir = start.ir if start and ir == "auto" else ir
    relations = relations or (start.network.relations if start else "paper")
    if start and relations != start.network.relations:
        raise PoemError(f"the starting model reads the {start.network.relations} relations, not the {relations} ones")
    columns = Columns(code, label, names_in(aux), group, id=id, regression=regression, weight=weight, line=line)
    with resumable(output, "checkpoint", tables, owns=ranks.is_first) as checkpoint:
        with ranks.first_ahead():
            samples = labelled_samples(tables, columns, language, ir, flags, jobs, on_error, relations)
        model = fit(samples, settings, where, init=start, checkpoint=checkpoint, ranks=ranks)
        model = with_controls(model, samples, settings)
        if output is not None and ranks.is_first:
            save_model(model, output)
    if ranks.is_first:
        warn_if_no_better(model)
    return model


def info(model: Model | StrPath) -> ModelInfo:
    """What a model predicts, from what, and how it was trained."""
    model = as_model(model)
    size = sum(parameter.numel() for parameter in model.network.parameters())
    return {**describe_model(model), "vocabulary": len(model.network.vocabulary), "parameters": size}
