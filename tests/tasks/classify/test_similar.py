import numpy as np
import pytest
from helpers.published import write_csv
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array

import poem
from poem.learn.similarity import score_rows

FLAWED = """int copy(char *to, const char *from, int n) {
    int used = 0;
    for (int i = 0; i <= n; i++) {
        if (from[i] == '%') continue;
        to[used++] = tolower(from[i]);
    }
    return used;
}
"""
RENAMED = FLAWED.replace("copy", "lower").replace("used", "k").replace("    ", "\t")
EDITED = FLAWED.replace("copy", "edited").replace("    return", "    to[used] = 0;\n    return")
OTHER = """double mean(const double *values, int n) {
    double sum = 0;
    if (!values || n < 1) { report("no values"); return -1; }
    while (n--) sum += *values++ / scale(n);
    return sum;
}
"""


@pytest.fixture
def tree(cli, tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src" / "a.c").write_text(FLAWED + "int one(void) { return 1; }\n")
    (tmp_path / "src" / "b.c").write_text(OTHER + EDITED + RENAMED + "int uno(void) { return 1; }\n")
    return tmp_path / "src"


def names(lines):
    return [(line["query"]["function"], line["match"]["function"]) for line in lines]


def test_copies_come_first_and_the_query_is_not_its_own_match(cli, tree):
    lines = cli("similar", tree / "a.c", "src", "--function", "copy", "--top", 3, "--format", "json").lines
    assert names(lines) == [("copy", "lower"), ("copy", "edited"), ("copy", "mean")]
    assert lines[0] == {
        "score": 1,
        "query": {"path": str(tree / "a.c"), "function": "copy", "line": 1},
        "match": {"path": "src/b.c", "function": "lower", "line": 16},
    }
    assert 1 > lines[1]["score"] > 0.7 > 0.3 > lines[2]["score"]


def test_near_duplicates_come_once_and_not_for_short_functions(cli, tree):
    assert names(poem.similar(tree, jobs=1)) == [("copy", "lower"), ("copy", "edited"), ("edited", "lower")]
    assert "1.000  src/a.c:1 copy  src/b.c:16 lower" in cli("similar", "src", "--threshold", 1).out
    assert cli("similar", "src/a.c") == (0, "", "poem: found no similar code\n")


def test_a_leak_between_tables_is_named_by_its_rows(cli, tmp_path, trained):
    write_csv(tmp_path / "test.csv", [{"id": "t", "code": RENAMED}])
    write_csv(tmp_path / "train.csv", [{"id": "x", "code": OTHER}, {"id": "y", "code": FLAWED}])
    for model in ([], ["--model", trained]):
        (line,) = cli("similar", "test.csv", "train.csv", "--threshold", 1, "--format", "json", *model).lines
        assert line["match"] == {"path": "train.csv", "function": None, "line": 1, "row": 2, "id": "y"}
    assert [line["score"] for line in poem.similar([{"code": FLAWED}], [{"code": FLAWED}], jobs=1)] == [1]


def test_wrong_options_are_refused(cli, tree):
    assert cli("similar", "src/a.c", "src", "--function", "none").is_refusal("no function named none")
    assert cli("similar", "src", "--function", "copy").is_refusal("also name")
    assert cli("similar", "src", "--threshold", 90).is_refusal("threshold")
    assert cli("similar", "src", "--top", 0).is_refusal("top")
    assert cli("similar", "src", "missing").is_refusal("missing")


@given(st.integers(1, 150), st.sampled_from([0.01, 0.03, 1]))
def test_scores_are_plain_products(count, density):
    vectors = random_array((count, 40), density=density, format="csr", rng=count)
    assert np.allclose(list(score_rows(vectors[:3], vectors)), (vectors[:3] @ vectors.T).toarray())
