from pathlib import Path

import pytest
from helpers.expectations import failures_in

CASES = Path(__file__).parents[1] / "cases" / "swift"


@pytest.mark.parametrize("program", ["server", "app", "tool"])
def test_swift_flaws_are_told_from_their_fixes(program):
    assert failures_in(CASES / program) == {}
