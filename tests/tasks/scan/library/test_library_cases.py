from pathlib import Path

import pytest
from helpers.expectations import failures_in

from poem.tasks.scan.weaknesses import catalogue

CARELESS = {252, 476, 772}  # the cases are too short to check results or to close files
CASES = Path(__file__).parents[1] / "cases"


@pytest.mark.parametrize("program", ["libraries/c", "libraries/java", "swift/server", "swift/app", "swift/tool"])
def test_flaws_in_the_use_of_libraries_are_told_from_their_fixes(program):
    assert failures_in(CASES / program, set(catalogue()) - CARELESS) == {}
