"""Which flaws are flagged, which are silenced, and which of them the user asked to see."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from poem.tasks.scan.baseline import Baseline
from poem.tasks.scan.files.sources import Sources
from poem.tasks.scan.files.targets import Target
from poem.tasks.scan.findings import Finding, Step
from poem.tasks.scan.results import Alert, FunctionResult
from poem.tasks.scan.triage.fingerprints import finding_fingerprint
from poem.tasks.scan.triage.flaws import Flaw, strength
from poem.tasks.scan.triage.known import mark_known
from poem.tasks.scan.triage.scanned_file import ScannedFile
from poem.tasks.scan.weaknesses import SEVERITIES, weakness


class Wanted(NamedTuple):
    files: Collection[Target]  # a finding must pass through one of these, in code that has changed
    severity: str = SEVERITIES[0]
    weaknesses: Collection[int] = ()  # empty for all


def judge(
    flaws: Iterable[Flaw], files: Mapping[Target, ScannedFile], sources: Sources, baseline: Baseline, wanted: Wanted
) -> list[FunctionResult]:
    """Findings that are not wanted meet the baseline too, so that no other takes the entry of one of them."""
    seen = Counter[str]()
    placed: list[tuple[FunctionResult, Alert, Flaw]] = []
    for flaw in sorted((flaw for flaw in flaws if flaw.target in files), key=_order):
        function, alert = _alert(flaw, files[flaw.target], sources)
        seen[alert.fingerprint] += 1
        alert.fingerprint += f"-{seen[alert.fingerprint]}" * (seen[alert.fingerprint] > 1)
        function.alerts.append(alert)
        placed.append((function, alert, flaw))
    functions = [function for file in files.values() for function in file.functions]
    mark_known(functions, baseline, files.keys())
    for file in files.values() if baseline.functions else ():
        for alert in (alert for function in file.known_functions(baseline.functions) for alert in function.alerts):
            alert.known = True

    def is_touched(step: Step) -> bool:
        target = sources.target(step.path)
        return target is not None and target in wanted.files and target in files and files[target].has_changed_at(step)

    for function in functions:
        function.alerts = []
    for function, alert, flaw in placed:
        chosen = (one for one in flaw.findings if _passes(one, wanted) and any(map(is_touched, one.trace)))
        if finding := next(chosen, None):
            alert.finding, alert.flagged = finding, alert.flagged and finding.score >= flaw.threshold
            function.alerts.append(alert)
    for function in functions:
        function.alerts.sort(key=lambda alert: (alert.is_new, alert.flagged, strength(alert.finding)), reverse=True)
    scanned = {id(one) for target in wanted.files if target in files for one in files[target].listed()}
    shown = [function for function in functions if function.alerts or id(function) in scanned]
    return sorted(shown, key=lambda function: (-function.score, function.target.name, function.line))


def _order(flaw: Flaw) -> tuple[bool, str, int]:
    """Those that are alike are counted in this order, so that listing the weak ones changes no other's fingerprint."""
    return flaw.findings[0].score < flaw.threshold, flaw.target.name, flaw.findings[0].trace[-1].line


def _alert(flaw: Flaw, file: ScannedFile, sources: Sources) -> tuple[FunctionResult, Alert]:
    finding = flaw.findings[0]
    sink = finding.trace[-1]
    function = file.function_of(sink)
    suppressed = any(
        not comment.weaknesses or weakness(one.cwe).is_among(comment.weaknesses)
        for comment in file.suppressions_at(sink)
        for one in flaw.findings
    )
    fingerprint = finding_fingerprint(finding, function.name, sources.line(sink))
    flagged = finding.score >= flaw.threshold and not suppressed
    return function, Alert(finding, fingerprint, flagged, suppressed, flaw.ranked_low and not suppressed)


def _passes(finding: Finding, wanted: Wanted) -> bool:
    kind = weakness(finding.cwe)
    return kind.rank >= SEVERITIES.index(wanted.severity) and (
        not wanted.weaknesses or kind.is_among(wanted.weaknesses)
    )
