"""One flaw for all the findings that report it, placed in the scanned code and ranked low in tests."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from poem.tasks.scan.files.sources import Sources
from poem.tasks.scan.files.targets import Target
from poem.tasks.scan.findings import DEFAULT_THRESHOLD, Finding, Step
from poem.tasks.scan.weaknesses import weakness

IN_TEST_CODE = 0.4  # a factor that leaves every score under the threshold of an audit
_BESIDE_A_WORSE_FLAW = 0.6
_LEAKS, _NULL = 772, 476
_MOST_AT_A_PLACE = 20  # flaws that a finding is compared with


class Flaw(NamedTuple):
    target: Target  # the file of its sink
    findings: list[Finding]  # the strongest first
    threshold: float
    ranked_low: bool = False  # it would reach the threshold, were it not in test code


def strength(finding: Finding) -> tuple[float, int, int]:
    """Of two that are as sure and as severe, a longer trace explains more."""
    return finding.score, weakness(finding.cwe).rank, len(finding.trace)


def merged(findings: Iterable[Finding], sources: Sources, threshold: float) -> Iterator[Flaw]:
    by_family: dict[tuple[Target, int], list[tuple[Finding, float]]] = defaultdict(list)
    for finding in _without_lesser_nulls(list(findings)):
        targets = [sources.target(step.path) for step in finding.trace]
        # Where the harm is done in a header that is not scanned, the step that leads there takes its place.
        if inside := [(number, target) for number, target in enumerate(targets, 1) if target]:
            length, target = inside[-1]
            score = finding.score * (IN_TEST_CODE if any(one.is_test for _, one in inside) else 1)
            placed = finding._replace(score=round(score, 4), trace=finding.trace[:length])
            by_family[target, weakness(finding.cwe).family].append((placed, finding.score))
    for (target, _), family in by_family.items():
        for group in _by_place(family, sources.source(str(target.path)).text):
            ranked = sorted((finding for finding, _ in group), key=strength, reverse=True)
            yield Flaw(target, ranked, threshold, ranked[0].score < threshold <= max(score for _, score in group))


def _without_lesser_nulls(findings: list[Finding]) -> Iterator[Finding]:
    """Input that goes straight into a buffer or a command needs a check anyway, so its being null ranks lower."""
    severe = defaultdict(list)
    for finding in findings:
        source, sink = finding.trace[0], finding.trace[-1]
        is_worse = finding.score >= DEFAULT_THRESHOLD and weakness(finding.cwe).rank > weakness(_NULL).rank
        if is_worse and source != sink and source.path == sink.path and _contains(sink, source):
            severe[source[:2]].append(source)
    for finding in findings:
        sink = finding.trace[-1]
        is_lesser = finding.cwe == _NULL and any(_contains(sink, source) for source in severe[sink[:2]])
        yield finding._replace(score=min(finding.score, _BESIDE_A_WORSE_FLAW)) if is_lesser else finding


def _by_place(family: list[tuple[Finding, float]], text: bytes) -> list[list[tuple[Finding, float]]]:
    groups: list[list[tuple[Finding, float]]] = []
    for pair in sorted(family, key=lambda pair: (pair[0].trace[-1].line, pair[0].trace[-1].start)):
        if group := next((one for one in groups[:-_MOST_AT_A_PLACE:-1] if _is_same(one[0][0], pair[0], text)), None):
            group.append(pair)
        else:
            groups.append([pair])
    return groups


def _is_same(first: Finding, second: Finding, text: bytes) -> bool:
    """One checker may point at a call, and another at its argument, even on the next line."""
    one, other = first.trace[-1], second.trace[-1]
    if one.line != other.line or weakness(first.cwe).family == _LEAKS:  # one return may lose several things
        return first.subject == second.subject and (one.line == other.line or _contains(one, other))
    return not (one.end and text.find(b";", one.end, other.start) >= 0)


def _contains(outer: Step, inner: Step) -> bool:
    return outer.start <= inner.start < inner.end <= outer.end
