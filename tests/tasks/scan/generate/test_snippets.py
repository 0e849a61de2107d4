import re
from random import Random

import pytest

import poem
from poem.graph.program import fingerprint
from poem.tasks.scan.generate.flaws.code import Code
from poem.tasks.scan.generate.snippets.twins import DIALECTS, alone, inside

HOSTS = {
    "c": "int host(int a) {\n    begin(a);\n    if (a)\n        return 7;\n    end(a);\n    return 0;\n}",
    "java": "int host(int a) {\n    begin(a);\n    if (a > 0)\n        return 7;\n    end(a);\n    return 0;\n}",
}


def drawn(language, rounds):
    random = Random(0)
    for family in DIALECTS[language].families * rounds:
        yield family, alone(family, language, random)
        yield family, inside(HOSTS[language], family, language, random)


@pytest.mark.parametrize("language", DIALECTS)
def test_every_twin_parses_and_no_notation_is_left(language):
    for family, twins in drawn(language, 6):
        for code in (twins.flawed, twins.safe):
            assert Code(code, language).is_plain, (family.name, code)
            assert not re.search(r"\$[a-z]|<<|>>|~|^(reject|give|[-+!*] )", code, re.MULTILINE), (family.name, code)


@pytest.mark.parametrize("language", DIALECTS)
def test_twins_have_different_graphs_and_the_flaw_has_a_line(language):
    for family, twins in drawn(language, 1):
        flawed, safe = (fingerprint(poem.build_graph(code, language, "source")) for code in (twins.flawed, twins.safe))
        assert flawed != safe, family.name
        assert twins.lines, family.name


def test_the_flawed_line_is_counted_from_the_start_of_the_host():
    (family,) = (family for family in DIALECTS["c"].families if family.name == "gets")
    for seed in range(10):
        twins = inside(HOSTS["c"], family, "c", Random(seed))
        (number,) = twins.lines
        assert re.search(r"\bgets\(", twins.flawed.split("\n")[number - 1])
        assert not re.search(r"\bgets\(", twins.safe)
        assert "begin(a);" in twins.safe
        assert twins.safe.endswith("return 0;\n}")


def test_a_snippet_is_not_set_where_it_would_never_run():
    host = "void host(int a) {\n    switch (a) {\n    case 1: break;\n    case 2: return;\n    }\n}"
    assert inside(host, DIALECTS["c"].families[0], "c", Random(0)) is None
