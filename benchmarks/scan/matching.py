"""What the scanner's benchmarks share: running a scan, and deciding whether a finding is of the expected weakness."""

import json
import warnings
from pathlib import Path

import poem
from poem.tasks.scan.weaknesses import weakness

# Test suites and people name one flaw by its cause, its place or its effect. These count as each other.
_ALIKE = [
    {119, 120, 121, 122, 124, 125, 126, 127, 129, 131, 170, 193, 194, 195, 242, 787, 805},
    {190, 191, 680, 789, 770, 400, 131, 195},
    {22, 23, 36, 73},
    {79, 80, 81, 83},
    {94, 95, 470, 917, 1336},
    {259, 321, 798},
    {326, 327, 328, 780, 916},
    {329, 330, 335, 336, 337, 338, 1204},
    {401, 404, 772, 773, 775},
    {476, 690},
    {252, 253, 273, 690},
    {457, 665, 824, 908},
    {590, 761, 762, 763},
    {367, 377, 378, 379},
    {614, 1004},
]


def is_alike(found, expected):
    if weakness(found).is_among([expected]) or weakness(expected).is_among([found]):
        return True
    return any({found, expected} <= group for group in _ALIKE)


def findings(paths, **options):
    """Those of a default scan, each with its weakness as a number."""
    with warnings.catch_warnings(action="ignore"):
        functions = poem.scan(paths, **options)
    return [one | {"cwe": int(one["cwe"].removeprefix("CWE-"))} for line in functions for one in line["findings"]]


def save(result, out):
    if out:
        Path(out).write_text(json.dumps(result, indent=1) + "\n")
