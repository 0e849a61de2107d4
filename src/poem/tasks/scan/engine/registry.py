"""The checkers of a scan."""

from collections.abc import Collection, Sequence

from poem.tasks.scan.analyzer.checker import CLANG_ANALYZER
from poem.tasks.scan.bounds.checker import BOUNDS
from poem.tasks.scan.checks.checker import PATHS, PATTERNS
from poem.tasks.scan.engine.checker import Checker
from poem.tasks.scan.flow.checker import VALUE_FLOW

CHECKERS: Sequence[Checker] = [
    CLANG_ANALYZER,
    PATHS,
    PATTERNS,
    VALUE_FLOW,
    BOUNDS,
]


def checkers_for(languages: Collection[str], least_score: float) -> list[Checker]:
    able = (checker for checker in CHECKERS if checker.highest_score >= least_score)
    return [checker for checker in able if any(language in languages for language in checker.languages)]
