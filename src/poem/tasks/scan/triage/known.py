"""Matching a scan's findings with those of a baseline. Each entry there stands for one finding here."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from pathlib import Path
from typing import NamedTuple

from poem.tasks.scan.baseline import Baseline
from poem.tasks.scan.files.targets import Target
from poem.tasks.scan.results import FunctionResult
from poem.tasks.scan.triage.fingerprints import FINDING_FINGERPRINT


class _Entry(NamedTuple):
    path: str
    flaw: str
    line: str
    subject: str


def mark_known(functions: Sequence[FunctionResult], baseline: Baseline, judged: Collection[Target]) -> None:
    """The same line in the same file matches first, then in another file, and last an edited line.

    `judged` are the files whose findings are all among those of `functions`.
    """
    alerts = [(function.target, alert) for function in functions for alert in function.alerts]
    alerts.sort(key=lambda pair: not pair[1].flagged)
    left = {known: _entry(*known) for known in sorted(baseline.findings)}

    def match(key: Callable[[_Entry], Hashable], offered: Collection[str], *, only_flagged: bool) -> None:
        waiting = defaultdict(list)
        for known, entry in left.items():
            if entry.path in offered:
                waiting[key(entry)].append(known)
        for target, alert in alerts:
            for name in _names(target) if alert.flagged or not only_flagged else ():
                if not alert.known and (alike := waiting[key(_entry(name, alert.fingerprint))]):
                    del left[alike.pop()]
                    alert.known = True

    paths = {known.path for known in left}
    names = {name for target in judged for name in _names(target)}
    tops = {top for target in judged for top in _tops(target)}
    # A copy of a flawed file is new as long as the first is still there.
    vacated = {path for path in paths if path in names or not any(os.path.lexists(top / path) for top in tops)}
    match(lambda entry: entry, paths, only_flagged=False)
    # Checkers name a flaw's subject differently, and another may be the surest now.
    match(lambda entry: (entry.path, entry.flaw, entry.line), paths, only_flagged=True)
    match(lambda entry: (entry.flaw, entry.line), vacated, only_flagged=True)
    match(lambda entry: (entry.path, entry.flaw, entry.subject), paths, only_flagged=True)


def _entry(path: str, fingerprint: str) -> _Entry:
    found = FINDING_FINGERPRINT.fullmatch(fingerprint)
    assert found
    return _Entry(path, *found.groups())


def _names(target: Target) -> tuple[str, str]:
    """A submodule's own baseline names files from its own root."""
    return target.name, target.local_name


def _tops(target: Target) -> tuple[Path, Path]:
    depth = target.name.count("/") - target.local_name.count("/")
    return target.root, (target.root, *target.root.parents)[depth]
