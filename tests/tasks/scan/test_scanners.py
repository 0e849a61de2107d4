"""What the included models must see, and must not."""

import pytest
from helpers.twins import TWINS

import poem
from poem.catalogue import included_models
from poem.graph.program import fingerprint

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


def scanned(tmp_path, name, code):
    (tmp_path / name).write_text(code)
    (line,) = poem.scan(tmp_path / name, all=True)
    return line


def test_a_free_in_each_of_two_branches_is_not_flagged_and_a_double_free_is(tmp_path):
    assert not scanned(tmp_path, "safe.c", FIGURE_8)["flagged"]
    twin = scanned(tmp_path, "flawed.c", SECOND_FREE_AFTER_THE_BRANCHES)
    assert (twin["flagged"], twin["cwe"]) == (True, "CWE-415")
    assert 12 in twin["evidence"]


@pytest.mark.parametrize("language", ["c", "java"])
def test_twins_of_every_covered_weakness_have_different_graphs(language):
    assert set(TWINS[language]) == set(poem.info(f"scan-{language}")["weaknesses"])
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
    (among_others,) = (line for line in poem.scan(tmp_path, all=True) if line["path"] == "a.c")
    assert among_others == alone | {"score": pytest.approx(alone["score"], abs=2e-4)}
