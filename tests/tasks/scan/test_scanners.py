"""What the included models of single functions must see, and must not."""

from statistics import mean

import pytest
from helpers.twins import TWINS

import poem
from poem.catalogue import included_models
from poem.graph.program import fingerprint
from poem.tasks.scan.generate.swift.twins import swift_twins

FIGURE_8 = """
void send_reply(int client, int size) {
    char *buffer = malloc(size);
    if (buffer == NULL)
        return;
    if (receive(client, buffer, size) < 0) {
        report(client);
        free(buffer);
    } else {
        answer(client, buffer);
        free(buffer);
    }
}
"""
SECOND_FREE_AFTER_THE_BRANCHES = FIGURE_8.replace("        free(buffer);\n    }\n}", "    }\n    free(buffer);\n}")
# The weaknesses that training plants in real code. Any sound scanner knows their simplest forms.
PLANTED = {
    "c": ["CWE-78", "CWE-89", "CWE-119", "CWE-125", "CWE-415", "CWE-416", "CWE-772"],
    "java": ["CWE-78", "CWE-89", "CWE-125", "CWE-772", "CWE-787"],
}


def scanned(tmp_path, name, code):
    (tmp_path / name).write_text(code)
    (line,) = poem.scan(tmp_path / name, all=True, model=f"scan-{name.rpartition('.')[2]}")
    return line


def test_a_free_in_each_of_two_branches_is_not_flagged_and_a_double_free_is(tmp_path):
    assert not scanned(tmp_path, "safe.c", FIGURE_8)["flagged"]
    twin = scanned(tmp_path, "flawed.c", SECOND_FREE_AFTER_THE_BRANCHES)
    assert (twin["flagged"], twin["cwe"]) == (True, "CWE-415")
    assert 12 in twin["evidence"]


@pytest.mark.parametrize("language", ["c", "java"])
def test_simple_flaws_are_flagged_and_named_and_score_well_above_their_fixes(tmp_path, language):
    for cwe in PLANTED[language]:
        template, flaw, fix = TWINS[language][cwe]
        (tmp_path / f"{cwe}-flawed.{language}").write_text(template.replace("$", flaw))
        (tmp_path / f"{cwe}-fixed.{language}").write_text(template.replace("$", fix))
    lines = poem.scan(tmp_path, all=True, model=f"scan-{language}", jobs=1)
    flawed, fixed = ([line for line in lines if label in line["path"]] for label in ("flawed", "fixed"))
    assert len(flawed) == len(fixed) == len(PLANTED[language])
    assert mean(line["flagged"] and line["path"].startswith(f"{line['cwe']}-") for line in flawed) > 1 / 3
    assert mean(line["score"] for line in flawed) > mean(line["score"] for line in fixed) + 0.25


def test_the_swift_scanner_ranks_new_generated_flaws_above_their_fixes():
    lines = poem.predict("scan-swift", list(swift_twins(60, seed=7)), jobs=1)
    scores = [line["probabilities"]["vulnerable"] for line in lines]
    assert mean(flawed > fixed for flawed, fixed in zip(scores[::2], scores[1::2], strict=True)) > 0.7


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.c", "int larger(int a, int b) { return a > b ? a : b; }"),
        ("A.java", "class A { String name; String getName() { return name; } }"),
        ("a.swift", "func larger(a: Int, b: Int) -> Int { return a > b ? a : b }"),
    ],
)
def test_a_function_that_can_have_no_flaw_is_not_flagged(tmp_path, name, code):
    assert not scanned(tmp_path, name, code)["flagged"]


@pytest.mark.parametrize("language", ["c", "java"])
def test_the_graph_keeps_what_tells_a_flaw_from_its_fix(language):
    for cwe, (template, flawed, safe) in TWINS[language].items():
        graphs = [poem.build_graph(template.replace("$", part), language, "source") for part in (flawed, safe)]
        assert "ERROR" not in graphs[0].words + graphs[1].words, cwe
        assert fingerprint(graphs[0]) != fingerprint(graphs[1]), cwe


@pytest.mark.parametrize("language", ["c", "java", "swift"])
def test_each_model_is_small_and_of_this_front_end(language):
    from poem.frontend.job import FRONT_END_VERSION

    facts = poem.info(f"scan-{language}")
    assert (facts["languages"], facts["front_end"]) == ([language], FRONT_END_VERSION)
    assert included_models()[f"scan-{language}"].stat().st_size <= 5_000_000


def test_a_score_does_not_depend_on_what_else_is_scanned(tmp_path):
    alone = scanned(tmp_path, "a.c", FIGURE_8)
    (tmp_path / "b.c").write_text(SECOND_FREE_AFTER_THE_BRANCHES * 3)
    (among_others,) = (line for line in poem.scan(tmp_path, all=True, model="scan-c") if line["path"] == "a.c")
    assert among_others["score"] == pytest.approx(alone["score"], abs=2e-4)
    assert (among_others["cwe"], among_others["evidence"]) == (alone["cwe"], alone["evidence"])


def test_a_model_takes_the_place_of_the_analysis_for_its_language_alone(tmp_path):
    for name in ("a.c", "b.cpp"):
        (tmp_path / name).write_text("#include <stdlib.h>\nvoid f(char *p) {\n  free(p);\n  free(p);\n}")
    lines = poem.scan(tmp_path, model="scan-c", threshold=0)
    judges = {line["path"]: ["trained model" in one["message"] for one in line["findings"]] for line in lines}
    assert judges == {"a.c": [True], "b.cpp": [False]}
