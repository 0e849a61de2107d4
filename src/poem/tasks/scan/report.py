"""A scan's results as text for a terminal."""

from collections.abc import Iterator, Sequence

from poem.frontend.discovery import unread_note
from poem.report.tables import quoted
from poem.support.terminal import printable
from poem.tasks.scan.scan import Finding, Scan
from poem.tasks.scan.weaknesses import TITLES


def finding_lines(findings: Sequence[Finding]) -> Iterator[str]:
    for finding in findings:
        place = f"{finding.target.path}:{finding.line}: {finding.function}"
        if not finding.flagged:
            yield printable(
                f"{place}: score {finding.score:.3f}, {'suppressed' if finding.suppressed else 'not flagged'}"
            )
            continue
        notes = ", in the baseline" * finding.known + ", experimental" * (finding.target.language == "swift")
        yield printable(f"{place}: likely {finding.cwe} ({TITLES[finding.cwe]}), score {finding.score:.3f}{notes}")
        for line, text in zip(finding.evidence, finding.quoted, strict=True):
            yield quoted(line, text)
        yield ""


def summary(scan: Scan) -> str:
    counts = {
        "in the baseline": sum(finding.flagged and finding.known for finding in scan.findings),
        "suppressed": sum(finding.suppressed for finding in scan.findings),
        "excluded": len(scan.excluded),
        "NOT scanned": len(scan.failures),
    }
    new = sum(finding.is_new for finding in scan.findings)
    scanned = f"{_counted(len(scan.findings), 'function')} of {_counted(len(scan.files), 'file')}"
    others = [f"{count:,} {name}" for name, count in counts.items() if count]
    if scan.unread:
        others.append(unread_note(scan.unread))
    return "; ".join((f"{_counted(new, 'finding')} in {scanned}", *others))


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
