"""However a file was saved, it has the same graph and lines, or its message names the cause."""

import pytest
from helpers.graphs import needs_javac, structure

import poem

C = """// café
#define TWICE(a) \\
    ((a) + (a))
int f(int a) {
#ifdef FAST
    a++;
#endif
    return TWICE(a) + sizeof "one \\
two";
} // end
"""
JAVA = '''// café
int f(int a) {
    return a + """
        one \\
        two""".length();
}
'''
SWIFT = '''// café
func f(_ a: Int) -> String {
    """
    one \\
    two \\(a)\\
    three \\\\
    """
}
'''
IR = """; café
define i32 @f(i32 %a) {
  ret i32 %a
}
"""
WAYS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "Latin-1": lambda text: text.encode("latin-1"),
    "no last newline": lambda text: text.rstrip().encode(),
    "NULs at the end": lambda text: text.encode() + bytes(9),
    "Ctrl-Z": lambda text: text.encode() + b"\x1a\r\n",
}


@pytest.mark.parametrize(
    ("language", "route", "text"),
    [
        ("c", "source", C),
        ("c", "compiler", C),
        ("opencl", "compiler", C),
        ("java", "source", JAVA),
        pytest.param("java", "compiler", JAVA, marks=needs_javac),
        ("swift", "source", SWIFT),
        ("llvm", "compiler", IR),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_ways_to_save(language, route, text):
    clean = poem.build_graph(text, language, route)
    assert "ERROR" not in clean.labels
    for way, save in WAYS.items():
        graph = poem.build_graph(save(text), language, route)
        assert structure(graph) == structure(clean), way
        assert graph.lines.tolist() == clean.lines.tolist(), way
    with pytest.raises(poem.PoemError, match="UTF-16"):
        poem.build_graph(text.encode("utf-16"), language, route)


def test_a_string_in_another_encoding_changes_only_its_own_label():
    text = 'char *f(void) { return "café"; }'
    clean, latin = (structure(poem.build_graph(text.encode(encoding))) for encoding in ("utf-8", "latin-1"))
    assert latin == ([label.replace("é", "\ufffd") for label in clean[0]], *clean[1:])


@pytest.mark.parametrize(("language", "text"), [("c", C), ("java", JAVA), ("swift", SWIFT)], ids=["c", "java", "swift"])
def test_no_break_spaces_between_tokens(language, text):
    pasted = text.replace("    return ", "\xa0\xa0return\xa0").replace(" f(", "\xa0f(").replace(" {", "\xa0{")
    clean, graph = (poem.build_graph(one, language, "source", function="f") for one in (text, pasted))
    assert structure(graph) == structure(clean)
