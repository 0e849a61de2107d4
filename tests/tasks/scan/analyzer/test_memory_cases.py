from pathlib import Path

from helpers.expectations import failures_in


def test_memory_errors_are_told_from_their_fixes():
    assert failures_in(Path(__file__).parents[1] / "cases" / "memory") == {}
