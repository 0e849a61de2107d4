"""In `cases/`, a line with `// sees a b` is reached by those that say `// stores a` and `// stores b`, and by no other
line that has a name."""

import re
import shutil
from pathlib import Path

import pytest
from helpers.flow_truth import compare
from helpers.flows import facts_of


@pytest.mark.parametrize("path", sorted((Path(__file__).parent / "cases").iterdir()), ids=lambda path: path.name)
def test_each_use_sees_the_stores_that_its_comment_names(path):
    text = path.read_text()
    lines = dict(enumerate(text.splitlines(), 1))
    names = {number: found[1] for number, line in lines.items() if (found := re.search(r"// stores (\w+)", line))}
    expected = {n: set(found[1].split()) for n, line in lines.items() if (found := re.search(r"//.* sees\b(.*)", line))}
    facts = facts_of({path.name: text})
    seen = {number: set() for number in expected}
    for relation, source, target in facts.edges[path.name]:
        if relation == "Memory" and source.location.line in names and target.location.line in seen:
            seen[target.location.line].add(names[source.location.line])
    assert expected and seen == expected
    assert not facts.bounds


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
def test_every_store_that_a_load_really_saw_has_an_edge(tmp_path):
    comparisons = list(compare(range(16), tmp_path))
    for comparison in comparisons:
        assert comparison.observed <= comparison.edges, f"seed {comparison.seed}"
    observed, edges = (sum(len(getattr(each, name)) for each in comparisons) for name in ("observed", "edges"))
    assert 1000 < observed < edges < 2 * observed


def test_edges_cross_files():
    facts = facts_of(
        {"a.c": "int g;\nvoid set(void) { g = 1; }", "b.c": "extern int g;\n\nint f(void) { set(); return g; }"}
    )
    assert [(e.source.path, e.source.location.line, e.target.location.line) for e in facts.edges["b.c"]] == [
        ("a.c", 2, 3)
    ]
