"""Merging what several checkers report, and the catalogue that says which weaknesses are alike."""

import re

import pytest
from hypothesis import given
from hypothesis.strategies import permutations

import poem
from poem.tasks.scan.data.top_25 import TITLES
from poem.tasks.scan.files.sources import Sources
from poem.tasks.scan.files.targets import Target, is_test_code
from poem.tasks.scan.findings import Finding, Step
from poem.tasks.scan.library.reading import included_entries
from poem.tasks.scan.triage.flaws import merged
from poem.tasks.scan.weaknesses import SEVERITIES, catalogue, weakness

CODE = "copy(to, from); move(there,\n  here);\nreturn;\n"


@pytest.fixture(scope="module")
def groups(tmp_path_factory):
    """Each finding is given as its weakness, the text that it points at, its subject and its score."""
    (file := tmp_path_factory.mktemp("code") / "a.c").write_text(CODE)
    sources = Sources([Target(file, file.parent, "a.c", "a.c", "c")])

    def finding(cwe, text, subject, score):
        start = CODE.index(text)
        step = Step(str(file), CODE.count("\n", 0, start) + 1, "f", "", start, start + len(text))
        return Finding(cwe, score, "", (step,), subject)

    def scores(*findings):
        flaws = merged([finding(*one) for one in findings], sources, 0.7)
        return sorted([one.score for one in flaw.findings] for flaw in flaws)

    return scores


@given(permutations([(787, "copy(to, from)", "copy", 0.8), (121, "to", "to", 0.9), (120, "from", "copy", 0.7)]))
def test_one_flaw_that_several_checkers_report_is_one_with_the_surest_first(groups, findings):
    assert groups(*findings) == [[0.9, 0.8, 0.7]]


def test_a_call_and_its_argument_on_the_next_line_are_one_place(groups):
    assert groups((787, "move(there,\n  here)", "move", 0.8), (787, "  here", "move", 0.9)) == [[0.9, 0.8]]


@pytest.mark.parametrize(
    "findings",
    [
        [(787, "copy(to, from)", "copy", 0.8), (476, "to", "to", 0.9)],
        [(787, "copy(to, from)", "copy", 0.8), (787, "move(there", "move", 0.9)],
        [(401, "return", "first", 0.8), (401, "return", "second", 0.9)],
    ],
    ids=["weaknesses", "statements", "leaks"],
)
def test_different_flaws_on_one_line_stay_apart(groups, findings):
    assert groups(*findings) == [[0.8], [0.9]]


def test_each_weakness_has_all_its_parts():
    for one in map(weakness, catalogue()):
        assert one.severity in SEVERITIES and one.why.endswith(".") and one.fix.endswith(".")
        assert "of this project" not in one.why and not one.title.startswith("Weakness"), one
        assert {*one.broader, one.family} <= set(catalogue()) and not one.is_among({0})


def test_the_catalogue_has_all_that_the_models_name():
    sinks = [one for language in ("c", "java", "swift") for one in included_entries(language) if hasattr(one, "source")]
    named = {int(number) for one in sinks for number in re.findall(r"\d+", str(one.cwe))}
    assert len(named) > 20
    assert {*named, *(int(name.removeprefix("CWE-")) for name in TITLES)} - set(catalogue()) == set()


def test_which_paths_are_test_code():
    tests = "tests/a.c src/test/java/A.java Tests/AppTests/a.swift test_a.c lib/a_test.cc src/ParserTest.java"
    tests += " devel/fuzz_uri.c a_fuzzer.cc"
    tests += " docs/code/a.c lib/examples/a.c regress/a.c sample/a.c lib/example2.c"
    others = "src/latest/a.c contest.c src/Attest.java attestation/a.c src/main/java/Testimony.java"
    others += " src/main/java/org/acme/samples/A.java src/docs/a.c com/example/A.java example/A.java"
    assert [name for name in (*tests.split(), *others.split()) if is_test_code(name)] == tests.split()


@pytest.mark.parametrize(("count", "flagged"), [(4, 4), (5, 1)])
def test_one_finding_stands_for_a_habit_of_not_testing_results(tmp_path, count, flagged):
    makers = (f"int *make{n}(void) {{\n int *one = malloc(4);\n *one = {n};\n return one;\n}}\n" for n in range(count))
    (file := tmp_path / "make.c").write_text("#include <stdlib.h>\n" + "".join(makers))
    functions = poem.scan(file, all=True)
    findings = [finding for function in functions for finding in function["findings"]]
    assert [finding["cwe"] for finding in findings] == ["CWE-690"] * flagged
    assert ("shows 4 more like it" in findings[0]["message"]) == (count == 5)
    assert sum(len(function["candidates"]) for function in functions) == count - flagged
