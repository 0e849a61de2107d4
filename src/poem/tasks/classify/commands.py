"""`poem train`, `predict`, `explain`, `embed`, `similar`, `info`, `evaluate` and `search`."""

import os
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Context, Option

import poem
from poem.cli import options
from poem.cli.formats import ROW_FORMATS
from poem.cli.output import check_output, output_format, reporting_failures, tell, write_lines, write_text
from poem.experiment.score_tables import score_table
from poem.tasks.classify.tables import explanations, match_table, outline, prediction_table, trial_table


def train(
    context: Context,
    tables: options.Tables,
    output: options.ModelOutput,
    code: options.Code = None,
    label: options.Label = "label",
    regression: options.Regression = False,
    weight: options.Weight = None,
    aux: options.AuxColumns = None,
    group: options.Group = None,
    id: options.Id = None,
    line: options.Line = None,
    language: options.Language = None,
    ir: options.Route = "auto",
    relations: Annotated[
        Literal["paper", "extended"] | None, Option(help="As for `poem graph`. [default: paper, or those of --init]")
    ] = None,
    init: Annotated[Path | None, Option(metavar="MODEL", help="Start from this model's graph network.")] = None,
    preset: options.Preset = "default",
    epochs: options.Epochs = None,
    seed: options.Seed = 0,
    device: options.Device = "auto",
    jobs: options.Jobs = None,
    ray: options.Ray = None,
) -> None:
    """Train a model on tables of code and labels. After an interruption, the same command resumes."""
    check_output(output, tables)
    model = poem.train(**options.keywords(context), flags=context.obj)
    if "TORCHELASTIC_RUN_ID" in os.environ and os.environ["RANK"] != "0":
        return
    record = poem.info(model)["training"]
    for name, routes in record["routes_by_class"].items():
        tell(
            f"{'amount' if regression else 'class'} {name}: "
            + ", ".join(f"{count} rows by the {route} route" for route, count in routes.items())
        )
    held = record["validation"]
    score = "too few rows or groups to validate"
    if held:
        figure = f"loss {held['loss']:.3f}" if regression else f"{held['accuracy']:.1%} right"
        score = f"{figure} on {held['rows']} validation rows"
    skipped = f", {record['skipped_rows']} rows left out" if record["skipped_rows"] else ""
    tell(f"wrote {output}: epoch {record['best_epoch']} of {record['epochs']}, {score}{skipped}")


def predict(
    context: Context,
    model: options.ModelFile,
    inputs: options.Inputs,
    aux: options.AuxValues = None,
    code: options.Code = None,
    id: options.Id = None,
    line: options.Line = None,
    language: options.Language = None,
    per: options.Per = "file",
    form: Annotated[Literal["table", "json", "csv"] | None, options.format_option("table")] = None,
    output: options.Output = None,
    device: options.Device = "auto",
    jobs: options.Jobs = None,
    ray: options.Ray = None,
) -> None:
    """Predict a label for each source file or table row."""
    chosen = output_format(output, [model, *inputs], "table", *ROW_FORMATS, chosen=form)
    given = options.keywords(context, "output", "aux")
    with reporting_failures() as on_error:
        lines = poem.predict(**given, aux=options.aux_values(aux), flags=context.obj, on_error=on_error)
        write_lines(lines, chosen, prediction_table, output)


def explain(
    context: Context,
    model: options.ModelFile,
    inputs: options.Inputs,
    aux: options.AuxValues = None,
    code: options.Code = None,
    id: options.Id = None,
    language: options.Language = None,
    per: options.Per = "file",
    top: Annotated[int, Option(metavar="N", help="The most lines for each prediction.")] = 5,
    form: Annotated[
        Literal["text", "json", "html"],
        Option("--format", help="json is JSON Lines, and html a page of the shaded source."),
    ] = "text",
    output: options.Output = None,
    jobs: options.Jobs = None,
) -> None:
    """Predict, and show the source lines that speak most for each prediction."""
    chosen = output_format(output, [model, *inputs], "text", "json", "html", chosen=options.if_given(context, "form"))
    given = options.keywords(context, "output", "aux")
    with reporting_failures() as on_error:
        if chosen == "html":
            from poem.tasks.classify import page, prediction  # these import torch

            prediction.check_top(top)
            found = prediction.explained(
                model, inputs, options.aux_values(aux), code, id, language, per, context.obj, None, jobs, on_error
            )
            write_text([page.page(found, top)], output)
        else:
            lines = poem.explain(**given, aux=options.aux_values(aux), flags=context.obj, on_error=on_error)
            write_lines(lines, chosen, explanations, output)


def embed(
    context: Context,
    model: options.ModelFile,
    inputs: options.Inputs,
    code: options.Code = None,
    id: options.Id = None,
    language: options.Language = None,
    per: options.Per = "file",
    form: Annotated[Literal["json", "csv"] | None, options.format_option("json")] = None,
    output: options.Output = None,
    device: options.Device = "auto",
    jobs: options.Jobs = None,
    ray: options.Ray = None,
) -> None:
    """Give the model's vector for each source file or table row."""
    chosen = output_format(output, [model, *inputs], *ROW_FORMATS, chosen=form)
    with reporting_failures() as on_error:
        lines = poem.embed(**options.keywords(context, "output"), flags=context.obj, on_error=on_error)
        write_lines(lines, chosen, path=output)


def similar(
    context: Context,
    query: Annotated[Path, Argument(metavar="QUERY", help="A file, folder, table or .graphs file.")],
    paths: Annotated[list[Path] | None, Argument(metavar="[PATH]...", help="Where to look.")] = None,
    function: Annotated[str | None, Option(metavar="NAME", help="Of the query, only this function.")] = None,
    top: Annotated[int, Option(metavar="N", help="The most matches for each function.")] = 5,
    threshold: Annotated[
        float | None, Option(metavar="SCORE", help="The lowest score. [default: 0.7 for near-duplicates]")
    ] = None,
    model: Annotated[
        Path | None, Option("--model", metavar="MODEL", help="Judge likeness as your model or `code` does.")
    ] = None,
    code: options.Code = None,
    id: options.Id = None,
    language: options.Language = None,
    per: options.Per = "function",
    form: Annotated[Literal["table", "json"] | None, options.format_option("table")] = None,
    output: options.Output = None,
    jobs: options.Jobs = None,
) -> None:
    """Find the functions most like those of QUERY. With one path alone, find the near-duplicates in it."""
    chosen = output_format(output, filter(None, [query, *(paths or ()), model]), "table", "json", chosen=form)
    with reporting_failures() as on_error:
        lines = poem.similar(**options.keywords(context, "output"), on_error=on_error)
        write_lines(lines, chosen, match_table, output)
        if not lines:
            tell("found no similar code")


def info(model: options.ModelFile, form: options.TableOrJson = "table") -> None:
    """Show what a model predicts, from what, and how it was trained."""
    facts = poem.info(model)
    if form == "json":
        write_lines([facts], form)
    else:
        write_text(line + "\n" for line in outline(facts))


def evaluate(
    context: Context,
    tables: options.Tables,
    code: options.Code = None,
    label: options.Label = "label",
    regression: options.Regression = False,
    weight: options.Weight = None,
    aux: options.AuxColumns = None,
    group: options.Group = None,
    id: options.Id = None,
    line: options.Line = None,
    split: Annotated[
        Literal["random", "grouped", "leave-one-group-out"] | None,
        Option(help="[default: grouped with --group, or else random]"),
    ] = None,
    split_column: Annotated[
        str | None, Option(metavar="COL", help="Your own split: train, validation and test, or fold names.")
    ] = None,
    folds: Annotated[int, Option(metavar="N", help="For random and grouped.")] = 10,
    methods: Annotated[str, Option(metavar="M,M", help="Some of poem, majority, tokens, no-code, or rivals.")] = "",
    language: options.Language = None,
    ir: options.Route = "auto",
    relations: options.Relations = "paper",
    preset: options.Preset = "default",
    epochs: options.Epochs = None,
    seed: options.Seed = 0,
    out: Annotated[Path | None, options.folder_option("For a report and every prediction, and to resume.")] = None,
    form: options.TableOrJson = "table",
    device: options.Device = "auto",
    jobs: options.Jobs = None,
    ray: options.Ray = None,
) -> None:
    """Cross-validate on tables of code and labels, beside simple controls."""
    lines = poem.evaluate(**options.keywords(context), flags=context.obj)
    write_lines(lines, form, score_table)
    if out:
        tell(f"the report is {out / 'evaluate.html'}")


def search(
    context: Context,
    tables: options.Tables,
    output: options.ModelOutput,
    trials: Annotated[int, Option(metavar="N", help="How many settings to try.")] = 20,
    code: options.Code = None,
    label: options.Label = "label",
    regression: options.Regression = False,
    weight: options.Weight = None,
    aux: options.AuxColumns = None,
    group: options.Group = None,
    split_column: Annotated[
        str | None, Option(metavar="COL", help="Your own train, validation and test. Test rows are left out.")
    ] = None,
    language: options.Language = None,
    ir: options.Route = "auto",
    relations: options.Relations = "paper",
    preset: options.Preset = "default",
    epochs: options.Epochs = None,
    seed: options.Seed = 0,
    form: options.TableOrJson = "table",
    device: options.Device = "auto",
    jobs: options.Jobs = None,
    ray: options.Ray = None,
) -> None:
    """Find the rounds, width, learning rate and batch size that suit a table. The same command resumes."""
    check_output(output, tables)
    lines = poem.search(**options.keywords(context), flags=context.obj)
    write_lines(lines, form, trial_table)
    tell(f"wrote {output} with the settings of trial {lines[0]['trial']}; `--preset {output}` uses them again")
