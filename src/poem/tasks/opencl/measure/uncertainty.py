"""Active learning: which kernels a model would learn most from."""

from collections.abc import Sequence
from typing import Any

from poem.experiment.tables.inputs import table_samples
from poem.experiment.tables.loading import Columns
from poem.frontend.job import Job
from poem.learn.model import Model, check_reads_source, probabilities
from poem.learn.settings import choose_device
from poem.support.errors import PoemError
from poem.tasks.opencl.generate.program import KernelProgram
from poem.tasks.opencl.measure.kernel_file import AUX_NAMES, launch_row


def by_uncertainty(programs: Sequence[KernelProgram], model: Model, jobs: int | None) -> list[KernelProgram]:
    """By the mean, over a kernel's launches, of the margin that the model's first choice has over its second."""
    check_reads_source(model)
    if model.scale or "opencl" not in model.languages or not set(model.aux_names) <= {"n", *AUX_NAMES}:
        raise PoemError(
            f"the model must predict classes of OpenCL kernels, with no auxiliary inputs but {', '.join(AUX_NAMES)}"
        )
    if not programs:
        return []
    rows: list[dict[str, Any]] = [
        launch_row(program, launch) | {"id": index, "code": program.code}
        for index, program in enumerate(programs)
        for launch in program.launches()
    ]
    # A kernel without a graph has no margin, and so comes first. Measuring it will say what is wrong.
    columns = Columns(label=None, aux=model.aux_names)
    samples = table_samples(rows, Job("opencl", ir=model.ir), columns, jobs, on_error=lambda _: None)
    margins = [list[float]() for _ in programs]
    for row, chances in zip(samples.rows, probabilities(model, samples, choose_device("cpu")), strict=True):
        *_, second, first = sorted(chances)
        margins[int(row.origin["id"])].append(first - second)
    order = sorted(range(len(programs)), key=lambda index: sum(margins[index]) / max(1, len(margins[index])))
    return [programs[index] for index in order]
