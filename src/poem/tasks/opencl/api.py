"""Rewriting OpenCL kernels so that each work-item does the work of several."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from poem.frontend.flags import ignored_flags, parsing_flags
from poem.frontend.job import Job
from poem.support.errors import OnError, PoemError, errors_of, raise_error, warn
from poem.support.files import StrPath
from poem.tasks.opencl.coarsening import Coarsener, check_factor
from poem.tasks.opencl.kernels import KernelFile, check_kernels

if TYPE_CHECKING:
    from poem.learn.model import Model


class CoarsenResult(TypedDict):
    path: str
    dimension: int
    factors: dict[str, int]  # by kernel
    code: str


def coarsen(
    path: StrPath,
    *,
    factor: int | None = None,
    model: "Model | StrPath | None" = None,
    aux: Mapping[str, float | str] | None = None,
    kernel: str | Sequence[str] = (),
    dimension: int = 0,
    flags: Sequence[str] = (),
    on_error: OnError = raise_error,
) -> CoarsenResult:
    """The file's `path`, its new `code`, the `dimension`, and in `factors` each kernel's. See docs/opencl.md.

    Launch each kernel with its global size in that dimension divided by its factor, and the same local size.

    Args:
        model: in place of `factor`, a model whose classes are factors. `aux` has its auxiliary inputs.
        kernel: the names of those to rewrite. By default all.
        on_error: gets a `PoemError` for each kernel that cannot be rewritten safely, which then keeps the factor 1.
    """
    if (factor is None) == (model is None):
        raise PoemError("give either a factor or a model")
    if factor is not None:
        check_factor(factor)
    if aux and model is None:
        raise PoemError("auxiliary inputs are for a model")
    if dimension not in (0, 1, 2):
        raise PoemError(f"the dimension must be 0, 1 or 2, not {dimension}")
    if ignored := ignored_flags(flags):
        warn(f"ignoring flags that do not affect how code is read: {' '.join(ignored)}")
    job, asked = Job("opencl", str(path)), [kernel] if isinstance(kernel, str) else kernel
    with errors_of(path):
        content = job.read()
        coarsener = Coarsener(content, parsing_flags(flags, "opencl", Path.cwd()), job.folder)
        check_kernels(asked, coarsener.kernels)
    factors = dict.fromkeys(asked or coarsener.kernels, factor or 1)
    if model is not None:
        factors = _predicted(model, content, list(factors), aux, [f"-I{job.folder}", *flags])
    for name, own in factors.items():
        try:
            content = coarsener.coarsened(content, name, own, dimension)
        except PoemError as error:
            on_error(PoemError(f"{path}: cannot coarsen {name}: {error}"))
            factors[name] = 1
    code = content.decode(errors="surrogateescape")
    return {"path": str(path), "dimension": dimension, "factors": factors, "code": code}


def _predicted(
    given: "Model | StrPath",
    content: bytes,
    kernels: Sequence[str],
    aux: Mapping[str, float | str] | None,
    flags: Sequence[str],
) -> dict[str, int]:
    from poem.experiment.tables.inputs import unlabelled_samples  # a given factor must not wait for torch
    from poem.experiment.tables.loading import Columns
    from poem.learn.model import probabilities
    from poem.learn.model_file import as_model
    from poem.learn.settings import choose_device

    model, file = as_model(given), KernelFile(content)
    if unknown := [name for name in model.classes if not name.isdecimal()]:
        raise PoemError(f"the model predicts {unknown[0]!r}, which is no factor; train one with --label factor")
    rows = [{"code": file.alone(kernel).decode(errors="surrogateescape")} for kernel in kernels]
    if missing := set(map(str.casefold, model.aux_names)) - set(map(str.casefold, aux or {})):
        raise PoemError(f"the model needs the auxiliary input {min(missing)}: give it as --aux {min(missing)}=VALUE")
    columns = Columns(label=None, aux=model.aux_names)
    samples = unlabelled_samples(model, rows, columns, aux or {}, "opencl", "file", flags, None, raise_error)
    choices = probabilities(model, samples, choose_device("cpu")).argmax(1)
    factors = {kernel: int(model.classes[choice]) for kernel, choice in zip(kernels, choices, strict=True)}
    for factor in factors.values():
        check_factor(factor)
    return factors
