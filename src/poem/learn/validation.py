"""Holding some training rows out for validation."""

from collections import Counter

import numpy as np

from poem.learn.samples import Samples

VALIDATION = ("val", "valid", "validation", "dev")  # in a split column
_FEWEST_HELD_OUT = 2


def marked_for_validation(samples: Samples) -> set[int]:
    return {index for index, row in enumerate(samples.rows) if (row.split or "").casefold() in VALIDATION}


def hold_out(samples: Samples, share: float, seed: int) -> tuple[list[int], list[int]]:
    """Training and validation rows: the user's own, or whole units with about `share` of each class."""
    held = marked_for_validation(samples)
    if not held:
        labels, members = samples.labels, dict[str, list[int]]()
        for index, unit in enumerate(samples.units()):
            members.setdefault(unit, []).append(index)
        totals, taken, units = Counter(labels), Counter[str](), list(members.values())
        for position in np.random.default_rng(seed).permutation(len(units)):
            counts = Counter(labels[index] for index in units[position])
            # A unit is taken if that brings its classes nearer their share, and leaves training some of each.
            nearer = sum(taken[c] + n / 2 - share * totals[c] for c, n in counts.items()) < 0
            if nearer and all(taken[c] + n <= totals[c] / 2 for c, n in counts.items()):
                taken += counts
                held.update(units[position])
        if len(held) < _FEWEST_HELD_OUT:  # the units are too large for the share, so take the smallest
            spare = (
                unit for unit in units if all(n <= totals[c] / 2 for c, n in Counter(labels[i] for i in unit).items())
            )
            held = set(min((unit for unit in spare if len(unit) >= _FEWEST_HELD_OUT), key=len, default=()))
        if not held and share * len(samples) >= _FEWEST_HELD_OUT:  # the classes are too small, so some give a row each
            order = np.random.default_rng(seed).permutation(len(units))
            rows = {labels[units[n][0]]: units[n][0] for n in order if len(units[n]) == 1 < totals[labels[units[n][0]]]}
            held = set(list(rows.values())[: int(share * len(samples))])
    return [index for index in range(len(samples)) if index not in held], sorted(held)
