"""The compiler route, flags, headers and tables."""

import json

import pytest
from helpers.graphs import Program

import poem
from poem.frontend.languages import language_named
from poem.tasks.scan.files.targets import Excludes, find_targets

C_HEADER = "static int f(int new) { return new; }"
CPP_HEADER = "namespace a { inline int f() { return 1; } }"
FOR_BOTH = f'#ifdef __cplusplus\nextern "C" {{\n#endif\n{C_HEADER}\n#ifdef __cplusplus\n}}\n#endif\n'


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_only_the_users_functions_become_nodes(tmp_path):
    text = """#include <bits/stdc++.h>
        struct A { std::string s; A(int n); int unused() { return 2; } };
        A::A(int n) : s(n, 'a') {}
        template <class T> T twice(T a) { return a + a; }
        int main() { int n; std::cin >> n; std::vector<int> v(n); A a(n);
            std::sort(v.begin(), v.end(), [](int p, int q) { return p > q; }); return twice(n); }
    """
    write(tmp_path, {"a.cpp": text})
    graphs = {one.function: one for one in poem.build_graphs(tmp_path, ir="compiler", per="function", cache=False)}
    assert {name: graph.ir_route for name, graph in graphs.items()} == dict.fromkeys(
        ("unused", "A", "twice", "main"), "llvm"
    )
    labels = graphs["main"].labels
    assert {"call ptr operator>>", "global cin", "alloca class.vector", "invoke void sort", "icmp sgt i32"} <= set(
        labels
    )
    assert not [label for label in labels if "_Z" in label]
    assert len(labels) - graphs["main"].ast_size < 100


def test_a_constructor_is_linked_and_implicit_members_are_left_out():
    text = """
        struct L { L(); }; struct B { L l; };
        struct A { A(int); int m; };
        A::A(int n) { m = n; }
        void f() { A a(1); B b; }
    """
    program = Program(text, "cpp", "compiler")
    assert {name[-1] for name in program.targets("ControlFlow", "call void function@4")} == {"3"}
    assert "call void B" in program.labels
    assert 1 not in program.graph.lines[program.graph.ast_size :]


def test_each_language_gets_its_own_standard(tmp_path):
    text = "consteval int one() { return 1; }\nint f() { return one(); }"
    write(tmp_path, {"a.cc": text, "b.c": "int g(void) { return 1; }"})
    assert [one.ir_route for one in poem.build_graphs(tmp_path)] == ["source", "llvm"]
    assert [one.ir_route for one in poem.build_graphs(tmp_path, flags=["-std=c++20", "-std=c99"])] == ["llvm"] * 2
    entry = {"directory": ".", "file": "a.cc", "command": "g++ -std=gnu++2a -fno-rtti -c a.cc"}
    write(tmp_path, {"compile_commands.json": json.dumps([entry])})
    assert [one.ir_route for one in poem.build_graphs(tmp_path)] == ["llvm"] * 2


@pytest.mark.parametrize(
    ("sources", "header", "language"),
    [
        (["a.c"], C_HEADER, "c"),
        (["a.c"], CPP_HEADER, "c"),
        (["a.cc"], "inline int f() { return 1; }", "cpp"),
        (["a.cc"], FOR_BOTH, "c"),
        (["a.c", "fuzz.cc"], C_HEADER, "c"),
        (["a.c", "b.cc"], CPP_HEADER, "cpp"),
        ([], C_HEADER, "c"),
        ([], CPP_HEADER, "cpp"),
    ],
)
def test_a_header_is_in_the_language_of_its_project(tmp_path, sources, header, language):
    write(tmp_path, {"include/a.h": header} | {f"src/{name}": "int x;" for name in sources})
    assert next(poem.build_graphs(tmp_path, ir="source", jobs=1)).language == language
    (tmp_path / ".git").mkdir()
    assert next(poem.build_graphs(tmp_path / "include" / "a.h", ir="source")).language == language


def test_a_named_language_wins_over_the_project(tmp_path):
    write(tmp_path, {"a.h": CPP_HEADER, "a.cc": "int x;"})
    with pytest.warns(poem.PoemWarning, match=r"1 file in other languages not read \(1 \.cc\)"):
        assert [one.language for one in poem.build_graphs(tmp_path, "c", "source")] == ["c"]


def test_the_command_takes_the_usual_name(cli, tmp_path):
    write(tmp_path, {"a.txt": CPP_HEADER})
    assert cli("graph", tmp_path / "a.txt", "--language", "C++", "--ir", "source").lines[0]["language"] == "cpp"


def test_spellings_in_tables():
    assert set(map(language_named, ["C++", " cpp", "CXX", "GNU C++17 (64)", "C++14 (GCC 5.4.1)"])) == {"cpp"}
    assert [*map(language_named, ["C", "C#"])] == ["c", "c#"]


def test_a_scan_tells_cpp_from_c(tmp_path):
    write(tmp_path, {"a.c": "", "a.h": "", "b.cpp": "", "b.hpp": ""})
    languages = {target.path.name: target.language for target in find_targets([tmp_path], Excludes(), print).targets}
    assert languages == {"a.c": "c", "a.h": "c", "b.cpp": "cpp", "b.hpp": "cpp"}
