"""`poem evaluate` and `reproduce`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Context, Option

import poem
from poem.cli import options
from poem.cli.output import tell, write_lines
from poem.report.coarsening import coarsening_table
from poem.report.detection import detection_table
from poem.report.loops import speedup_table
from poem.report.tables import score_table


def evaluate(
    context: Context,
    tables: options.Tables,
    code: options.Code = None,
    label: options.Label = "label",
    regression: options.Regression = False,
    aux: options.AuxColumns = None,
    group: options.Group = None,
    id_column: options.Id = None,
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
        Path | None, Option(metavar="DIR", help="Keep every prediction here, and resume after an interruption.")
    ] = None,
    form: options.TableOrJson = "table",
    device: options.Device = "auto",
    jobs: options.Jobs = None,
) -> None:
    """Cross-validate on tables of code and labels, beside simple controls."""
    lines = poem.evaluate(
        tables,
        code=code,
        label=label,
        regression=regression,
        aux=",".join(aux or ()),
        group=group,
        id=id_column,
        split=split,
        split_column=split_column,
        folds=folds,
        methods=methods,
        language=language,
        ir=ir,
        flags=context.obj,
        preset=preset,
        epochs=epochs,
        seed=seed,
        out=out,
        device=device,
        jobs=jobs,
    )
    write_lines(lines, form, score_table)


def reproduce(
    task: Annotated[str, Argument(help="devmap, coarsening, vectorization or vulnerability")],
    data: Annotated[
        Path | None,
        Option(metavar="DIR", help="The published files, or measured loops. [default: data/TASK, or the included]"),
    ] = None,
    methods: Annotated[str, Option(metavar="M,M", help="poem, controls or rivals. [default: no rivals]")] = "",
    split: Annotated[
        str | None, Option(metavar="random|kernel|suite", help="How devmap's rows are divided. [default: random]")
    ] = None,
    datasets: Annotated[str, Option(metavar="D,D", help="Such as amd or juliet-c. [default: all]")] = "",
    preset: options.Preset = "default",
    epochs: options.Epochs = None,
    steps: Annotated[int | None, Option(metavar="N", help="For vulnerability: how long each model trains.")] = None,
    seed: options.Seed = 204,
    out: Annotated[Path, Option(metavar="DIR", help="For the result file and unfinished folds.")] = Path("runs"),
    form: options.TableOrJson = "table",
    device: options.Device = "auto",
    jobs: options.Jobs = None,
) -> None:
    """Run a case study of the paper beside its controls. After an interruption, the same command resumes."""
    lines = poem.reproduce(
        task,
        data=data,
        methods=methods,
        split=split,
        datasets=datasets,
        preset=preset,
        epochs=epochs,
        steps=steps,
        seed=seed,
        out=out,
        device=device,
        jobs=jobs,
    )
    tables = {"coarsening": coarsening_table, "vectorization": speedup_table, "vulnerability": detection_table}
    write_lines(lines, form, tables.get(task, score_table))
    result_file = out / f"{task}-{lines[0]['split']}.json"
    tell(f"every prediction is in {result_file}")
    if task == "coarsening" and {line["method"] for line in lines} & {"poem", "no-transfer"}:
        tell(f"a model for each GPU, for `poem coarsen --model`, is in {out}")
