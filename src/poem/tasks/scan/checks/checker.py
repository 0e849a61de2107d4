"""The checks as a scan's checkers."""

from collections.abc import Iterable, Mapping, Sequence

from poem.program.statements import Location
from poem.tasks.scan.checks.calls import Functions
from poem.tasks.scan.checks.divisions import zero_divisors
from poem.tasks.scan.checks.escapers import incomplete_escapers
from poem.tasks.scan.checks.habits import unusual_trust
from poem.tasks.scan.checks.leaks import leaks
from poem.tasks.scan.checks.lookups import failed_lookups
from poem.tasks.scan.checks.nesting import unbounded_nesting
from poem.tasks.scan.checks.nulls import null_uses
from poem.tasks.scan.checks.numbering import value_graph
from poem.tasks.scan.checks.races import file_races
from poem.tasks.scan.checks.recursion import endless_recursion
from poem.tasks.scan.checks.releases import released_values
from poem.tasks.scan.checks.results import unchecked_results
from poem.tasks.scan.checks.secrets import written_secrets
from poem.tasks.scan.checks.temporary_files import temporary_files
from poem.tasks.scan.checks.terminators import missing_terminators
from poem.tasks.scan.checks.trust import blind_trust
from poem.tasks.scan.checks.values import Block, CallSite, Event, ValueGraph
from poem.tasks.scan.engine.checker import Checker, Subject, WholeProgram
from poem.tasks.scan.findings import Finding

_LANGUAGES = ("c", "java", "swift")
_PATH_CHECKS = (
    *(released_values, null_uses, failed_lookups, zero_divisors, leaks, missing_terminators),
    *(file_races, temporary_files, unbounded_nesting, unusual_trust),
)
_PATTERN_CHECKS = (unchecked_results, endless_recursion, blind_trust, written_secrets, incomplete_escapers)


def _judge_paths(graphs: Mapping[str, ValueGraph], whole: WholeProgram) -> Iterable[Finding]:
    functions = Functions(graphs, whole.program.call_graph)
    return _surest(finding for check in _PATH_CHECKS for finding in check(functions))


def _match_patterns(subject: Subject) -> list[Finding] | None:
    return [finding for check in _PATTERN_CHECKS for finding in check(subject)] or None


def _judge_patterns(found: Mapping[str, Sequence[Finding]], _: WholeProgram) -> Iterable[Finding]:
    return _surest(finding for findings in found.values() for finding in findings)


def _surest(findings: Iterable[Finding]) -> Iterable[Finding]:
    """Several origins may lead to one use, and a `finally` or a `defer` is lowered more than once."""
    best: dict[object, Finding] = {}
    for finding in sorted(findings, key=lambda finding: (-finding.score, len(finding.trace), finding)):
        first, last = finding.trace[0], finding.trace[-1]
        best.setdefault((finding.cwe, first.path, first.function, last.path, last.line, finding.subject), finding)
    return best.values()


PATHS = Checker("paths", _LANGUAGES, value_graph, _judge_paths, (ValueGraph, Block, Event, CallSite, Location))
PATTERNS = Checker("patterns", _LANGUAGES, _match_patterns, _judge_patterns)
