"""`poem search`."""

from typing import Annotated

from typer import Context, Option

import poem
from poem.cli import options
from poem.cli.output import check_output, tell, write_lines
from poem.tasks.classify.tables import trial_table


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
