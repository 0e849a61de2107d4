"""Matching a scan's findings with those of a baseline. Each entry there stands for one finding here."""

import os
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from poem.tasks.scan.baseline import Baseline
from poem.tasks.scan.files.targets import Target
from poem.tasks.scan.results import Alert, FunctionResult
from poem.tasks.scan.triage.fingerprints import FINDING_FINGERPRINT


def mark_known(functions: Sequence[FunctionResult], baseline: Baseline, judged: Collection[Target]) -> None:
    """The same line in the same file matches first, then in another file, and last an edited line.

    `judged` are the files whose findings are all among those of `functions`.
    """
    waiting = [(function.target, alert) for function in functions for alert in function.alerts]
    left = Counter((known.path, *_parts(known.fingerprint)) for known in baseline.findings)
    for target, alert in sorted(waiting, key=lambda pair: not pair[1].flagged):
        _claim(alert, left, [(name, *_parts(alert.fingerprint)) for name in _names(target)])
    waiting = [(target, alert) for target, alert in waiting if alert.flagged]

    # A copy of a flawed file is new as long as the first is still there.
    names = {name for target in judged for name in _names(target)}
    tops = {top for target in judged for top in _tops(target)}
    by_text: dict[tuple[str, str], list[tuple[str, ...]]] = {}
    for path, flaw, text in sorted(+left):
        if path in names or not any(os.path.lexists(top / path) for top in tops):
            by_text.setdefault((flaw, text), []).append((path, flaw, text))
    by_file: dict[tuple[str, str], list[tuple[str, ...]]] = {}
    for path, flaw, text in sorted(+left):
        by_file.setdefault((path, flaw), []).append((path, flaw, text))
    for _, alert in waiting:
        _claim(alert, left, by_text.get(_parts(alert.fingerprint), ()))
    for target, alert in waiting:
        flaw, _ = _parts(alert.fingerprint)
        _claim(alert, left, [key for name in _names(target) for key in by_file.get((name, flaw), ())])


def _claim(alert: Alert, left: Counter[tuple[str, ...]], keys: Sequence[tuple[str, ...]]) -> None:
    if not alert.known and (key := next((key for key in keys if left[key] > 0), None)):
        left[key] -= 1
        alert.known = True


def _parts(fingerprint: str) -> tuple[str, str]:
    found = FINDING_FINGERPRINT.fullmatch(fingerprint)
    assert found
    return found[1], found[2]


def _names(target: Target) -> tuple[str, str]:
    """A submodule's own baseline names files from its own root."""
    return target.name, target.local_name


def _tops(target: Target) -> tuple[Path, Path]:
    depth = target.name.count("/") - target.local_name.count("/")
    return target.root, (target.root, *target.root.parents)[depth]
