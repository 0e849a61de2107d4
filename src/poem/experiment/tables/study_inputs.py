"""The tables that the case studies read."""

from pathlib import Path

from poem.experiment.tables.loading import Columns, Loader
from poem.experiment.tables.table import TableSource
from poem.frontend.job import Job
from poem.frontend.project import JobMaker, OnError
from poem.learn.samples import Samples
from poem.support.errors import PoemError, raise_error


def published_file(path: Path, data_set: str) -> Path:
    if not path.exists():
        raise PoemError(f"{path}: no such file; `poem data {data_set}` downloads it")
    return path


def table_samples(
    table: TableSource, template: Job, columns: Columns, jobs: int | None, on_error: OnError = raise_error
) -> Samples:
    """Every row is built as `template` says, and so is in its language."""
    loader = Loader(JobMaker(template), columns, on_error, template.language)
    loader.add_table(table)
    return loader.load(jobs)
