"""The checkers that every scan runs."""

from collections.abc import Sequence

from poem.tasks.scan.analyzer.checker import CLANG_ANALYZER
from poem.tasks.scan.checks.checker import PATHS, PATTERNS
from poem.tasks.scan.engine.checker import Checker
from poem.tasks.scan.flow.checker import VALUE_FLOW

CHECKERS: Sequence[Checker] = [
    CLANG_ANALYZER,
    PATHS,
    PATTERNS,
    VALUE_FLOW,
]
