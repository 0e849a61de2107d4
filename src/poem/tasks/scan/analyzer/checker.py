"""The analyzer as one of a scan's checkers."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from poem.frontend.pool import core_count
from poem.support.errors import PoemError
from poem.support.progress import progress
from poem.tasks.scan.analyzer.project import LANGUAGES, Project
from poem.tasks.scan.analyzer.reports import Reporter, gaps_in
from poem.tasks.scan.analyzer.scoring import UNLIKELY
from poem.tasks.scan.engine.checker import Checker, WholeProgram
from poem.tasks.scan.findings import Finding, Gap, Step

_MANY_USERS = 5


def _judge(_: Mapping[str, Any], whole: WholeProgram) -> list[Finding]:
    project = Project(whole)
    # The longest first, so that no core is left alone with one at the end.
    hosts = sorted((file for file in project.files if file.functions), key=lambda file: -len(file.source.text))
    findings: list[tuple[Finding, Step | None]] = []
    threads = ThreadPoolExecutor(whole.workers or core_count())
    try:
        with progress("following paths", len(hosts)) as advance:
            for unit, outcome in threads.map(project.analysed, hosts):
                advance("")
                path, failure = unit.host.path, f"Clang's analyzer left it out: {outcome.failure}"
                if not outcome.failure:
                    findings += Reporter(unit, outcome, project).findings()
                    whole.gaps.extend(gaps_in(unit, outcome))
                elif unit.host.job.language == "cpp":
                    whole.on_error(PoemError(f"{path}: {failure}"))
                else:
                    whole.gaps.extend(Gap(path, function.name, failure) for function in unit.host.functions)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    return _surest(list(_without_conventions(findings)))


def _without_conventions(found: Sequence[tuple[Finding, Step | None]]) -> Iterator[Finding]:
    """If many functions use one callee's null unchecked, their authors know that it does not come back."""
    users = Counter(origin for origin, _ in {(origin, one.trace[-1].function) for one, origin in found if origin})
    for finding, origin in found:
        is_convention = origin and users[origin] >= _MANY_USERS
        yield finding._replace(score=min(finding.score, UNLIKELY)) if is_convention else finding


def _surest(findings: Sequence[Finding]) -> list[Finding]:
    """A warning and the analyzer may see one flaw, and several files may lead to it."""
    best: dict[tuple[str, int, int, str], Finding] = {}
    for finding in sorted(findings, key=lambda finding: (-finding.score, len(finding.trace), finding)):
        sink = finding.trace[-1]
        family = 787 if 121 <= finding.cwe <= 127 else finding.cwe
        best.setdefault((sink.path, sink.line, family, finding.subject if family in (401, 775) else ""), finding)
    return list(best.values())


CLANG_ANALYZER = Checker("Clang's analyzer", LANGUAGES, lambda _: None, _judge)
