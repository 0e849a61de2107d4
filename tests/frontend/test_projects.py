import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import poem
from poem.frontend import cache
from poem.frontend.build import Builder
from poem.frontend.flags import parsing_flags
from poem.frontend.job import Job
from poem.graph.store import from_bytes

FUNCTION = "int f(int a) { return a; }\n"
NEEDS_FLAGS = '#include "limit.h"\nint f(int a) { return a * LIMIT + EXTRA; }\n'


def make(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def found_in(folder, **options):
    return [
        Path(graph.path).relative_to(folder).as_posix() for graph in poem.build_graphs(folder, ir="source", **options)
    ]


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
@pytest.mark.parametrize("start", [".", "src"])
def test_a_folder_gives_what_git_would_keep(tmp_path, start):
    names = "a.c build/b.c src/a.c src/build/c.c src/gen_x.c src/gen_keep.c src/deep/gen_y.c src/deep/z.c src/top.c"
    make(tmp_path, dict.fromkeys(["top.c", *names.split()], FUNCTION))
    rules = {".gitignore": "build/\r\ngen_*\r\n/top.c\r\n\\\r\n", "src/.gitignore": "!gen_keep.c\ndeep/z.c\n"}
    make(tmp_path, rules)
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    command = ["git", "ls-files", "--others", "--exclude-standard", "*.c"]
    kept = subprocess.run(command, cwd=tmp_path / start, capture_output=True, text=True, check=True).stdout.split()
    assert sorted(found_in(tmp_path / start)) == kept


def test_a_folder_of_several_languages(tmp_path):
    make(tmp_path, {"a.C": FUNCTION, "b.java": "class B {}", "c.swift": "let c = 1", "d.cl": FUNCTION, "e.txt": "x"})
    assert found_in(tmp_path) == ["a.C", "b.java", "c.swift", "d.cl"]
    assert found_in(tmp_path, language="java") == ["b.java"]


def test_one_graph_for_each_function_each_on_its_own_route(tmp_path):
    make(
        tmp_path,
        {"a.c": "int f(void) { return 1; } int g(void) { return f(); }\n#ifdef NO\nint h() { return 3; }\n#endif\n"},
    )
    graphs = list(poem.build_graphs(tmp_path, per="function"))
    assert [(graph.function, graph.ir_route) for graph in graphs] == [("f", "llvm"), ("g", "llvm"), ("h", "source")]
    assert graphs[1].labels[graphs[1].ast_size :] == ["call i32 f", "ret i32"]
    assert [graph.function for graph in poem.build_graphs(tmp_path, function="g")] == ["g"]


@pytest.mark.parametrize("form", ["command", "arguments"])
def test_a_compilation_database_gives_flags_and_nothing_in_it_runs(tmp_path, form):
    make(
        tmp_path,
        {"src/a.c": NEEDS_FLAGS, "inc dir/limit.h": "#define LIMIT 77\n", "build/cc": "#!/bin/sh\ntouch ran\n"},
    )
    (tmp_path / "build/cc").chmod(0o755)
    make(tmp_path, {"build/more": "-MJ made"})
    words = [
        *("./cc", "-I", "../inc dir", "-DEXTRA=5", "-fplugin=./no.so", "-Xclang", "-load", "-Xclang", "./no.so"),
        *("-wrapper", "./cc", "-B.", "@more", "-fconserve-stack", "-Werror", "-MD", "-MF", "deps", "-o", "a.o", "-c"),
    ]
    entry = {"directory": str(tmp_path / "build"), "file": "../src/a.c"}
    entry[form] = words if form == "arguments" else " ".join(f'"{word}"' for word in words)
    make(tmp_path, {"build/compile_commands.json": json.dumps([entry])})
    before = set(tmp_path.rglob("*"))
    (graph,) = poem.build_graphs(tmp_path / "src", ir="compiler")
    assert {"i32 77", "i32 5"} <= set(graph.labels)
    assert set(tmp_path.rglob("*")) == before


def test_a_function_does_not_get_those_that_a_macro_above_it_defines(tmp_path):
    make(
        tmp_path, {"a.c": "#define MAKE(f) int f(int a) { return a + 1; }\nMAKE(x)\nMAKE(y)\nint z(void) { return 0; }"}
    )
    (graph,) = poem.build_graphs(tmp_path, per="function")
    assert graph.labels[graph.ast_size :] == ["ret i32", "i32 0"]


def test_only_flags_that_affect_parsing_pass():
    given = "-O2 -Iinc -isystem sys -D A=1 -UB -D@file -std=gnu11 -Xlinker -DC -include @x -fpass-plugin=p -mavx2"
    assert parsing_flags(given.split(), "c", Path("/p")) == (
        *("-I", "/p/inc", "-isystem", "/p/sys", "-DA=1", "-UB", "-std=gnu11", "-include", "/p/@x", "-mavx2"),
    )


@pytest.mark.parametrize(
    ("text", "cause"), [("[{", "not valid JSON"), ("{}", "JSON list"), ('[{"file": "a.c"}]', "entry 1")]
)
def test_a_bad_compilation_database_is_named(tmp_path, text, cause):
    make(tmp_path, {"a.c": FUNCTION, "compile_commands.json": text})
    with pytest.raises(poem.PoemError, match=f"compile_commands.json: .*{cause}"):
        poem.build_graphs(tmp_path, compile_commands=tmp_path)
    with pytest.warns(poem.PoemWarning, match=cause):
        assert len(list(poem.build_graphs(tmp_path))) == 1


def test_the_cache_follows_content_headers_and_flags(tmp_path, monkeypatch):
    builds = []
    monkeypatch.setattr(cache, "Builder", lambda job, content: builds.append(job) or Builder(job, content))
    monkeypatch.setenv("POEM_CACHE_DIR", str(tmp_path / "cache"))

    def constants(name="a.c", extra=5):
        (graph,) = from_bytes(cache.stored_graphs(Job("c", str(tmp_path / name), flags=(f"-DEXTRA={extra}",))))
        return sorted(label for label in graph.labels if label.startswith("i32 ")), len(builds)

    make(tmp_path, {"a.c": NEEDS_FLAGS, "copy.c": NEEDS_FLAGS})
    assert constants() == ([], 1)
    make(tmp_path, {"limit.h": "#define LIMIT 77\n"})
    assert constants() == constants() == constants("copy.c") == (["i32 5", "i32 77"], 2)
    make(tmp_path, {"limit.h": "#define LIMIT 88\n"})
    assert constants() == (["i32 5", "i32 88"], 3)
    assert constants(extra=6) == (["i32 6", "i32 88"], 4)
    for entry in (tmp_path / "cache").glob("*/*/*"):
        os.truncate(entry, 30)
    assert constants() == (["i32 5", "i32 88"], 5)
    monkeypatch.setattr(cache, "package_digest", lambda packages: b"another version")
    assert constants() == (["i32 5", "i32 88"], 6)
