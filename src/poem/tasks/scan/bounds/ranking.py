"""How likely a candidate is a flaw. On real fixes, neither trees nor the network rank them better than this rule."""

import math

from poem.tasks.scan.bounds.candidates import Features

_NEAR_MISS = 8  # bytes; a check that is this close was meant to cover the access
_LOWEST, _STEP = 0.2, 0.15
HIGHEST = _LOWEST + 2 * _STEP


def score(features: Features) -> float:
    """Where many accesses to one buffer are unproved, it is more likely the limit that was misread."""
    merit = (0 < features.shortfall <= _NEAR_MISS) + features.is_checked - math.log(features.regions) / 2
    return round(max(_LOWEST + _STEP * merit, 0), 3)
