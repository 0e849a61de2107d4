"""Scanning code for flaws."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Union

from poem.frontend.discovery import unread_note
from poem.support.errors import OnError, PoemError, warn
from poem.support.files import StrPath, each_path
from poem.tasks.scan.baseline import read_baseline
from poem.tasks.scan.data.layouts import LANGUAGES
from poem.tasks.scan.scan import Scan, ScanResult
from poem.tasks.scan.targets import changed_targets, find_targets

if TYPE_CHECKING:
    from poem.learn.model import Model

Models = Union["Model", StrPath, Sequence["Model | StrPath"]]


def scan(
    paths: StrPath | Iterable[StrPath],
    *,
    all: bool = False,
    threshold: float | None = None,
    exclude: str | Sequence[str] = (),
    baseline: StrPath | None = None,
    changed_since: str | None = None,
    model: Models = (),
    jobs: int | None = None,
    on_error: OnError = warn,
) -> list[ScanResult]:
    """The flagged functions of C, Java and Swift files and folders, highest score first. See docs/scanning.md.

    Args:
        all: give every function, flagged or not.
        threshold: the least score that is flagged. By default each model's own.
        exclude: patterns as in .gitignore.
        baseline: an earlier scan's JSON or SARIF. Functions flagged there are left out.
        changed_since: a git revision. Only functions that differ from it are scanned.
        model: one or more from `train_scanner`, in place of the included ones for their languages.
        on_error: gets a `PoemError` for each file or function that could not be scanned. By default it warns.
    """
    found = run_scan(paths, threshold, exclude, baseline, changed_since, model, jobs, on_error)
    if found.unread:
        warn(unread_note(found.unread))
    return [finding.result() for finding in found.findings if all or finding.is_new]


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
    own_models, found = _by_language(models), Scan(on_error)
    patterns = [exclude] if isinstance(exclude, str) else exclude
    targets, found.unread, found.excluded = find_targets(each_path(paths), LANGUAGES, patterns, found.fail)
    if changed_since is not None:
        targets = list(changed_targets(targets, changed_since))
    for language in dict.fromkeys(target.language for target in targets):
        chosen = [target for target in targets if target.language == language]
        found.add(chosen, own_models.get(language), threshold, known, jobs)
    found.findings.sort(key=lambda finding: (-finding.score, finding.target.name, finding.line))
    if found.failures and not found.files:
        raise PoemError("no file could be scanned")
    return found


def _by_language(models: Models) -> dict[str, "Model"]:
    own: dict[str, Model] = {}
    for given in models if isinstance(models, Sequence) and not isinstance(models, str) else [models]:
        from poem.learn.model import network_of
        from poem.learn.model_file import as_model
        from poem.tasks.scan.detector.network import Detector

        model = as_model(given)
        network_of(model, Detector)
        own |= dict.fromkeys(model.languages, model)
    return own
