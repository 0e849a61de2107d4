"""SARIF 2.1.0, which code hosts and editors show beside the source."""

import os
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from poem.frontend.discovery import unread_note
from poem.frontend.job import Job
from poem.support.errors import PoemError
from poem.support.terminal import printable
from poem.tasks.scan.baseline import FINGERPRINT_KEY, FUNCTION_KEY
from poem.tasks.scan.files.sources import Sources
from poem.tasks.scan.findings import Step
from poem.tasks.scan.report.line_hashes import LineHashes
from poem.tasks.scan.report.text import gap_count, gap_note, skipped_note
from poem.tasks.scan.results import Alert, FunctionResult, Scan
from poem.tasks.scan.weaknesses import Weakness
from poem.version import __version__

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"low": "note", "medium": "warning", "high": "error", "critical": "error"}
_SECURITY_SEVERITIES = {"low": "3.0", "medium": "5.5", "high": "8.0", "critical": "9.5"}  # within GitHub's bands


def sarif(scan: Scan, *, every: bool = False, lists_gaps: bool = False) -> dict[str, Any]:
    """Known findings stay, since a code host would take one that is left out for fixed."""
    listed = [(function, alert) for function, alert in scan.alerts if every or alert.flagged]
    rules = sorted({alert.weakness for _, alert in listed})
    hashes = lru_cache(maxsize=64)(_line_hashes)
    results = [
        _result(function, alert, scan, hashes(function.target.path)) | {"ruleIndex": rules.index(alert.weakness)}
        for function, alert in listed
    ]
    results += [_passed(function, scan.sources) for function in scan.functions if every and not function.alerts]
    run = {
        "tool": {"driver": {"name": "poem", "version": __version__, "rules": list(map(_rule, rules))}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": _notes(scan, lists_gaps)}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _notes(scan: Scan, lists_gaps: bool) -> list[dict[str, Any]]:
    notes = [("error", f"Not scanned: {failure}") for failure in scan.failures]
    if lists_gaps:
        notes += [("warning", f"Analysed only in part: {gap_note(gap, scan.sources)}") for gap in scan.gaps]
    elif scan.gaps:
        notes.append(("warning", gap_count(scan.gaps)))
    if scan.skipped_tests:
        notes.append(("note", skipped_note(scan)))
    if scan.unread:
        notes.append(("note", unread_note(scan.unread)))
    return [{"level": level, "message": _message(text)} for level, text in notes]


def _rule(weakness: Weakness) -> dict[str, Any]:
    silencing = f"If the code is safe, put the comment `poem: ignore {weakness.name}` in the function."
    return {
        "id": weakness.name,
        "name": "".join(word[0].upper() + word[1:] for word in re.findall(r"\w+", weakness.title)),
        "shortDescription": {"text": weakness.title},
        "fullDescription": {"text": weakness.why},
        "help": {
            "text": f"{weakness.why}\n\nFix: {weakness.fix}\n\n{silencing}",
            "markdown": f"{weakness.why}\n\n**Fix:** {weakness.fix}\n\n{silencing}",
        },
        "helpUri": f"https://cwe.mitre.org/data/definitions/{weakness.number}.html",
        "defaultConfiguration": {"level": _LEVELS[weakness.severity]},
        "properties": {
            "tags": ["security", f"external/cwe/{weakness.name.lower()}"],
            "security-severity": _SECURITY_SEVERITIES[weakness.severity],
        },
    }


def _result(function: FunctionResult, alert: Alert, scan: Scan, hashes: LineHashes) -> dict[str, Any]:
    finding = alert.finding
    steps = [_location(step, scan.sources) | {"message": _message(step.note)} for step in finding.trace]
    result = {
        "ruleId": alert.weakness.name,
        "kind": "fail" if alert.flagged else "informational",
        "level": _LEVELS[alert.weakness.severity] if alert.flagged else "none",
        "rank": round(100 * finding.score, 2),
        "message": _message(finding.message),
        "locations": [_location(alert.sink._replace(function=function.name), scan.sources)],
        "relatedLocations": [step | {"id": number} for number, step in enumerate(steps[-2::-1], 1)],
        "codeFlows": [{"threadFlows": [{"locations": [{"location": step} for step in steps]}]}],
        "partialFingerprints": {
            "primaryLocationLineHash": hashes.of(alert.sink.line),
            FINGERPRINT_KEY: alert.fingerprint,
            FUNCTION_KEY: function.fingerprint,
        },
    }
    return result | ({"baselineState": "unchanged" if alert.known else "new"} if scan.has_baseline else {})


def _passed(function: FunctionResult, sources: Sources) -> dict[str, Any]:
    return {
        "kind": "pass",
        "level": "none",
        "message": _message(f"{function.name}: nothing found"),
        "locations": [_location(Step(str(function.target.path), function.line, function.name, ""), sources)],
        "partialFingerprints": {FUNCTION_KEY: function.fingerprint},
    }


def _location(step: Step, sources: Sources) -> dict[str, Any]:
    name, excerpt, region = sources.name(step.path), sources.excerpt(step), {"startLine": max(step.line, 1)}
    if excerpt.marked:
        region |= {"startColumn": excerpt.column, "endColumn": excerpt.column + len(excerpt.marked)}
    is_outside = Path(name).is_absolute()
    file = {"uri": Path(name).as_uri()} if is_outside else {"uri": quote(os.fsencode(name)), "uriBaseId": "%SRCROOT%"}
    logical = {"logicalLocations": [{"name": printable(step.function), "kind": "function"}]} if step.function else {}
    return {"physicalLocation": {"artifactLocation": file, "region": region}} | logical


def _line_hashes(path: Path) -> LineHashes:
    with suppress(OSError, PoemError):
        return LineHashes(Job("c", str(path)).read())
    return LineHashes(b"")


def _message(text: str) -> dict[str, str]:
    """Brackets would make a link, and braces a placeholder."""
    return {"text": re.sub(r"[\[\]\\]", r"\\\g<0>", printable(text)).replace("{", "{{").replace("}", "}}")}
