"""How long `poem.vectorize` takes on a small file in a warm process, compiler calls included.

python benchmarks/vectorize_latency.py
"""

import timeit
from pathlib import Path
from statistics import median

import poem

EXAMPLE = Path(__file__).parents[1] / "examples" / "brighten.c"

for options in ({}, {"trip_count": 16}, {"trip_count": 16, "only": f"{EXAMPLE}:5"}):
    times = timeit.repeat(lambda options=options: poem.vectorize(EXAMPLE, **options), number=1, repeat=31)
    print(f"{1000 * median(times[1:]):.0f} ms with {list(options) or 'no options'}")
