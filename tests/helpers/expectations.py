"""Checking a scan of source files against what their functions' names expect.

A name ends in `Bad` and the weakness, as in `copyBad120` or `copy_Bad120`, or in `Ok`. A known miss starts with `FN_`,
and a known false alarm with `FP_`. A finding counts for each such function on its trace.
"""

import re
from pathlib import Path

from poem.frontend.discovery import language_of
from poem.frontend.job import Job
from poem.tasks.scan.engine.run import analyse
from poem.tasks.scan.findings import DEFAULT_THRESHOLD

_NAME = re.compile(r"\b(\w+?(?:Bad(\d+)|Ok))\s*\(")


def expected_in(folder):
    """For each name, the weaknesses that must be reported."""
    found = [match for file in _files(folder) for match in _NAME.finditer(file.read_text())]
    return {match[1]: {int(match[2])} if match[2] and not match[1].startswith("FN_") else set() for match in found}


def failures_in(folder, weaknesses=None):
    """What the scan gets wrong, by name. Only these weaknesses are looked at, if any are given."""
    errors = []
    findings = analyse([Job(language_of(file), str(file)) for file in _files(folder)], on_error=errors.append).findings
    assert not errors
    expected = expected_in(folder)
    assert expected
    reported = {name: set() for name in expected}
    for finding in findings:
        if finding.score >= DEFAULT_THRESHOLD and (weaknesses is None or finding.cwe in weaknesses):
            names = {step.function.rpartition("::")[2] for step in finding.trace} & expected.keys()
            for name in names or [finding.trace[-1].function]:
                reported.setdefault(name, set()).add(finding.cwe)
    return {
        name: sorted(found)
        for name, found in reported.items()
        if (not found if name.startswith("FP_") else found != expected.get(name))
    }


def _files(folder):
    return sorted(file for file in Path(folder).rglob("*") if language_of(file))
