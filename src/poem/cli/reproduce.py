"""`poem reproduce`, and `poem data` for its data sets."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import poem
from poem.catalogue import entries
from poem.cli import options
from poem.cli.output import tell, write_lines, write_text
from poem.support.errors import check_choice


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
    out: Annotated[Path, options.folder_option("For the result file, the report and unfinished folds.")] = Path("runs"),
    form: options.TableOrJson = "table",
    device: options.Device = "auto",
    jobs: options.Jobs = None,
    ray: options.Ray = None,
) -> None:
    """Run a case study of the paper beside its controls. After an interruption, the same command resumes."""
    from poem.experiment.reproduce import study_tables

    lines = poem.reproduce(**options.keywords(context))
    write_lines(lines, form, partial(study_tables, task))
    report = out / f"{task}-{lines[0]['split']}.html"
    tell(f"the report is {report}, and every prediction is in {out if task == 'all' else report.with_suffix('.json')}")


def data(
    name: Annotated[str | None, Argument(help="devmap, coarsening or demo. With none, list them.")] = None,
    out: Annotated[Path | None, options.folder_option("[default: data/NAME]")] = None,
    mirror: Annotated[str | None, Option(metavar="URL", help="Where else the same files are.")] = None,
) -> None:
    """Download a published data set and check it, or generate the demo set."""
    known = {key: load() for key, load in entries("datasets").items()}
    if name is None:
        write_text(f"{key}: {dataset.terms}\n" for key, dataset in known.items())
        return
    check_choice("data set", name, known)
    if known[name].is_download:
        tell(known[name].terms)
    write_text(f"{path}\n" for path in known[name].write(out or Path("data", name), mirror))
