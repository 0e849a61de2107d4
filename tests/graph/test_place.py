import pytest
from hypothesis import given
from hypothesis import strategies as st

import poem
from poem.graph.place import place_graph
from poem.graph.program import fingerprint
from poem.graph.record import decode_record, encode_record

CODE = """int other(void) { return stranger(); }
int f(int *a, int m) {
    int n = size();
    unrelated();
    // a comment
    for (int i = 0; i < n; i++) {
        a[i] = inner(i);
    }
    return m;
}
"""


@pytest.mark.parametrize(("ir", "relations"), [("source", "paper"), ("source", "extended"), ("compiler", "paper")])
def test_a_place_has_its_line_its_body_and_what_flows_into_it(ir, relations):
    declarations = "\nint size(void), inner(int), stranger(void); void unrelated(void); "
    graph = poem.build_graph(declarations + CODE, ir=ir, relations=relations)
    labels = set(place_graph(graph, 7).labels)
    assert {"here: for_statement", "inner", "context: size", "context: function_definition"} <= labels
    assert not {"context: stranger", "context: unrelated"} & labels


def test_other_code_and_layout_do_not_change_a_place():
    moved = "int more;\n\n" + CODE.replace("stranger()", "1 + 2").replace("    ", "\t")
    first, second = (poem.build_graph(code, ir="source") for code in (CODE, moved))
    assert fingerprint(place_graph(first, 6)) == fingerprint(place_graph(second, 8))
    assert fingerprint(place_graph(first, 6)) != fingerprint(place_graph(first, 7))


@given(st.integers(1, 12))
def test_every_line_gives_a_sound_graph_or_an_error(line):
    graph = poem.build_graph(CODE, ir="source")
    if line in (5, 11, 12):
        with pytest.raises(poem.PoemError, match=f"no code starts on line {line}"):
            place_graph(graph, line)
    else:
        place = decode_record(encode_record(place_graph(graph, line)))  # which checks every index
        assert {at for at, label in zip(place.lines, place.labels, strict=True) if label.startswith("here: ")} == {line}
