import decimal

import pyarrow as pa
import pyarrow.parquet
import pytest

from poem import PoemError
from poem.experiment.tables.table import read_table

TIME, FIRST = pa.timestamp("ns"), "1970-01-01 00:00:00.000000001"
# A type, a value to write, and what is read.
TYPES = [
    *((kind, 1, 1) for kind in (pa.int8(), pa.uint64(), pa.float32(), pa.float64())),
    *((kind, "é", "é") for kind in (pa.string(), pa.large_string(), pa.string_view(), pa.json_())),
    *((kind, b"ab", b"ab") for kind in (pa.binary(), pa.large_binary(), pa.binary_view(), pa.binary(2))),
    *((kind(TIME), [1, None], [FIRST, None]) for kind in (pa.list_, pa.large_list, pa.list_view, pa.large_list_view)),
    (pa.null(), None, None),
    (pa.bool_(), True, True),
    (pa.decimal256(40, 1), decimal.Decimal("1.5"), decimal.Decimal("1.5")),
    (pa.dictionary(pa.int8(), pa.string()), "a", "a"),
    (pa.dictionary(pa.int8(), pa.int64()), 3, 3),
    (pa.date32(), 1, "1970-01-02"),
    (pa.timestamp("ns", "Nowhere/Land"), 1, None),
    (pa.list_(TIME, 1), [1], [FIRST]),
    (pa.list_(pa.string()), ["a", "a"], ["a", "a"]),
    (pa.list_(pa.duration("ns")), [1], ["1"]),
    (pa.list_(pa.time64("ns")), [1], None),
    (pa.list_(pa.date32()), [2**31 - 1], None),
    (pa.list_(pa.timestamp("ms")), [2**62], None),
    (pa.struct({"at": pa.list_(TIME), "by": pa.string()}), {"at": [1], "by": "a"}, {"at": [FIRST], "by": "a"}),
    (pa.map_(pa.string(), TIME), [("a", 1)], [{"key": "a", "value": FIRST}]),
    (pa.uuid(), bytes(16), None),
    (pa.fixed_shape_tensor(pa.int8(), [2]), [1, 2], [1, 2]),
]


@pytest.mark.parametrize(("kind", "written", "read"), TYPES, ids=[str(kind) for kind, _, _ in TYPES])
def test_a_column_of_any_type_leaves_the_table_readable(tmp_path, kind, written, read):
    columns = pa.table({"code": ["a", "b", "a"], "other": pa.array([written] * 3, kind)})
    pyarrow.parquet.write_table(columns, tmp_path / "t.parquet", row_group_size=2)
    table = read_table(tmp_path / "t.parquet", ())
    assert table.cells("code") == ["a", "b", "a"]
    if read is not None:
        assert table.cells("other") == [read] * 3


@pytest.mark.parametrize("encoding", ["PLAIN", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_text_in_any_encoding(tmp_path, encoding):
    rows = [{"code": "int a;"}, {"code": None}, {"code": "int b;"}]
    options = {"use_dictionary": False, "column_encoding": encoding}
    pyarrow.parquet.write_table(pa.Table.from_pylist(rows), tmp_path / "t.parquet", **options)
    assert read_table(tmp_path / "t.parquet", ()).rows == rows


def test_two_columns_of_one_name_are_not_taken_for_one(tmp_path):
    pyarrow.parquet.write_table(pa.table([["a"], ["b"]], ["label", "label"]), tmp_path / "t.parquet")
    with pytest.raises(PoemError, match="more than one column"):
        read_table(tmp_path / "t.parquet", ()).cells("label")
