"""Training the model that picks loop pragmas."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from poem.frontend.compilers import find_clang
from poem.frontend.pool import core_count
from poem.learn.model import Model
from poem.learn.model_file import save_model
from poem.learn.settings import check_run, choose_device
from poem.support.errors import PoemError
from poem.support.files import StrPath, each_path, prepare_output, refuse_to_overwrite
from poem.tasks.vectorize.generate.catalogue import generate_loops
from poem.tasks.vectorize.measure.loops import measure_loops, measuring_compiler
from poem.tasks.vectorize.measure.program_file import read_any_measurements
from poem.tasks.vectorize.model.dataset import training_rows
from poem.tasks.vectorize.model.training import fit_model, settings_for


def train_vectorizer(
    measurements: StrPath | Iterable[StrPath] | None = None,
    output: StrPath | None = None,
    *,
    count: int = 1600,
    clang: str | None = None,
    flags: Sequence[str] = (),
    epochs: int | None = None,
    seed: int = 0,
    device: str = "auto",
    jobs: int | None = None,
) -> Model:
    """Train a model for `vectorize` on this machine's times.

    Args:
        measurements: files from `poem measure loops` and `poem measure program`. Without any, `count` loops are
            generated and measured into `OUTPUT.loops.jsonl.gz`, which resumes after an interruption.
        clang: in place of the bundled one.
        flags: to measure with. They follow `-O3 -march=native`.
    """
    check_run("epochs", epochs, seed)
    check_run("count", count, seed)
    where, workers = choose_device(device), jobs or core_count()
    paths = each_path(measurements or [])
    if output is not None:
        refuse_to_overwrite(prepare_output(output), paths)
    if not paths:
        if output is None:
            raise PoemError("give measurements, or an output to keep new ones beside")
        compiler, kept = measuring_compiler(find_clang(clang), flags), Path(f"{Path(output)}.loops.jsonl.gz")
        measure_loops(generate_loops(count, seed), kept, compiler, workers)
        paths = [kept]
    elif flags:
        raise PoemError("the measurements hold their flags, so no others can be given")
    files = [read_any_measurements(path) for path in paths]
    rows = training_rows(files, find_clang(clang), workers)
    usual = settings_for(rows)
    settings = replace(usual, epochs=epochs or usual.epochs, seed=seed)
    model = fit_model(rows, [file.conditions for file in files], settings, where)
    if output is not None:
        save_model(model, output)
    return model
