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
    shown = samples.rows_by_graph(np.random.default_rng(seed).permutation(len(samples)).tolist())[:_MOST_POINTS]
    if len(shown) < _FEWEST_POINTS or samples.is_regression:
        return []
    vectors = embed(samples.subset(rows[0] for rows in shown))
    if not np.ptp(vectors, 0).any():
        return []
    places = TSNE(perplexity=min(30, len(shown) / 4), max_iter=500, random_state=seed).fit_transform(scale(vectors))
    seen = samples.subset(train).graphs()
    return [
        Point(x, y, Counter(samples.subset(rows).labels).most_common(1)[0][0], samples.rows[rows[0]].key not in seen)
        for rows, (x, y) in zip(shown, places.tolist(), strict=True)
    ]
