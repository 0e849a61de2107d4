"""An output holds the format that its name says, or the command is refused before any work."""

import gzip
import json
from pathlib import Path

import pytest

from poem.tasks.scan.data.examples import read_functions

KERNEL = "kernel void k(global int *a) { a[get_global_id(0)] = 1; }"


@pytest.mark.parametrize(
    ("command", "output", "offered"),
    [
        ("mine missing", "out.parquet", ".csv"),
        ("import missing.csv", "out.XLSX", ".jsonl"),
        ("generate flaws missing", "out.html", ".jsonl"),
        ("generate swift --count 1", "out.jsonl.zst", ".jsonl"),
        ("generate loops --count 1", "out.csv", ".jsonl"),
        ("generate kernels --count 1", "out.csv.gz", ".jsonl"),
        ("measure loops missing", "out.csv", ".jsonl"),
        ("measure kernels missing", "out.parquet", ".csv"),
        ("scan missing", "out.csv", ".sarif"),
        ("predict missing missing", "out.html", ".csv"),
        ("explain missing missing", "out.csv", ".html"),
        ("embed missing missing", "out.npy", ".csv"),
        ("graph missing", "out.svg", ".dot"),
        ("coarsen missing --factor 2", "out.csv", ".cl"),
    ],
)
def test_a_format_that_a_command_lacks_is_refused(cli, command, output, offered):
    assert cli(*command.split(), "-o", f"new/{output}").is_refusal(output, offered)
    assert not list(Path().iterdir())


def test_a_model_or_a_folder_may_have_any_name_but_a_misleading_one_brings_a_warning(cli, monkeypatch):
    monkeypatch.setattr("poem.tasks.classify.demo._TRAINING_ROWS", 9)
    assert "demo.csv will be a folder" in cli("data", "demo", "-o", "demo.csv").err
    trained = cli("train", "demo.csv/train.csv", "-o", "model.pt", "--ir", "source", "--epochs", 1)
    assert trained.status == 0 and "model.pt will be a .poem model" in trained.err
    assert cli("info", "model.pt").status == 0


@pytest.mark.parametrize("name", ["out.csv", "out.TSV", "out.csv.gz", "out.jsonl.gz"])
def test_rows_come_back_from_each_format(cli, name):
    methods = ['@Override\nvoid f() { g("a,b"); }', "\tint g() { return 1; }"]
    Path("t.json").write_text(json.dumps([{"func": code, "target": 1, "lang": "java"} for code in methods]))
    for output in (name, "plain.jsonl"):
        assert cli("import", "t.json", "-o", output).status == 0
    assert read_functions([name]) == read_functions(["plain.jsonl"])
    content = gzip.decompress(Path(name).read_bytes()) if name.endswith(".gz") else Path(name).read_bytes()
    assert b",@Override" not in content.replace(b'"', b"")


@pytest.mark.parametrize("arguments", [["out"], ["out.txt"], ["v1.2"], ["out.csv", "--format", "json"]])
def test_a_name_that_says_no_format_and_an_explicit_format_are_taken(cli, arguments):
    Path("a.c").write_text("int a;")
    assert cli("graph", "a.c", "--ir", "source", "-o", *arguments).status == 0
    assert json.loads(Path(arguments[0]).read_text())["language"] == "c"


def test_explain_and_coarsen_write_json_under_its_name(cli, trained):
    Path("k.cl").write_text(KERNEL)
    cli("explain", trained, "k.cl", "-o", "why.jsonl")
    assert "evidence" in json.loads(Path("why.jsonl").read_text())
    cli("coarsen", "k.cl", "--factor", 2, "-o", "new.json")
    assert json.loads(Path("new.json").read_text())["factors"] == {"k": 2}
    cli("coarsen", "k.cl", "--factor", 2, "-o", "new.json", "--format", "code")
    assert Path("new.json").read_text().startswith("// Coarsened")


def test_a_baseline_named_as_packed_is_packed_and_a_plain_one_still_opens(cli):
    Path("a.c").write_text("#include <stdlib.h>\nvoid f(char *p) { free(p); free(p); }")
    scan, known = ("scan", "a.c"), Path("known.jsonl.gz")
    assert cli(*scan, "-o", known).status == 1
    assert cli(*scan, "--baseline", known).status == 0
    known.write_bytes(gzip.decompress(known.read_bytes()))
    assert cli(*scan, "--baseline", known).status == 0
