"""Which functions are found, and what a fault costs."""

from contextlib import suppress
from pathlib import Path

import pytest
from helpers.graphs import Program
from helpers.invariants import assert_well_formed
from hypothesis import given, settings
from hypothesis.strategies import randoms

import poem
from poem.frontend.languages import grammar_of

SHAPES = (Path(__file__).parents[2] / "fixtures" / "pinned" / "shapes.cpp").read_text()


def names(text):
    return [function.name for function in grammar_of("cpp").outline(text.encode()).functions]


@pytest.mark.parametrize(
    ("head", "name"),
    [
        ("A::A(int x, B b = {}) : a{x}, Base<T>(x), c{1}", "A"),
        ("virtual ~ A() override", "~A"),
        ("template <class T, int N = (1 > 0)> const T &ns::B<T>::get(int x) const &", "get"),
        ("bool operator < (const A &x) const noexcept(true)", "operator<"),
        ("int operator()(int x)", "operator()"),
        ("A &operator=(A &&x)", "operator="),
        ("explicit operator std::vector<int>() const", "operator std::vector<int>"),
        ("friend std::ostream &operator<<(std::ostream &x, A)", "operator<<"),
        ("[[nodiscard]] static auto f(int x) -> decltype(g(x))", "f"),
        ("std::function<void(int)> f(int x)", "f"),
        ("template <class T> requires requires(T t) { t.a; } void f(T x)", "f"),
        ("template <> void f<int>(int x)", "f"),
        ("struct A *f(int x)", "f"),
        ("LIB_API LIB_INLINE Status f(int x) LOCKS_EXCLUDED(mutex)", "f"),
        ("LIB_CONSTEXPR A(int x) LIB_NOEXCEPT : a(x)", "A"),
        ("TEST_F(Suite, Case)", "TEST_F"),
    ],
)
def test_heads(head, name):
    text = (
        f"namespace a::b {{ class LIB_API A final : public B<int> {{ public: {head} {{\nuse(x); }} int m{{1}}; }}; }}"
    )
    assert names(text) == [name]
    for program in Program(text, "cpp"), Program(text, "cpp", function=name):
        assert "ERROR" not in program.labels
        assert program.inputs("call use@2") == {(0, "param@1" if "x)" in head or "x," in head else "global x@2")}


def test_what_is_no_function():
    text = """
        enum class E : int { a = f(1) }; int table[] = { g(1) }; std::function<int(int)> h{k};
        struct ALIGNED(8) S : decltype(f()) { S() = default; virtual int v() = 0; };
        const char *text = R"(int f() {)";
        #ifndef __cplusplus
        int only_in_c() { return 0; }
        #endif
        #ifdef __cplusplus
        extern "C" { int last() try { return 1; } catch (...) { return 2; } }
        #endif
    """
    assert names(text) == ["last"]


def test_methods_stand_within_their_class():
    program = Program("class A {\nint f() { return 1; }\n};", "cpp")
    parents = {child: parent for parent, child in program.graph.edges["ASTChild"].tolist()}
    assert program.labels[parents[program.labels.index("function_definition")]] == "field_declaration_list"


@pytest.mark.parametrize("fault", ["int x = ;", "MAGIC(@, <) x y z", "if (x) {", "f(x;", "x <<< 1 ]"])
def test_a_fault_costs_only_its_function(fault):
    text = f"struct A {{\n  void bad() {{\n    {fault}\n  }}\n  int good(int n) {{ return n; }}\n}};\nvoid last() {{}}"
    assert names(text) == ["bad", "good", "last"]
    assert Program(text, "cpp").inputs("ret@5") == {(0, "param@5")}


def test_code_that_gave_no_function_is_reported(tmp_path):
    (file := tmp_path / "a.cpp").write_text("struct A { A(int); };\nint f() { return 1; }\nauto g = [] { return 2; };")
    with pytest.warns(poem.PoemWarning, match=r"a\.cpp:3: code was not read") as warned:
        assert [graph.function for graph in poem.build_graphs(file, ir="source", per="function")] == ["f"]
    assert len(warned) == 1


@settings(max_examples=40)
@given(randoms(use_true_random=True))
def test_damaged_code_gives_a_sound_graph(random):
    words = SHAPES.split(" ")
    for _ in range(random.randint(1, 30)):
        words[random.randrange(len(words))] = random.choice([*words, "", "\n#pragma omp for private(size\n"])
    text = " ".join(words)
    with suppress(poem.PoemError):
        assert_well_formed(poem.build_graph(text, "cpp", "source"), text.encode())
