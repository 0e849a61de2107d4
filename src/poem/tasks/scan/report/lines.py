"""One JSON object for each function."""

from typing import NotRequired, TypedDict

from poem.tasks.scan.files.sources import Sources
from poem.tasks.scan.results import Alert, FunctionResult, Scan

_MOST_EVIDENCE = 3


class TraceStep(TypedDict):
    path: str
    line: int
    function: str
    note: str


class FindingResult(TypedDict):
    cwe: str
    line: int
    severity: str
    score: float
    message: str
    fingerprint: str
    trace: list[TraceStep]


class ScanResult(TypedDict):
    path: str
    language: str
    function: str
    line: int
    score: float
    flagged: bool
    cwe: str
    evidence: list[int]
    fingerprint: str
    suppressed: bool
    known: bool
    findings: list[FindingResult]
    candidates: NotRequired[list[FindingResult]]


def json_lines(scan: Scan, every: bool) -> list[ScanResult]:
    return [_line(function, scan.sources, every) for function in scan.functions if every or function.is_new]


def _line(function: FunctionResult, sources: Sources, every: bool) -> ScanResult:
    strongest = function.alerts[0] if function.alerts else None
    line = ScanResult(
        path=function.target.name,
        language=function.target.language,
        function=function.name,
        line=function.line,
        score=function.score,
        flagged=bool(strongest and strongest.flagged),
        cwe=strongest.weakness.name if strongest else "",
        evidence=_evidence(strongest) if strongest else [function.line],
        fingerprint=function.fingerprint,
        suppressed=strongest.suppressed if strongest else function.suppressed,
        known=bool(strongest and strongest.known),
        findings=[_finding(alert, sources) for alert in function.alerts if (alert.flagged if every else alert.is_new)],
    )
    if every:
        line["candidates"] = [_finding(alert, sources) for alert in function.alerts if not alert.flagged]
    return line


def _evidence(alert: Alert) -> list[int]:
    sink = alert.sink
    own = [step.line for step in alert.finding.trace if (step.path, step.function) == (sink.path, sink.function)]
    return list(dict.fromkeys(reversed(own)))[:_MOST_EVIDENCE]


def _finding(alert: Alert, sources: Sources) -> FindingResult:
    return FindingResult(
        cwe=alert.weakness.name,
        line=alert.sink.line,
        severity=alert.weakness.severity,
        score=alert.finding.score,
        message=alert.finding.message,
        fingerprint=alert.fingerprint,
        trace=[
            TraceStep(path=sources.name(step.path), line=step.line, function=step.function, note=step.note)
            for step in alert.finding.trace
        ],
    )
