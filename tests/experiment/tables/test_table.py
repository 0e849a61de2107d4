import csv
import gzip
import io
import json

import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

import poem
from poem import PoemError
from poem.experiment.tables import cells
from poem.experiment.tables.table import read_table

ROWS = [
    {"id": "007", "code": 'int f(void) {\n  puts("a;b, c");\n}', "label": "yes", "size": "1.5"},
    {"id": "NA", "code": "int g(int a, int b) { return a; }", "label": "no", "size": "2000"},
]
HEADER = list(ROWS[0])


def delimited(rows=ROWS, header=HEADER, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows([header, *(row.values() for row in rows)])
    return stream.getvalue()


def parquet(rows=ROWS):
    stream = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), stream)
    return stream.getvalue()


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(tmp_path / name, ["code", "label"])


SAVED_AS = {
    "plain.csv": delimited(),
    "unix.csv": delimited(lineterminator="\n"),
    "mac.csv": delimited(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "semicolons.csv": delimited(delimiter=";"),
    "tabs.tsv": delimited(delimiter="\t"),
    "bom.CSV": "\ufeff" + delimited(),
    "hint.csv": "sep=;\n" + delimited(delimiter=";"),
    "title.csv": "Functions, by label\n\n,,,\n" + delimited(),
    "case.csv": delimited(header=["ID", " Code ", "LABEL", "Size"]),
    "gaps.csv": delimited().replace("\r\n", "\r\n\r\n,,,\r\n"),
    "trailing.csv": delimited().replace("\r\n", ",,\r\n"),
    "joined.csv": delimited(ROWS[:1]) + delimited(ROWS[1:]),
    "joined-boms.csv": "\ufeff" + delimited(ROWS[:1]) + "\ufeff" + delimited(ROWS[1:], quoting=csv.QUOTE_ALL),
    "joined-orders.csv": delimited(ROWS[:1])
    + delimited([dict(reversed(ROWS[1].items()))], map(str.title, HEADER[::-1])),
    "joined-boms.jsonl": "".join(f"\ufeff{json.dumps(row)}\n" for row in ROWS),
    "packed.parquet.gz": gzip.compress(parquet()),
    "packed.csv.gz": gzip.compress(delimited().encode()),
    "lines.jsonl": "\r\n\r\n".join(map(json.dumps, ROWS)),
    "lines.jsonl.gz": gzip.compress("\n".join(map(json.dumps, ROWS)).encode()),
    "keys.jsonl": json.dumps(ROWS[0]) + json.dumps({key.title(): value for key, value in ROWS[1].items()}),
    "list.json": json.dumps(ROWS, indent=2),
    "columns.parquet": parquet(),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, name):
    table = read(tmp_path, name, SAVED_AS[name])
    assert [table.cells(column) for column in HEADER] == [[row[column] for row in ROWS] for column in HEADER]


@given(
    st.lists(st.text(st.characters(codec="utf-8")).map("x{}".format), min_size=1, max_size=4), st.sampled_from(",;\t")
)
def test_any_code_survives_csv(tmp_path_factory, codes, separator):
    rows = [{"code": code, "label": "a"} for code in codes]
    text = delimited(rows, ["code", "label"], delimiter=separator)
    assert read(tmp_path_factory.mktemp("table"), "t.csv", text).cells("code") == codes


REFUSED = {
    "empty.csv": ("", "no rows"),
    "header.csv": ("code,label\n", "no rows"),
    "long.csv": ("code,label\na,b\nf(a,b),c\n", "row 2: 3 cells where the header has 2"),
    "short.csv": ("code,label\na\n", "row 1: 1 cells"),
    "quote.csv": ('code,label\na,b\n"open,c\n', "row 2: unexpected end"),
    "twice.csv": ("code,label,label\na,b,c\n", "more than one column"),
    "latin.csv": (b"code,label\na,caf\xe9\n", "line 2: not UTF-8"),
    "wide.csv": (delimited().encode("utf-16"), "line 1: not UTF-8"),
    "cut.csv.gz": (SAVED_AS["packed.csv.gz"][:40], "truncated"),
    "cut.jsonl": ('{"code": "a"}\n{"code": ', "line 2 is not JSON"),
    "twice.jsonl": ('{"label": 0, "label": 1}', "line 1 .* 'label' twice"),
    "bare.jsonl": ('{"code": "a"}\n3', "row 2: expected an object"),
    "cut.parquet": (parquet()[:100], "not a Parquet file"),
    "sheet.xlsx": ("", "ends in .csv"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_table_is_refused_with_its_cause(tmp_path, name):
    content, cause = REFUSED[name]
    with pytest.raises(PoemError, match=f"{name}.*{cause}"):
        read(tmp_path, name, content).cells("label")


def numbers(*values):
    return cells.numbers(read_table([{"n": value} for value in values], ()), "n")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ((" 1.5", "2E+03", 7, "-.5"), [1.5, 2000, 7, -0.5]),
        (("1,5", "2", "1,250"), [1.5, 2, 1.25]),
        (("1,234,567", "1,000"), [1234567, 1000]),
        (("1.234,5", "2.000"), [1234.5, 2000]),
        ((1.125, "3,5"), [1.125, 3.5]),
        (("1 234", "0,125"), [1234, 0.125]),
    ],
)
def test_numbers_as_people_type_them(typed, meant):
    assert numbers(*typed) == meant


@pytest.mark.parametrize("odd", ["big", "", None, "nan", "1e999", "1,234", "-", True])
def test_what_is_not_clearly_a_number_names_its_row(odd):
    with pytest.raises(PoemError, match="row 2: n is"):
        numbers("1", odd)


def test_a_point_before_three_digits_is_ambiguous_only_beside_semicolons(tmp_path):
    assert cells.numbers(read(tmp_path, "t.csv", "code,n\na,512\nb,1.024"), "n") == [512, 1.024]
    with pytest.raises(PoemError, match=r"row 2: n is '1\.024', which could be thousands"):
        cells.numbers(read(tmp_path, "t.csv", "code;n\na;512\nb;1.024"), "n")


def test_two_stray_quotes_do_not_swallow_rows(tmp_path):
    with pytest.raises(PoemError, match="row 1: label runs over several lines"):
        cells.names(read(tmp_path, "t.csv", 'code,label\nf,"a\ng,b\nh,a"\n'), "label")


def test_labels_have_one_spelling():
    assert cells.one_spelling(["gpu", "GPU", "GPU", "1.0", "1", "2.0"]) == ["GPU", "GPU", "GPU", "1", "1", "2"]
    assert cells.one_spelling(["1.0", "1.1", "1.10", "2.0", "01"]) == ["1.0", "1.1", "1.10", "2.0", "01"]


@pytest.mark.parametrize("name", ["t.csv", "t.jsonl", "t.parquet"])
def test_labels_and_ids_come_back_from_prediction_as_typed(tmp_path, name):
    labels = ["01", "1", "NA", "true", "None", "1e3", "2.0", "2.5", "=A1"]
    rows = [{"id": one, "code": f"int f() {{ return {n}; }}", "label": one} for n, one in enumerate(labels * 2)]
    lines = "\n".join(map(json.dumps, rows))
    read(tmp_path, name, {"t.csv": delimited(rows, list(rows[0])), "t.jsonl": lines, "t.parquet": parquet(rows)}[name])
    poem.train(tmp_path / name, tmp_path / "m", ir="source", epochs=1, jobs=1)
    predicted = poem.predict(tmp_path / "m", tmp_path / name, jobs=1)
    assert [line["id"] for line in predicted] == labels * 2
    assert sorted(predicted[0]["probabilities"]) == sorted(labels)


def test_a_very_long_cell_is_read_whole(tmp_path):
    code = "int a;\n" * 100_000
    assert read(tmp_path, "t.csv", f'Title\ncode;label\n"{code}";a\n').cells("code") == [code]


def test_parquet_may_hold_times_in_nanoseconds(tmp_path):
    columns = pyarrow.table({"label": ["a"], "day": pyarrow.array([1], pyarrow.timestamp("ns"))})
    pyarrow.parquet.write_table(columns, tmp_path / "t.parquet")
    assert read_table(tmp_path / "t.parquet", ()).rows == [{"label": "a", "day": "1970-01-01 00:00:00.000000001"}]


def test_a_small_parquet_file_of_very_many_rows_is_refused(tmp_path):
    pyarrow.parquet.write_table(pyarrow.table({"code": pyarrow.nulls(6_000_000)}), tmp_path / "t.parquet")
    with pytest.raises(PoemError, match="6,000,000 rows are over the limit"):
        read_table(tmp_path / "t.parquet", ())
