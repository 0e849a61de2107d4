"""The report of a run, in a real browser."""

from dataclasses import replace
from pathlib import Path

import pytest
from helpers.published import flaw_twins, write_coarsening, write_devmap, write_jsonl

import poem
from poem.tasks.opencl.studies import coarsening
from poem.tasks.scan.study import run as vulnerability
from poem.tasks.vectorize.measure.loop_file import read_measurements
from poem.tasks.vectorize.study import run as vectorization

pytestmark = pytest.mark.xdist_group("browser")
MARKUP = "</svg><b>$x^$</b>"


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_a_mistake_shows_its_code_and_users_text_stays_text(page, tmp_path):
    def row(number):
        call, label = ("burn", MARKUP) if number % 2 else ("keep", "_plain")
        code = f"void f(char *p) {{ step{number}(p); {call}(p); }} // </pre><b>{number}</b>"
        return {"id": f"<b>{number}", "code": code, "label": label, "part": "train" if number < 50 else "test"}

    rows = [*map(row, range(59)), row(59) | {"label": "_plain"}]
    poem.evaluate(rows, split_column="part", methods="poem,majority", ir="source", epochs=10, out=tmp_path)
    page.goto((tmp_path / "evaluate.html").as_uri())
    assert page.locator("b").count() == 0
    assert texts(page, "pre") == [rows[59]["code"]]
    assert f"id <b>59: is _plain, taken for {MARKUP}" in texts(page, "summary")[0]
    assert texts(page, ".matrices table:first-child td") == ["4", "0", "1", "5"]
    assert "90.0%" in texts(page, ".own td")
    assert {MARKUP, "_plain", "poem", "majority"} <= set(texts(page, "svg text"))


def test_amounts_have_a_report_too(page, tmp_path):
    rows = [{"code": f"int f(void) {{ return {n}; }}", "label": 900 if n == 7 else n} for n in range(1, 9)]
    poem.evaluate(rows, regression=True, folds=2, methods="majority", ir="source", jobs=1, out=tmp_path)
    page.goto((tmp_path / "evaluate.html").as_uri())
    assert texts(page, "figcaption") == ["Mean error"]
    assert "row 7: is 900" in texts(page, "summary")[0]


@pytest.mark.slow
def test_one_command_gives_every_figure_with_every_method(page, cli, tmp_path, monkeypatch):
    loops = read_measurements(vectorization.INCLUDED)
    replace(loops, loops=loops.loops[:5]).write(Path("loops.gz"))
    monkeypatch.setattr(vectorization, "STUDY", replace(vectorization.STUDY, included_data=Path("loops.gz")))
    monkeypatch.setattr(vulnerability, "_SWIFT_PAIRS", 60)
    monkeypatch.setattr(coarsening, "SEEDS", 1)
    write_devmap("data/devmap")
    write_coarsening("data/coarsening")
    assert cli("reproduce", "all").is_refusal("poem import")
    write_jsonl("data/vulnerability/pairs.jsonl", flaw_twins(range(30)))
    lines = cli("reproduce", "all", "--folds", 1, "--epochs", 1, "--steps", 1, "--jobs", 1, "--format", "json").lines
    table_two = {
        "devmap": {"grewe", "deeptune", "inst2vec", "gnn-ast", "gnn-cdfg"},
        "coarsening": {"magni", "deeptune", "inst2vec", "gnn-ast", "gnn-cdfg"},
        "vectorization": {"neurovectorizer", "deeptune", "gnn-ast", "gnn-cdfg"},
        "vulnerability": {"lin", "muvuldeepecker"},
    }
    for task, rivals in table_two.items():
        assert {line["method"] for line in lines if line["task"] == task} > {"poem", *rivals}
    page.goto((tmp_path / "runs" / "all-random.html").as_uri())
    numbers = [text.removeprefix("as in the paper's ") for text in texts(page, "figcaption small, caption small")]
    assert numbers == [*(f"Figure {number}" for number in (4, 5, 9, 10, 11, 6, 7)), "Table IV"]
    assert page.locator("#devmap .scores tr").count() == 1 + sum(line["task"] == "devmap" for line in lines)
    assert not Path("runs/unfinished").exists()
