"""`poem evaluate`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Context, Option

import poem
from poem.cli import options
from poem.cli.output import tell, write_lines
from poem.experiment.score_tables import score_table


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
