import csv
import json
from pathlib import Path

import pytest

OLD, NEW = "int f(int *p) {\n  return *p;\n}", "int f(int *p) {\n  return p ? *p : 0;\n}"


def table(name, *rows):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="") as stream:
        if path.suffix == ".csv":
            writer = csv.DictWriter(stream, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        else:
            stream.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def columns(result, *names):
    assert result.status == 0, result
    return [tuple(row[name] for name in names) for row in result.lines]


def test_devign(cli):
    rows = [{"project": "qemu", "commit_id": "ab", "target": 1, "func": OLD, "idx": 7}]
    rows += [{"project": "qemu", "commit_id": "cd", "target": 0, "func": NEW, "idx": 0}]
    result = cli("import", table("devign.jsonl", *rows))
    assert result.lines[0] == {
        "id": "devign/7",
        "language": "c",
        "code": OLD,
        "label": 1,
        "cwe": None,
        "group": "ab",
        "pair": None,
        "project": "qemu",
        "source": "devign",
    }
    assert columns(result, "id", "label", "pair")[1] == ("devign/0", 0, None)
    assert "taken as C" in result.err


def test_primevul_pairs_are_consecutive_rows(cli):
    facts = [
        {"idx": 1, "commit_id": "ab", "cve": "CVE-2020-1234", "cwe": ["NVD-CWE-Other", "CWE-476"], "file_name": "a.h"},
        {"idx": 1, "commit_id": "cd", "cve": "None", "cwe": [], "file_name": "None"},
        {"idx": 2, "commit_id": "ef", "cve": None, "cwe": ["CWE-20"], "file_name": "b.cc"},
    ]
    rows = [fact | half for fact in facts for half in ({"func": OLD, "target": 1}, {"func": NEW, "target": 0})]
    result = cli("import", table("p.jsonl", *rows))
    assert columns(result, "id", "code", "cwe", "group", "pair") == [
        ("p/1/1", OLD, "CWE-476", "CVE-2020-1234", "p/1"),
        ("p/1/0", NEW, "CWE-476", "CVE-2020-1234", "p/1"),
        ("p/3/1", OLD, None, "cd", "p/3"),
        ("p/3/0", NEW, None, "cd", "p/3"),
    ]
    assert "2 in cc" in result.err
    assert set(columns(cli("import", table("unpaired.jsonl", *rows, rows[1])), "pair")) == {(None,)}


def test_big_vul(cli):
    facts = {"CVE ID": "CVE-2019-0001", "CWE ID": "CWE-119", "lang": "C", "func_before": OLD}
    halves = [(NEW, 1), (NEW, 0), (OLD.replace("  ", "\t"), 1)]
    path = table("msr.csv", *(facts | {"func_after": after, "vul": vul} for after, vul in halves))
    result = cli("import", path)
    assert columns(result, "code", "label", "pair") == [
        (OLD, 1, "msr/1"),
        (NEW, 0, "msr/1"),
        (OLD, 0, None),
        (OLD, 0, None),
    ]
    assert set(columns(result, "language", "cwe", "group")) == {("c", "CWE-119", "CVE-2019-0001")}
    assert "warning" not in result.err


def test_sven_has_files_of_one_name(cli):
    row = {"func_src_before": OLD, "func_src_after": NEW, "vul_type": "cwe-078", "file_name": "src/a.c"}
    row["commit_link"] = "github.com/owner/name/commit/0a1b"
    result = cli("import", table("train/cwe.jsonl", row), table("val/cwe.jsonl", row))
    assert columns(result, "pair", "cwe", "group", "project")[::2] == [
        (f"{split}/cwe/1", "CWE-78", "0a1b", "owner/name") for split in ("train", "val")
    ]


def test_language_selects_rows_and_fills_in(cli):
    path = table("t.csv", *({"before": OLD, "after": NEW, "language": name} for name in ("C", "Java", "")))
    assert cli("import", path, "--language", "java", "-o", "out.jsonl").out == ""
    rows = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
    assert [(row["group"], row["language"]) for row in rows] == [("t/2", "java")] * 2 + [("t/3", "java")] * 2


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ({"func": OLD, "target": 2}, ("row 2", "target is '2'")),
        ({"func": OLD}, ("row 2", "target is empty")),
        ({"func": " ", "target": 0}, ("row 2", "func is empty")),
        ({"func": [OLD], "target": 0}, ("row 2", "not a list")),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_written(cli, row, words):
    path = table("t.jsonl", {"func": OLD, "target": True}, row)
    assert cli("import", path, "-o", "out.jsonl").is_refusal("t.jsonl", *words)
    assert not Path("out.jsonl").exists()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"code": OLD, "label": 1}, "func_before with func_after"),
        ({"func": OLD}, "no column 'target'"),
        ({"before": OLD, "after": None}, "row 1: after is empty"),
        ({"before": OLD, "after": NEW, "lang": "Python"}, "2 in python"),
    ],
)
def test_tables_that_cannot_be_used(cli, row, cause):
    assert cli("import", table("t.jsonl", row)).is_refusal("t.jsonl", cause)


def test_an_input_is_neither_overwritten_nor_taken_twice(cli):
    path = table("t.jsonl", {"before": OLD, "after": NEW, "lang": "c"})
    assert cli("import", path, "-o", path).is_refusal("an input too")
    assert cli("import", path, path).is_refusal("earlier input")


def test_a_commit_is_one_group_in_any_letter_case(cli):
    rows = [{"commit_id": "AB", "target": 1, "func": OLD}, {"commit_id": "ab", "target": 0, "func": NEW}]
    assert columns(cli("import", table("t.csv", *rows)), "group", "pair") == [("ab", "t/1")] * 2


def test_vul_rag_names_its_halves_by_the_change(cli):
    row = {"code_before_change": OLD, "code_after_change": NEW, "cve_id": "CVE-2013-1772", "cwe": ["CWE-119"]}
    assert columns(cli("import", table("linux.jsonl", row)), "code", "label", "cwe", "group") == [
        (OLD, 1, "CWE-119", "CVE-2013-1772"),
        (NEW, 0, "CWE-119", "CVE-2013-1772"),
    ]
