import pytest
from helpers.flows import program_of

from poem.analysis import bottom_up
from poem.analysis.bottom_up import ProgramAnalysis
from poem.analysis.facts import flow_facts
from poem.support import worker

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


@pytest.mark.parametrize("children_fail", [False, True], ids=["children work", "children fail"])
def test_several_processes_find_what_one_does(children_fail, monkeypatch):
    wide = {f"w{n}.c": f"int g; void w{n}(int *p) {{ *p = g; w{(n + 1) % 14}(p); g = *p; }}" for n in range(14)}
    mutual = {
        "ping.c": "int g; int ping(int n) { g = n; return n ? pong(n) : g; }",
        "pong.c": "int g; int pong(int n) { set(g); return ping(n - 1); }",
    }
    program, started, command = program_of(FILES | wide | mutual), [], worker.module_command
    monkeypatch.setattr(bottom_up, "BYTES_FOR_A_PROCESS", 1)
    monkeypatch.setattr(
        worker,
        "module_command",
        lambda module: started.append(module) or command("absent" if children_fail else module),
    )
    assert flow_facts(program, 2, cache=False) == flow_facts(program, 1, cache=False)
    assert len(started) == 2


@pytest.mark.parametrize(
    "edit",
    [
        {"set.c": "int level;\nvoid set(int v) { if (v) level = v; }"},
        {"pong.c": "int level;\nint pong(int n) { level = 2; return ping(n - 1); }"},
        {"other.c": "extern int level; int *other(void) { return &level; }"},
    ],
    ids=["a callee changes", "a member changes", "an address is taken"],
)
def test_a_cached_recursion_follows_an_edit_to_another_file(edit, tmp_path, monkeypatch):
    monkeypatch.setenv("POEM_CACHE_DIR", str(tmp_path))
    files = FILES | {
        "ping.c": "int level, *p;\nint ping(int n) { level = 1; set(n); *p = level; n && pong(n); return level; }",
        "pong.c": "int pong(int n) { return ping(n - 1); }",
    }
    before, edited = flow_facts(program_of(files)), program_of(files | edit)
    after = flow_facts(edited)
    assert after == flow_facts(edited, cache=False)
    assert after.edges["ping.c"] != before.edges["ping.c"]
