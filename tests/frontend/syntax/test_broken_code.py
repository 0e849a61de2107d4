"""However code is damaged, its graph is well formed."""

import re
from pathlib import Path

import pytest
from helpers.invariants import assert_well_formed
from hypothesis import given, settings
from hypothesis.strategies import randoms

import poem
from poem.frontend.discovery import language_of

EXAMPLES = sorted(path for path in (Path(__file__).parents[3] / "examples").glob("*.*") if path.suffix != ".json")


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
@settings(max_examples=100)
@given(randoms(use_true_random=True))
def test_tokens_dropped_and_swapped(path, random):
    tokens = re.findall(r"\w+\s*|\S\s*", path.read_text())
    for _ in range(random.randint(1, 8)):
        tokens[random.randrange(len(tokens))] = random.choice(["", random.choice(tokens)])
    text = "".join(tokens)
    assert_well_formed(poem.build_graph(text, language_of(path), "source"), text.encode())


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("c", b"int f(#e b) { int );\n#e b) { return "),
        ("java", b'a(); try (H": [[b(); } c();'),
        ("swift", b'= )\n"-)\n}})\n}}'),
    ],
)
def test_a_last_token_that_takes_in_what_was_added_for_the_parser(language, text):
    graph = poem.build_graph(text, language, "source")
    assert_well_formed(graph, text)
    assert graph.spans.max() == len(text)


@pytest.mark.parametrize(
    ("language", "opening", "count"),
    [("c", ";a(", 1000), ("c", '\\"', 20_000), ("swift", "/* ", 1000), ("swift", "#if a\n", 4000)],
)
def test_a_function_before_many_things_that_never_end(language, opening, count):
    function = {"c": "int f(int a) { return a; }", "swift": "func f(a: Int) { g(a) }"}[language]
    graph = poem.build_graph(function + "\n" + opening * count, language, "source")
    assert graph.labels[: graph.ast_size].count("param") == 2


def test_text_that_no_encoding_can_hold():
    with pytest.raises(poem.PoemError, match="character 8 is half a surrogate pair"):
        poem.build_graph('s(a, "x\ud83d");')


def test_ir_positions_that_are_inlined_at_themselves():
    text = """
        define void @f() { ret void }
        !llvm.module.flags = !{!0}
        !llvm.dbg.cu = !{!3}
        !places = !{!1}
        !0 = !{i32 2, !"Debug Info Version", i32 3}
        !1 = distinct !DILocation(line: 1, scope: !2, inlinedAt: !1)
        !2 = distinct !DISubprogram(name: "f", spFlags: DISPFlagDefinition, unit: !3)
        !3 = distinct !DICompileUnit(language: DW_LANG_C, file: !4)
        !4 = !DIFile(filename: "f.c", directory: "")
    """
    assert poem.build_graph(text, "llvm").labels == ["ret void"]
