import pytest
from helpers.flows import program_of

from poem.analysis.bottom_up import ProgramAnalysis
from poem.analysis.facts import flow_facts

FILES = {
    "set.c": "int level;\nvoid set(int v) { level = v; }",
    "use.c": "extern int level;\nint use(int *p) { level = 1; set(2); *p = 3; return level; }",
    "main.c": "int odd(int n) { return n && !odd(n - 1); }\nint main(void) { int a; use(&a); return odd(a); }",
    "other.c": "void other(void) {}",
}


@pytest.mark.parametrize(
    ("edit", "redone"),
    [
        ({}, set()),
        ({"set.c": "\n\n" + FILES["set.c"]}, {"set"}),
        ({"set.c": "int level;\nvoid set(int v) { if (v) level = v; }"}, {"set", "use"}),
        ({"other.c": "extern int level; int *other(void) { return &level; }"}, {"other", "set", "use", "main"}),
    ],
    ids=["nothing", "lines move", "a summary changes", "an address is taken"],
)
def test_an_edit_redoes_only_what_it_affects_and_agrees_with_a_cold_run(edit, redone, tmp_path, monkeypatch):
    monkeypatch.setenv("POEM_CACHE_DIR", str(tmp_path))
    assert ProgramAnalysis(program_of(FILES)).computed >= {"set", "use", "odd", "main", "other"}
    edited = program_of(FILES | edit)
    assert ProgramAnalysis(edited).computed & {"set", "use", "odd", "main", "other"} == redone
    assert flow_facts(edited) == flow_facts(edited, cache=False)
