"""Labels on lines."""

from random import Random

import pytest
from helpers.published import write_csv

import poem

pytestmark = pytest.mark.filterwarnings("ignore:the model is no better")


def loops(count, seed):
    """Each file has a loop of either class, so the file alone says nothing."""
    random, rows = Random(seed), []
    for _ in range(count):
        bodies = [("carried", f"a[i] = a[i - {random.randint(1, 99)}];"), ("free", f"b[i] = {random.randint(1, 99)};")]
        random.shuffle(bodies)
        text = "".join(f"  for (int i = 9; i < n; i++)\n    {body}\n" for _, body in bodies)
        code = f"void f(int *a, int *b, int n) {{\n{text}}}\n"
        rows += [{"code": code, "at": 2 + 2 * n, "label": label} for n, (label, _) in enumerate(bodies)]
    return rows


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("lines") / "m.poem"
    poem.train(loops(15, 0), path, line="at", ir="source", epochs=2, jobs=1)
    return path


def test_each_place_gets_its_own_answer(model):
    rows = loops(4, 1)
    lines = poem.predict(model, rows, jobs=1)
    assert [(line["line"], line["prediction"]) for line in lines] == [(row["at"], row["label"]) for row in rows]
    assert poem.predict(model, [{"code": row["code"], "n": row["at"]} for row in rows], line="n", jobs=1) == lines


def test_the_controls_see_the_place_too(cli, tmp_path):
    write_csv(tmp_path / "t.csv", loops(8, 0))
    command = (
        "evaluate",
        "t.csv",
        "--methods",
        "tokens",
        "--folds",
        2,
        "--ir",
        "source",
        "--jobs",
        1,
        "--format",
        "json",
    )
    assert cli(*command, "--line", "at").lines[0]["accuracy"] == 1


def test_wrong_lines_are_named(cli, tmp_path, model, trained):
    (row, _), errors = loops(1, 0), []
    assert len(poem.predict(model, [row, row | {"at": 99}], on_error=errors.append, jobs=1)) == 1
    assert list(map(str, errors)) == ["table, row 2: no code starts on line 99"]
    for cell in (0, 2.5, "", "x", 1e12):
        with pytest.raises(poem.PoemError, match="row 1: at is"):
            poem.predict(model, [row | {"at": cell}])
    (tmp_path / "a.c").write_text(row["code"])
    assert cli("predict", model, "a.c").is_refusal("a table with the column at")
    assert cli("predict", model, "a.c", "--per", "function").is_refusal("--per")
    assert cli("predict", trained, "a.c", "--line", "at").is_refusal("did not learn from lines")
