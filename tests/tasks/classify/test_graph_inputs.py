"""Graphs and `.graphs` files in place of code."""

import pytest
from helpers.published import write_csv

import poem
from poem.tasks.classify.demo import demo_rows

pytestmark = pytest.mark.filterwarnings("ignore:the model is no better")
QUICK = {"ir": "source", "epochs": 1, "device": "cpu", "jobs": 1}
ROWS = demo_rows(12)


def chances(lines):
    return [line["probabilities"] for line in lines]


def test_code_graphs_and_stored_graphs_give_one_model(cli, tmp_path):
    (tmp_path / "src").mkdir()
    for number, row in enumerate(ROWS):
        (tmp_path / "src" / f"{number:02}.c").write_text(row["code"])
    assert cli("graph", "src", "--ir", "source", "-o", "all.graphs", "--jobs", 1).status == 0
    (tmp_path / "src").rename("gone")
    write_csv(tmp_path / "t.csv", [{"path": f"./src/{n:02}.c", "label": row["label"]} for n, row in enumerate(ROWS)])
    assert cli("train", "t.csv", "all.graphs", "-o", "m", "--epochs", 1, "--device", "cpu").status == 0
    graphs = list(poem.load_graphs("all.graphs"))
    expected = chances(poem.predict(poem.train(ROWS, **QUICK), ROWS, jobs=1))
    of_graphs = poem.train([row | {"code": graph} for row, graph in zip(ROWS, graphs, strict=True)], **QUICK)
    assert chances(poem.predict(of_graphs, graphs)) == expected
    lines = cli("predict", "m", "all.graphs", "--format", "json", "--device", "cpu").lines
    assert (chances(lines), lines[0]["path"]) == (expected, "src/00.c")
    assert cli("explain", "m", "all.graphs").status == 0
    assert cli("train", "all.graphs", "-o", "m").is_refusal("graphs have no labels")


def test_a_row_must_name_one_stored_graph(tmp_path):
    (path := tmp_path / "a.c").write_text("int f() { return 1; }\nint g() { return h(); }")
    graphs = list(poem.build_graphs(path, ir="source", per="function", jobs=1))

    def train(*functions):
        rows = [{"path": path, "function": name, "label": n} for n, name in enumerate(functions)]
        with pytest.warns(poem.PoemWarning, match="one row each"):
            return poem.train([rows, *graphs], **QUICK)

    lines = poem.embed(train("f", "g"), graphs)
    assert [(line["function"], line["line"]) for line in lines] == [("f", 1), ("g", 2)]
    for name, cause in [("", "2 stored graphs are of .* name one"), ("h", "no stored graph is of h in")]:
        with pytest.raises(poem.PoemError, match=f"row 2: {cause}"):
            poem.train([[{"path": path, "function": one, "label": 0} for one in ("f", name)], *graphs])


def test_graphs_that_do_not_suit_are_refused(trained):
    plain, extended = (poem.build_graph("int a;", ir="source", relations=name) for name in ("paper", "extended"))
    with pytest.raises(poem.PoemError, match="graph 2: the graph has the extended relations"):
        poem.predict(trained, [plain, extended])
    with pytest.raises(poem.PoemError, match="row 2: code must be a graph, as in row 1, not a str"):
        poem.predict(trained, [{"code": plain}, {"code": "int a;"}])
