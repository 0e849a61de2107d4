"""A method's vectors of code on a plane, by t-SNE."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from sklearn.manifold import TSNE
from sklearn.preprocessing import scale

from poem.learn.samples import Floats, Samples
from poem.report.charts import Point

_FEWEST_POINTS, _MOST_POINTS = 10, 1000


def map_of(embed: Callable[[Samples], Floats], samples: Samples, train: Sequence[int], seed: int) -> list[Point]:
    """A point for each distinct graph."""
    members: dict[str, list[int]] = {}
    for index in np.random.default_rng(seed).permutation(len(samples)).tolist():
        members.setdefault(samples.rows[index].key, []).append(index)
    shown, seen = list(members.items())[:_MOST_POINTS], {samples.rows[index].key for index in train}
    if len(shown) < _FEWEST_POINTS or samples.is_regression:
        return []
    vectors = embed(samples.subset(rows[0] for _, rows in shown))
    if not np.ptp(vectors, 0).any():
        return []
    places = TSNE(perplexity=min(30, len(shown) / 4), max_iter=500, random_state=seed).fit_transform(scale(vectors))
    return [
        Point(x, y, Counter(samples.subset(rows).labels).most_common(1)[0][0], key not in seen)
        for (key, rows), (x, y) in zip(shown, places.tolist(), strict=True)
    ]
