"""Findings as a compiler would show them, and the summary of a scan."""

import textwrap
from collections import Counter
from collections.abc import Iterator

from poem.frontend.discovery import unread_note
from poem.report.tables import quoted
from poem.support.terminal import printable
from poem.tasks.scan.files.sources import Excerpt, Sources
from poem.tasks.scan.findings import Gap, Step
from poem.tasks.scan.results import Alert, FunctionResult, Scan
from poem.tasks.scan.weaknesses import SEVERITIES

_WIDTH, _MOST_BEFORE = 100, 60  # characters of a source line, and of what precedes the mark


def text_lines(scan: Scan, every: bool) -> Iterator[str]:
    for function, alert in scan.shown(every):
        yield from _finding_lines(function, alert, scan.sources)
        yield ""
    for function in scan.functions if every else ():
        if not function.alerts:
            yield printable(f"{function.target.path}:{function.line}: {function.name}: nothing found")


def _finding_lines(function: FunctionResult, alert: Alert, sources: Sources) -> Iterator[str]:
    finding, weakness, excerpt = alert.finding, alert.weakness, sources.excerpt(alert.sink)
    place = f"{function.target.path}:{alert.sink.line}:{excerpt.column}"
    facts = [weakness.name, f"score {finding.score:.2f}", *filter(None, [alert.standing])]
    yield printable(f"{place}: {weakness.severity}: {weakness.title} in {function.name} [{', '.join(facts)}]")
    yield from _paragraph("", finding.message)
    yield from _underlined(alert.sink.line, excerpt)
    for number, step in enumerate(finding.trace if len(finding.trace) > 1 else (), 1):
        within = f", in {step.function}" if step.function else ""
        yield printable(f"  {number}. {sources.shown(step.path)}:{step.line}{within}: {step.note}")
        if number < len(finding.trace) and not _on_one_line(step, finding.trace[number]):
            yield quoted(step.line, "".join(sources.excerpt(step)))
    if alert.flagged:
        yield from _paragraph("Why: ", weakness.why)
        yield from _paragraph("Fix: ", weakness.fix)


def _on_one_line(step: Step, other: Step) -> bool:
    return (step.path, step.line) == (other.path, other.line)


def _paragraph(label: str, text: str) -> list[str]:
    first, rest = f"  {label}", " " * (2 + len(label))
    return textwrap.wrap(
        printable(text), _WIDTH + 10, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )


def _underlined(line: int, excerpt: Excerpt) -> Iterator[str]:
    before, marked, after = (printable(part.replace("\t", " ")) for part in excerpt)
    before = before.lstrip()
    if len(before) > _MOST_BEFORE:
        before = "..." + before[-_MOST_BEFORE:]
    text = before + marked + after
    yield f"{line:>7} | {text[:_WIDTH]}{'...' * (len(text) > _WIDTH)}"
    length = min(len(marked or after), _WIDTH - len(before))
    yield f"{'':>7} | {' ' * len(before)}^{'~' * (length - 1)}"


def gap_note(gap: Gap, sources: Sources) -> str:
    """A reason may start with its line."""
    place = sources.shown(gap.path) + (f": {gap.function}" if gap.function else "")
    has_line = gap.reason.partition(":")[0].isdecimal() and not gap.function
    return f"{place}:{gap.reason}" if has_line else f"{place}: {gap.reason}"


def summary(scan: Scan, *, lists_gaps: bool) -> str:
    alerts = [alert for _, alert in scan.alerts]
    new = Counter(alert.weakness.severity for alert in alerts if alert.is_new)
    kinds = ", ".join(f"{new[severity]:,} {severity}" for severity in reversed(SEVERITIES) if new[severity])
    counts = {
        "in the baseline": sum(alert.flagged and alert.known for alert in alerts),
        "suppressed": sum(alert.suppressed for alert in alerts),
        "in test code or examples": sum(alert.ranked_low for alert in alerts),
        "excluded": len(scan.excluded),
        "NOT scanned": len(scan.failures),
    }
    scanned = f"{_counted(len(scan.functions), 'function')} of {_counted(len(scan.files), 'file')}"
    parts = [f"{_counted(new.total(), 'finding')}{f' ({kinds})' * bool(kinds)} in {scanned}"]
    parts += [f"{count:,} {name}" for name, count in counts.items() if count]
    if scan.gaps:
        parts.append(gap_count(scan.gaps) + " (--gaps lists them)" * (not lists_gaps))
    if scan.skipped_tests:
        parts.append(skipped_note(scan))
    if scan.unread:
        parts.append(unread_note(scan.unread))
    if scan.settings:  # it can hide findings, and a reviewer may not know that the project has one
        parts.append(f"settings from {scan.settings}")
    return "; ".join(parts)


def skipped_note(scan: Scan) -> str:
    return f"{_counted(len(scan.skipped_tests), 'file')} of tests or examples left out (--all scans them)"


def gap_count(gaps: list[Gap]) -> str:
    files = {gap.path for gap in gaps}
    return f"{_counted(len(gaps), 'place')} in {_counted(len(files), 'file')} analysed only in part"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
