"""A scan's results as text for a terminal, and as SARIF 2.1.0, which code hosts and editors show beside the source."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from poem.frontend.discovery import unread_note
from poem.report.tables import quoted
from poem.support.terminal import printable
from poem.tasks.scan.baseline import FINGERPRINT_KEY
from poem.tasks.scan.scan import Finding, Scan
from poem.tasks.scan.weaknesses import TITLES
from poem.version import __version__

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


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


def sarif(findings: Sequence[Finding], scan: Scan, with_baseline: bool) -> dict[str, Any]:
    rules = sorted({finding.cwe for finding in findings})
    notifications = [{"level": "error", "message": _message(f"Not scanned: {failure}")} for failure in scan.failures]
    if scan.unread:
        notifications.append({"level": "note", "message": _message(unread_note(scan.unread))})
    run = {
        "tool": {"driver": {"name": "poem", "version": __version__, "rules": list(map(_rule, rules))}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(finding, rules.index(finding.cwe), with_baseline) for finding in findings],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(cwe: str) -> dict[str, Any]:
    return {
        "id": cwe,
        "shortDescription": {"text": TITLES[cwe]},
        "fullDescription": {"text": f"A learned model finds this function like others with {cwe}. It is no proof."},
        "help": {"text": "Check the cited lines. If they are safe, put the comment `poem: ignore` in the function."},
        "helpUri": f"https://cwe.mitre.org/data/definitions/{cwe.removeprefix('CWE-')}.html",
        "properties": {"tags": ["security", f"external/cwe/{cwe.lower()}"]},
    }


def _result(finding: Finding, rule: int, with_baseline: bool) -> dict[str, Any]:
    verdict = f"likely {TITLES[finding.cwe]}" if finding.flagged else "not flagged"
    main, *related = (_location(finding, line) for line in finding.evidence)
    result = {
        "ruleId": finding.cwe,
        "ruleIndex": rule,
        "kind": "fail" if finding.flagged else "informational",
        "level": "warning" if finding.flagged else "none",
        "rank": round(100 * finding.score, 2),
        "message": _message(f"{finding.function}: {verdict}, score {finding.score:.3f}"),
        "locations": [main | {"logicalLocations": [{"name": printable(finding.function), "kind": "function"}]}],
        "relatedLocations": [location | {"id": number} for number, location in enumerate(related, 1)],
        "partialFingerprints": {FINGERPRINT_KEY: finding.fingerprint},
    }
    return result | ({"baselineState": "unchanged" if finding.known else "new"} if with_baseline else {})


def _location(finding: Finding, line: int) -> dict[str, Any]:
    file = {"uri": quote(os.fsencode(finding.target.name)), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": file, "region": {"startLine": line}}}


def _message(text: str) -> dict[str, str]:
    """Brackets would make a link, and braces a placeholder."""
    return {"text": re.sub(r"[\[\]\\]", r"\\\g<0>", printable(text)).replace("{", "{{").replace("}", "}}")}
