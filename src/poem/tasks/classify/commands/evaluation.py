"""`poem evaluate` and `reproduce`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Context, Option

import poem
from poem.cli import options
from poem.cli.formats import check_folder_name
from poem.cli.output import tell, write_lines
from poem.experiment.study_tables import study_tables
from poem.report.tables import score_table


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
    preset: options.Preset = "default",
    epochs: options.Epochs = None,
    seed: options.Seed = 0,
    out: Annotated[
        Path | None,
        Option(
            "--out",
            "-o",
            metavar="DIR",
            callback=check_folder_name,
            help="For a report and every prediction, and to resume.",
        ),
    ] = None,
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


def reproduce(
    context: Context,
    task: Annotated[str, Argument(help="devmap, coarsening, vectorization, vulnerability, or all with every rival")],
    data: Annotated[
        Path | None,
        Option(metavar="DIR", help="The published files, or measured loops. [default: data/TASK, or the included]"),
    ] = None,
    methods: Annotated[str, Option(metavar="M,M", help="poem, controls, rivals, or all. [default: no rivals]")] = "",
    split: Annotated[
        str | None, Option(metavar="random|kernel|suite", help="How devmap's rows are divided. [default: random]")
    ] = None,
    datasets: Annotated[str, Option(metavar="D,D", help="Such as amd or juliet-c. [default: all]")] = "",
    folds: Annotated[int | None, Option(metavar="N", help="For devmap: run only the first N folds.")] = None,
    preset: options.Preset = "default",
    epochs: options.Epochs = None,
    steps: Annotated[int | None, Option(metavar="N", help="For vulnerability: how long each model trains.")] = None,
    seed: options.Seed = 204,
    out: Annotated[
        Path,
        Option(
            "--out",
            "-o",
            metavar="DIR",
            callback=check_folder_name,
            help="For the result file, the report and unfinished folds.",
        ),
    ] = Path("runs"),
    form: options.TableOrJson = "table",
    device: options.Device = "auto",
    jobs: options.Jobs = None,
    ray: options.Ray = None,
) -> None:
    """Run a case study of the paper beside its controls. After an interruption, the same command resumes."""
    lines = poem.reproduce(**options.keywords(context))
    write_lines(lines, form, partial(study_tables, task))
    report = out / f"{task}-{lines[0]['split']}.html"
    tell(f"the report is {report}, and every prediction is in {out if task == 'all' else report.with_suffix('.json')}")
    if task in ("coarsening", "all") and {line["method"] for line in lines} & {"poem", "no-transfer"}:
        tell(f"a model for each GPU, for `poem coarsen --model`, is in {out}")
