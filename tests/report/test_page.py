"""The report of a run, in a real browser."""

from dataclasses import replace
from pathlib import Path

import pytest
from helpers.published import flaw_twins, write_coarsening, write_devmap, write_jsonl

import poem
from poem.experiment.methods.catalogue import Poem, methods_for_table
from poem.experiment.methods.descriptions import description_of
from poem.experiment.results import read_results
from poem.learn.settings import Settings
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
    assert texts(page, ".sizes") == [
        f"table: 60 rows in 2 classes. 10 were tested, in 1 fold of the column split."
        f" F1 and PR-AUC are for the class “{MARKUP}”."
    ]
    assert texts(page, ".matrices table:first-child td") == ["4", "0", "1", "5"]
    assert "90.0%" in texts(page, ".own td")
    assert {MARKUP, "_plain", "poem", "majority"} <= set(texts(page, "svg text"))


def test_every_wrong_row_and_warning_is_listed_and_many_classes_give_their_commonest_confusions(page, tmp_path):
    rows = [{"code": f"int f(void) {{ return {n // 2}; }}", "label": f"c{n % 22}"} for n in range(88)]
    rows += [{"code": f"int g{n};", "label": "c0"} for n in range(12)] + [{"code": "// nothing", "label": "c1"}]
    left_out = []
    with pytest.warns(poem.PoemWarning) as warned:
        poem.evaluate(rows, folds=2, methods="majority", ir="source", jobs=1, out=tmp_path, on_error=left_out.append)
    page.goto((tmp_path / "evaluate.html").as_uri())
    assert "100 rows in 22 classes. 100 were tested, in 2 folds" in texts(page, ".sizes")[0]
    assert texts(page, "aside p") == [f"Warning: {one.message}" for one in warned]
    assert "test rows duplicate code" in texts(page, "aside p")[-1]
    assert texts(page, "aside li") == [str(*left_out)] == ["table, row 101: there is no code in it"]
    assert "commonest class" in texts(page, "dd")[0]
    assert sorted(texts(page, ".mistake pre")) == sorted(row["code"] for row in rows[:100] if row["label"] != "c0")
    assert texts(page, "h2")[-1] == "Every wrong row: 84 of 100 by majority on table"
    assert texts(page, ".pairs caption small") == ["20 of 21 pairs"] and set(texts(page, ".pairs td")) == {"4 of 4"}
    stored = read_results(tmp_path / "evaluate.json")
    assert stored["datasets"]["table"]["labels"] == [row["label"] for row in rows[:100]]
    assert (stored["left_out"], len(stored["warnings"])) == (texts(page, "aside li"), len(warned))


def test_every_method_says_what_it_is():
    methods = methods_for_table(["all"], Poem(Settings(), "cpu"), None, has_aux=True, regression=False)
    assert [name for name in methods if not description_of(name)] == []


def test_amounts_have_a_report_too(page, tmp_path):
    rows = [{"code": f"int f(void) {{ return {n}; }}", "label": 900 if n == 7 else n} for n in range(1, 9)]
    poem.evaluate(rows, regression=True, folds=2, methods="majority", ir="source", jobs=1, out=tmp_path)
    page.goto((tmp_path / "evaluate.html").as_uri())
    assert texts(page, "figcaption") == ["Mean error"]
    assert "row 7: is 900" in texts(page, "summary")[0]
    assert read_results(tmp_path / "evaluate.json")["datasets"]["table"]["labels"] == [row["label"] for row in rows]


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
