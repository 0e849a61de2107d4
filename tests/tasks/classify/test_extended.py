"""Learning from extended graphs."""

from pathlib import Path
from random import Random

import pytest

import poem

FUNCTION = '#include "choice.h"\nint f(int n) {{ int a = 0, b = 0; n {}= {}; CHOSEN = n; return a; }}\n'


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    """Twins with the same text. Only a header, which no graph holds, says whether the store reaches the load."""
    random, folders = Random(0), {"reaches": tmp_path_factory.mktemp("a"), "misses": tmp_path_factory.mktemp("b")}
    (folders["reaches"] / "choice.h").write_text("#define CHOSEN a\n")
    (folders["misses"] / "choice.h").write_text("#define CHOSEN b\n")
    table = []
    for number in random.sample(range(100), 16):
        text = FUNCTION.format(random.choice("+-*^|"), number)
        for label, folder in folders.items():
            (folder / f"{number}.c").write_text(text)
            table.append({"path": str(folder / f"{number}.c"), "label": label})
    return table


@pytest.fixture(scope="module")
def model(rows, tmp_path_factory):
    path = tmp_path_factory.mktemp("extended") / "m.poem"
    poem.train(rows[:24], path, ir="source", relations="extended", epochs=30, jobs=1, device="cpu")
    return path


def test_a_label_that_only_a_memory_edge_reveals_is_learned(rows, model):
    twins = [next(poem.build_graphs(row["path"], ir="source", relations="extended")) for row in rows[:2]]
    assert twins[0].labels == twins[1].labels
    assert [name for name, pairs in twins[0].edges.items() if pairs.tolist() != twins[1].edges[name].tolist()] == [
        "Memory"
    ]
    unseen = rows[24:]
    assert [line["prediction"] for line in poem.predict(model, unseen, jobs=1)] == [row["label"] for row in unseen]


def test_named_files_are_one_program_and_a_row_is_one_by_itself(model, cli):
    Path("a.c").write_text("int level; void reset(void);\nint f(void) { level = 1; reset(); return level; }\n")
    Path("b.c").write_text("extern int level;\nvoid reset(void) { level = 0; }\n")
    in_row, _, in_program, _ = poem.embed(model, [[{"path": "a.c"}, {"path": "b.c"}], "a.c", "b.c"], jobs=1)
    [alone] = poem.embed(model, "a.c")
    assert in_row["embedding"] == pytest.approx(alone["embedding"], abs=1e-4)
    assert in_program["embedding"] != pytest.approx(alone["embedding"], abs=1e-4)


def test_explain_weighs_lines(rows, model):
    [line] = poem.explain(model, rows[:1], top=20)
    assert sum(evidence["weight"] for evidence in line["evidence"]) == pytest.approx(1)


def test_a_starting_model_keeps_its_relations(rows, model):
    assert poem.info(poem.train(rows[:6], init=model, epochs=1, jobs=1))["relations"] == "extended"
    with pytest.raises(poem.PoemError, match="reads the extended relations"):
        poem.train(rows[:6], init=model, relations="paper")


def test_search_and_evaluate_take_the_relations(rows, tmp_path):
    options = {"ir": "source", "relations": "extended", "jobs": 1}
    poem.search(rows, tmp_path / "m.poem", trials=1, epochs=1, **options)
    assert poem.info(tmp_path / "m.poem")["relations"] == "extended"
    [line] = poem.evaluate(rows, folds=2, methods="poem", epochs=30, **options)
    assert line["accuracy"] > 0.75
