from helpers.flows import facts_of, quoted_edges

from poem.analysis import engine, memory
from poem.analysis.memory_edges import NEAREST_STORES


def test_arguments_reach_parameters_and_results_reach_calls():
    text = "int f(int a, int b) { return a; } int g(void) { return f(1, 2); }"
    assert quoted_edges(text, "Call") == {("1", "a"), ("2", "b"), ("return a;", "f(1, 2)")}


def test_a_condition_leads_to_the_first_statement_of_each_side():
    text = "void f(int a) { if (a) yes(); else no(); while (a > 1) {} after(); }"
    assert {first for _, first in quoted_edges(text, "TrueBranch")} == {"yes()", "a"}
    assert {first for _, first in quoted_edges(text, "FalseBranch")} == {"no()", "after()"}


def test_a_much_used_global_gives_few_edges_and_says_so():
    count = 300
    facts = facts_of("int g;" + "".join(f"int f{n}(void) {{ return g++; }}\n" for n in range(count)))
    assert len(facts.edges["a.c"]) == count * NEAREST_STORES
    assert any("many stores" in bound.reason for bound in facts.bounds)


def test_a_long_summary_keeps_the_nearest_effects_and_says_so():
    names = [f"g{n}" for n in range(200)]
    text = f"int near, {', '.join(names)};\nvoid far(void) {{ {' = '.join(names)} = 0; }}\n"
    text += "void f(void) { far(); near = 1; }\nint main(void) { f(); return near; }"
    assert ("near", "near") in quoted_edges(text, "Memory")
    assert ("far", 2) in {(bound.function, bound.line) for bound in facts_of(text).bounds}


def test_a_function_whose_work_runs_out_is_reported_and_may_write_what_it_is_handed(monkeypatch):
    monkeypatch.setattr(engine, "MOST_WORK", 50)
    text = f"void slow(int *p) {{ {'if (g()) *p = 1;' * 50} }} int f(void) {{ int a; slow(&a); return a; }}"
    assert [bound.function for bound in facts_of(text).bounds] == ["slow"]
    assert ("slow(&a)", "a") in quoted_edges(text, "Memory")


def test_work_is_bounded_within_one_block_too(monkeypatch):
    monkeypatch.setattr(memory, "MOST_COMPARISONS", 1000)
    text = "void f(int *a) {" + "".join(f"a[{n}] = 1;" for n in range(100)) + "}"
    assert ["too much work" in bound.reason for bound in facts_of(text).bounds] == [True]


def test_wide_recursion_ends_and_is_reported():
    text = "".join(f"void f{n}(int *p) {{ if (*p) f{(n + 1) % 40}(p + 1); }}\n" for n in range(40))
    assert ["recursion" in bound.reason for bound in facts_of(text).bounds].count(True) == 1
