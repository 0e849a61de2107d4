"""A small file that unpacks to a great size is refused, by a process that has too little memory to hold it."""

import gzip
import json
import subprocess
import sys
import zlib

import pyarrow as pa
import pyarrow.parquet
import pytest

from poem.experiment.tables.table import read_table
from poem.graph.store import MAGIC

MIB = 1 << 20
READER = """
import json, resource, sys
from pathlib import Path
import pyarrow.compute, pyarrow.parquet
from poem import PoemError, load_graphs
from poem.experiment.tables.table import read_table
from poem.tasks.vectorize.measure.loop_file import read_measurements

resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
readers = {"times.gz": read_measurements, "zeros.graphs": lambda path: list(load_graphs(path))}
for path in Path(sys.argv[1]).iterdir():
    try:
        readers.get(path.name, lambda path: read_table(path, ["code"]))(path)
    except (PoemError, MemoryError) as error:
        print(json.dumps([path.name, str(error)]))
"""


def packed(head, unit, mebibytes):
    return gzip.compress(head) + gzip.compress(unit * (MIB // len(unit))) * mebibytes


def stored_zeros():
    packer = zlib.compressobj()
    first, next_part = (packer.compress(bytes(MIB)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    record = first + next_part * 2000
    return MAGIC + b"\1\0" + len(record).to_bytes(4, "little") + record + bytes(4)


def repeated(value, count, kind=None):
    return pa.DictionaryArray.from_arrays(pa.repeat(0, count), pa.array([value], kind))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_what_unpacks_past_the_limit_is_refused(tmp_path):
    files = {
        "cell.csv.gz": packed(b"code\n", b"a", 2500),
        "rows.csv.gz": packed(b"code\n", b"a\n", 100),
        "commas.csv.gz": packed(b"code\n", b",", 250),
        "columns.csv": b"code" + b",a" * 30_000 + b"\n",
        "lists.json.gz": packed(b"[", b"[],", 200),
        "keys.jsonl": json.dumps(dict.fromkeys(range(30_000))).encode(),
        "times.gz": packed(b"", b" ", 2500),
        "zeros.graphs": stored_zeros(),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    tables = {
        "text": {"code": repeated("a" * MIB, 5000)},
        "rows": {"code": pa.nulls(4_000_000)},
        "cells": {str(number): pa.nulls(400_000) for number in range(50)},
        "nested": {"code": pa.ListArray.from_arrays([0, 5000], repeated("a" * MIB, 5000))},
    }
    for name, columns in tables.items():
        pyarrow.parquet.write_table(pa.table(columns), tmp_path / f"{name}.parquet", store_schema=False)
    prefixes = pa.table({"code": pa.chunked_array([["a" * MIB] * 10] * 40)})
    options = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY", "data_page_size": 8 * MIB}
    pyarrow.parquet.write_table(prefixes, tmp_path / "prefixes.parquet", **options)

    lines = subprocess.check_output([sys.executable, "-c", READER, tmp_path], text=True).splitlines()
    causes = dict(map(json.loads, lines))
    assert "damaged" in causes.pop("zeros.graphs")
    assert {name for name, cause in causes.items() if "over the limit" in cause} == {
        path.name for path in tmp_path.iterdir() if path.suffix != ".graphs"
    }


def test_a_table_that_packs_well_is_read(tmp_path):
    (tmp_path / "t.csv.gz").write_bytes(packed(b"code\n", b"int a;" * 100 + b"\n", 20))
    assert len(read_table(tmp_path / "t.csv.gz", ["code"]).rows) == 20 * (MIB // 601)
