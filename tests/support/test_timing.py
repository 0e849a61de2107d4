from itertools import cycle
from random import Random

from poem.support.timing import Timing, time_in_turn


def test_the_interval_holds_the_true_median_19_times_in_20():
    random = Random(0)
    for count in (6, 9, 30):
        timings = [Timing.of([random.lognormvariate(0, 1) for _ in range(count)]) for _ in range(1000)]
        assert 0.935 < sum(one.low <= 1 <= one.high for one in timings) / 1000 < 0.985


def rounds_for(times):
    calls, source = [], cycle(times)
    variants = [lambda: calls.append("steady") or 5.0, lambda: calls.append("other") or next(source)]
    timings = time_in_turn(variants, 40)
    assert all(set(calls[start : start + 2]) == {"steady", "other"} for start in range(0, len(calls), 2))
    return len(calls) // 2, timings


def test_variants_take_turns_until_every_bound_is_small():
    rounds, (steady, other) = rounds_for([100, 101, 102])
    assert (rounds, steady.median, other.median) == (9, 5, 101)
    rounds, (_, other) = rounds_for([100, 200])
    assert rounds == 40 and other.bound > 0.05


def test_a_rare_spike_does_not_move_the_median():
    assert rounds_for([100] * 8 + [9000])[1][1].median == 100
