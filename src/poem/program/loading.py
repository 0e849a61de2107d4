"""Source files to a whole program."""

from collections.abc import Sequence

from poem.frontend.job import Job
from poem.frontend.project import OnError, warn
from poem.program.lowering import lower_source
from poem.program.program import Program
from poem.support.errors import PoemError, describe


def load_program(jobs: Sequence[Job], workers: int | None = None, on_error: OnError = warn) -> Program:
    """`on_error` gets a `PoemError` for each file that gives no unit."""
    units = []
    for job in jobs:
        try:
            units.append(lower_source(job.read(), job.language, job.path or ""))
        except (OSError, PoemError) as error:
            on_error(PoemError(f"{job.path}: {describe(error)}"))
    return Program.of(units)
