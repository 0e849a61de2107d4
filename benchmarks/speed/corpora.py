"""The programs that are timed, from the folders that `poem data` and `poem import` write."""

import random

from poem.experiment.tables.table import is_table
from poem.support.errors import PoemError, raise_error
from poem.tasks.opencl.studies import devmap
from poem.tasks.scan.data.examples import as_samples, read_functions, with_graphs

FUNCTIONS = {"juliet_c": 8000, "linuxvul": 3000}  # how many of each
FULL_BATCHES = 16_000  # from about here on, batches are as large as for the whole set


def functions(data, name, count):
    tables = [path for path in (data / "vulnerability").glob(f"{name}.*") if is_table(path)]
    if not tables:
        raise PoemError(f"{data / 'vulnerability'} has no table named {name}")
    found = read_functions(tables, "c")
    return random.Random(0).sample(found, min(count, len(found)))


def samples_by_name(data):
    yield "kernels", devmap.load(data / "devmap", "amd", jobs=None)[0]
    for name, count in [("juliet_c", FULL_BATCHES), *FUNCTIONS.items()]:
        yield f"{count:,} of {name}", as_samples(with_graphs(functions(data, name, count), None, raise_error))
