import numpy as np
import pytest

from poem.experiment.scores import mean_interval


def test_the_interval_of_independent_rows_reaches_two_standard_errors_either_way():
    values = np.arange(400) % 2.0  # the standard error is 0.5 / 20
    assert mean_interval(values, list(map(str, range(400)))) == pytest.approx([0.451, 0.549], abs=0.006)
