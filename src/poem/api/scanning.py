"""Scanning code for flaws, and training the models that do it."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from poem.api.inputs import Inputs, each_input
from poem.api.models import as_model
from poem.data.examples import read_functions, with_graphs
from poem.data.layouts import LANGUAGES
from poem.errors import PoemError
from poem.extract.project import OnError, warn
from poem.files import StrPath, prepare_output, refuse_to_overwrite
from poem.learn.flaws.training import DetectorSettings
from poem.learn.model import Model, warn_of_front_end
from poem.learn.model_file import save_model
from poem.learn.settings import check_run, choose_device
from poem.nn.detector import Detector
from poem.tasks.vulnerability.baseline import read_baseline
from poem.tasks.vulnerability.scan import Scan, scan_targets
from poem.tasks.vulnerability.scanner import fit_scanner
from poem.tasks.vulnerability.targets import changed_targets, find_targets

Models = Model | StrPath | Sequence[Model | StrPath]


def scan(
    paths: StrPath | Iterable[StrPath],
    *,
    all: bool = False,
    threshold: float | None = None,
    exclude: str | Sequence[str] = (),
    baseline: StrPath | None = None,
    changed_since: str | None = None,
    models: Models = (),
    jobs: int | None = None,
    on_error: OnError = warn,
) -> list[dict[str, Any]]:
    """The flagged functions of C, Java and Swift files and folders, highest score first. See docs/scanning.md.

    Args:
        all: give every function, flagged or not.
        threshold: the least score that is flagged. By default each model's own.
        exclude: patterns as in .gitignore.
        baseline: an earlier scan's JSON or SARIF. Functions flagged there are left out.
        changed_since: a git revision. Only functions that differ from it are scanned.
        models: from `train_scanner`, in place of the included ones for their languages.
        on_error: gets a `PoemError` for each file or function that could not be scanned. By default it warns.
    """
    found = run_scan(paths, threshold, exclude, baseline, changed_since, models, jobs, on_error)
    return [finding.as_line() for finding in found.findings if all or finding.is_new]


def run_scan(
    paths: StrPath | Iterable[StrPath],
    threshold: float | None,
    exclude: str | Sequence[str],
    baseline: StrPath | None,
    changed_since: str | None,
    models: Models,
    jobs: int | None,
    on_error: OnError,
) -> Scan:
    if threshold is not None and not 0 <= threshold <= 1:
        raise PoemError(f"the threshold is a score from 0 to 1, not {threshold}")
    known = set() if baseline is None else read_baseline(Path(baseline))
    model_for, found = _scanners(models), Scan(on_error)
    tops = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    targets = find_targets(tops, LANGUAGES, [exclude] if isinstance(exclude, str) else exclude, found.fail)
    if changed_since is not None:
        targets = list(changed_targets(targets, changed_since))
    scan_targets(targets, model_for, threshold, known, jobs, found)
    if found.failures and not found.files:
        raise PoemError("no file could be scanned")
    return found


def _scanners(models: Models) -> Callable[[str], Model]:
    own: dict[str, Model] = {}
    for given in models if isinstance(models, Sequence) and not isinstance(models, str) else [models]:
        model = as_model(given)
        if not isinstance(model.network, Detector):
            raise PoemError(f"{given} is not a scanner; `poem train-scanner` makes one, and `poem predict` uses this")
        own |= dict.fromkeys(model.languages, model)

    @cache
    def model_for(language: str) -> Model:
        model = own.get(language) or as_model(f"scan-{language}")
        warn_of_front_end(model)
        return model

    return model_for


def train_scanner(
    tables: Inputs,
    output: StrPath | None = None,
    *,
    validation: Inputs | None = None,
    language: str | None = None,
    steps: int = DetectorSettings.steps,
    seed: int = 0,
    device: str = "auto",
    jobs: int | None = None,
    on_error: OnError = warn,
) -> Model:
    """Train a model for `scan` on tables such as `poem import`, `mine` and `generate` write.

    Args:
        output: where to write the model. With it, an interrupted run resumes when it is started again.
        validation: tables from other projects. They calibrate the score and set the threshold.
        language: keep only this language's rows, and assume it where a row names none.
    """
    check_run("steps", steps, seed)
    where, tables, held = (
        choose_device(device),
        each_input(tables),
        [] if validation is None else each_input(validation),
    )
    if output is not None:
        refuse_to_overwrite(output, [*tables, *held])
    checkpoint = None if output is None else Path(f"{prepare_output(output)}.checkpoint")
    functions, held_functions = read_functions(tables, language), read_functions(held, language)
    examples = with_graphs(functions, jobs, on_error)
    held_examples = with_graphs(held_functions, jobs, on_error) if held else []
    model = fit_scanner(examples, held_examples, DetectorSettings(steps=steps, seed=seed), where, checkpoint)
    if output is not None and checkpoint is not None:
        save_model(model, output)
        checkpoint.unlink(missing_ok=True)
    return model
