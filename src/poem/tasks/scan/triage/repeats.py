"""An untested result or a weak algorithm is seldom alone in its file, so one finding stands for the others there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from poem.tasks.scan.findings import DEFAULT_THRESHOLD, Finding

_HABITS = (252, 690, 327, 328, 329)
_FEWEST = 5  # in the whole scan; fewer are slips, and no habit
_REPEAT = 0.45


def without_repeats(findings: Iterable[Finding]) -> Iterator[Finding]:
    alike: dict[tuple[int, bool], dict[str, list[Finding]]] = defaultdict(lambda: defaultdict(list))
    for finding in findings:
        if finding.cwe in _HABITS:
            alike[finding.cwe, finding.score >= DEFAULT_THRESHOLD][finding.trace[-1].path].append(finding)
        else:
            yield finding
    for by_file in alike.values():
        is_habit = sum(map(len, by_file.values())) >= _FEWEST
        for own in by_file.values():
            yield from _first_for_all(own) if is_habit and len(own) > 1 else own


def _first_for_all(findings: list[Finding]) -> Iterator[Finding]:
    first, *others = sorted(findings, key=lambda finding: (-finding.score, finding.trace[-1].line))
    yield first._replace(message=f"{first.message}; `--all` shows {len(others)} more like it in this file")
    yield from (other._replace(score=round(other.score * _REPEAT, 3)) for other in others)
