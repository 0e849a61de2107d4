"""Scanning code for flaws."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Union

from poem.frontend.discovery import unread_note
from poem.support.errors import OnError, warn
from poem.support.files import StrPath, each_path
from poem.tasks.scan.options import Options
from poem.tasks.scan.report.lines import ScanResult, json_lines
from poem.tasks.scan.report.text import gap_note
from poem.tasks.scan.scan import run_scan
from poem.tasks.scan.settings import find_project
from poem.tasks.scan.weaknesses import weakness_numbers

if TYPE_CHECKING:
    from poem.learn.model import Model

Models = Union["Model", StrPath, Sequence["Model | StrPath"]]


def scan(
    paths: StrPath | Iterable[StrPath],
    *,
    all: bool = False,
    audit: bool = False,
    threshold: float | None = None,
    severity: str | None = None,
    cwe: int | str | Iterable[int | str] = (),
    exclude: str | Sequence[str] = (),
    baseline: StrPath | None = None,
    changed_since: str | None = None,
    gaps: bool = False,
    model: Models = (),
    flags: Sequence[str] = (),
    compile_commands: StrPath | None = None,
    jobs: int | None = None,
    on_error: OnError = warn,
) -> list[ScanResult]:
    """The functions with findings in C, C++, Java and Swift files and folders, highest score first.

    The project's poem.toml gives the options that are left out. See docs/scanning.md.

    Args:
        all: give every function, with the `candidates` that are not flagged.
        audit: flag less certain findings too, down to a score of 0.4.
        threshold: the least score that is flagged. By default 0.7, and for a `model` its own.
        severity: keep only findings of this level and above: low, medium, high or critical.
        cwe: keep only these weaknesses, and the narrower ones that they cover.
        exclude: patterns as in .gitignore.
        baseline: an earlier scan's JSON or SARIF. Its findings are left out.
        changed_since: a git revision. Only findings that pass through code which differs from it are kept.
        gaps: warn of each place that was analysed only in part.
        model: one or more from `train_scanner`, or such as "scan-c", in place of the analysis for their languages.
        flags: for the compiler, such as ["-Iinclude", "-DNDEBUG"].
        on_error: gets a `PoemError` for each file or function that could not be scanned. By default it warns.
    """
    project = find_project(named := each_path(paths))
    options = Options(
        all=all,
        audit=audit,
        threshold=threshold,
        severity=severity,
        cwe=weakness_numbers(cwe),
        exclude=[exclude] if isinstance(exclude, str) else exclude,
        baseline=None if baseline is None else Path(baseline),
        changed_since=changed_since,
        gaps=gaps,
        model=model if isinstance(model, Sequence) and not isinstance(model, str) else [model],
        flags=flags,
        compile_commands=compile_commands,
        jobs=jobs,
    ).over(project)
    found = run_scan(named, options, project, on_error)
    for gap in found.gaps if options.gaps else ():
        warn(f"analysed only in part: {gap_note(gap, found.sources)}")
    if found.unread:
        warn(unread_note(found.unread))
    return json_lines(found, options.all)
