import os
from pathlib import Path

import pytest
from llvmlite import binding as llvm

import poem
from poem.frontend.syntax.source import MAX_SOURCE_BYTES

FUNCTION = "/* caf\xe9 */\nint f(int a) {\n  return a + 1; // one\n}\n"
IR = "define i32 @f(i32 %a) {\n  %b = add i32 %a, 1\n  ret i32 %b\n}\ndefine void @g() {\n  ret void\n}\n"


def write(name, content=FUNCTION):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def script(name, body):
    Path(write(name, f"#!/bin/sh\n{body}\n")).chmod(0o755)
    return f"./{name}"


def test_json_has_the_documented_keys(cli):
    result = cli("graph", write("a.c"))
    (line,) = result.lines
    assert (result.status, result.err) == (0, "")
    assert [line[key] for key in ("path", "function", "language", "ir_route")] == ["a.c", None, "c", "llvm"]
    assert list(line["edges"]) == list(poem.RELATIONS)
    assert {"view": "ir", "label": "add i32", "line": 3, "span": [38, 39]} in line["nodes"]


def test_flags_before_and_after_the_dashes(cli):
    Path("inc").mkdir()
    write("inc/a.h", "#define A 70\n")
    result = cli(
        "graph",
        write("a.c", "#include <a.h>\nint f() { return A + B + C; }"),
        "-I",
        "inc",
        "-DB=5",
        "--",
        "-DC=2",
        "-O3",
    )
    assert "i32 77" in [node["label"] for node in result.lines[0]["nodes"]]
    assert "ignoring flags that do not affect parsing: -O3" in result.err


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("c", FUNCTION),
        ("java", FUNCTION),
        ("swift", "/* caf\xe9 */\nfunc f(a: Int) -> Int {\n  return a + 1 // one\n}\n"),
    ],
)
def test_a_file_gives_the_same_graph_however_it_was_saved(cli, language, text):
    contents = [text, "\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", "\r"), text.encode("latin-1")]
    result = cli("graph", *(write(f"{index}.{language}", content) for index, content in enumerate(contents)))
    shapes = [([(n["label"], n["line"]) for n in one["nodes"]], one["edges"], one["ir_route"]) for one in result.lines]
    assert shapes == [shapes[0]] * 5
    for content, line in zip(contents, result.lines, strict=True):
        start, end = next(node["span"] for node in line["nodes"] if node["label"] == "return")
        assert (content if isinstance(content, bytes) else content.encode())[start:end] == b"return"


def test_odd_file_names(cli):
    names = [
        "with space.c",
        "-dash.c",
        "@at.c",
        "quo\"te'.c",
        "new\nline.c",
        "$(touch ran).c",
        os.fsdecode(b"caf\xe9.c"),
    ]
    for name in names:
        write(name)
    assert {(line["path"], line["ir_route"]) for line in cli("graph", ".").lines} == {(name, "llvm") for name in names}
    for form in ("dot", "graphml", "html", "store"):
        assert cli("graph", ".", "--format", form, "-o", "out").status == 0


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("empty.c", lambda name: write(name, ""), "no code"),
        ("comment.java", lambda name: write(name, "// nothing\n"), "no code"),
        ("binary.c", lambda name: write(name, bytes(range(256))), "not source text"),
        ("wide.c", lambda name: write(name, FUNCTION.encode("utf-16")), "UTF-16"),
        ("huge.c", lambda name: os.truncate(write(name), MAX_SOURCE_BYTES * 100), "limit of 32 MiB"),
        ("deep.c", lambda name: write(name, "int a = " + "(" * 100_000), "nested"),
        ("loop.c", lambda name: Path(name).symlink_to(name), "symbolic links"),
        ("pipe.c", os.mkfifo, "not a regular file"),
        ("missing.c", lambda name: None, "No such file"),
        ("notes.txt", write, "name its language"),
        ("folder", os.mkdir, "files in this folder"),
        ("text.ll", lambda name: write(name, "define what"), "not valid LLVM IR"),
        ("unsound.ll", lambda name: write(name, IR.replace("%a, 1", "%b, 1")), "not valid LLVM IR"),
        ("cut.bc", lambda name: write(name, llvm.parse_assembly(IR).as_bitcode()[:200]), "LLVM"),
    ],
)
def test_a_bad_file_gets_one_line_and_the_others_are_done(cli, name, make, cause):
    make(name)
    result = cli("graph", name, write("good.c"))
    assert result.is_refusal(name, cause)
    assert [line["path"] for line in result.lines] == ["good.c"]


def test_a_folder_that_links_to_itself(cli):
    write("a.c")
    Path("again").symlink_to(".")
    assert [line["path"] for line in cli("graph", ".").lines] == ["a.c"]


@pytest.mark.parametrize(
    ("body", "cause"), [("sleep 100 & echo $! > pid; wait", "longer than 1 s"), ("kill -SEGV $$", "without a message")]
)
@pytest.mark.usefixtures("new_children")
def test_a_compiler_that_hangs_or_crashes(cli, body, cause):
    arguments = ("graph", write("a.c"), "--clang", script("cc", body), "--timeout", 1)
    (line,) = cli(*arguments).lines
    assert line["ir_route"] == "source"
    assert cause in line["ir_note"]
    assert cli(*arguments, "--ir", "compiler").is_refusal("a.c", cause)


@pytest.mark.usefixtures("new_children")
def test_a_crashed_worker_costs_one_file(cli):
    compiler = script("cc", 'if grep -q fatal; then kill -9 $PPID; else echo "error: no" >&2; exit 1; fi')
    result = cli("graph", write("a.c", "int fatal;"), write("b.c"), "--clang", compiler, "--jobs", 1)
    assert "a.c: building its graph crashed" in result.err
    assert (result.status, [line["path"] for line in result.lines]) == (2, ["b.c"])


def test_a_missing_compiler_is_told_once(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = cli("graph", write("A.java"), write("B.java"))
    assert [line["ir_route"] for line in result.lines] == ["source", "source"]
    assert result.err == "poem: warning: javac is not on PATH, so Java takes the source route\n"


def test_ir_files_give_the_ir_view_alone(cli):
    text, binary = cli(
        "graph", write("a.ll", IR), write("a.bc", llvm.parse_assembly(IR).as_bitcode()), "--function", "f"
    ).lines
    assert [(node["view"], node["label"]) for node in text["nodes"]] == [
        ("ir", label) for label in ("param i32", "add i32", "ret i32", "i32 1")
    ]
    assert (binary["nodes"], binary["edges"]) == (text["nodes"], text["edges"])


def test_a_stored_corpus_converts_back(cli):
    direct = cli("graph", write("a.c"), write("b.cl"))
    assert cli("graph", "a.c", "b.cl", "-o", "all.graphs").status == 0
    assert cli("graph", "all.graphs").out == direct.out


def test_nothing_is_lost_to_a_mistake(cli):
    assert cli("graph", write("a.c"), "-o", "a.c").is_refusal("input too")
    assert cli("graph", "a.c", "--function", "nope", "-o", write("old.json", "old")).is_refusal("nope")
    assert (Path("a.c").read_text(), Path("old.json").read_text()) == (FUNCTION, "old")
