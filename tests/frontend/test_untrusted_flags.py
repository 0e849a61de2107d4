"""Flags from a stranger's file must not make Clang write files, load plugins or run programs."""

import json
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

import poem
from poem.frontend.compile_commands import CompileCommands
from poem.frontend.flags import optimising_flags
from poem.tasks.vectorize.measure.loop_file import read_measurements
from poem.tasks.vectorize.model.dataset import loop_rows
from poem.tasks.vectorize.project import Project
from poem.toolchain.clang import zig_tool

FIXTURES = Path(__file__).parents[1] / "fixtures"
CODE = "void f(int *a, int n) { for (int i = 0; i < n; i++) a[i] *= FACTOR; }\n"
WRITING = [
    "-MD -MF made",
    "-MJ made",
    "-Wp,-MD,made",
    "-Xclang -dependency-file -Xclang made -Xclang -MT -Xclang a",
    "--serialize-diagnostics made",
    "-ftime-trace=made",
    "-fproc-stat-report=made",
    "-foptimization-record-file=made",
    "--config ./more",
    "@more",
    "-I @more",
    "-D @more",
]
RUNNING = ["-fplugin=./tool", "-fpass-plugin=./tool", "-Xclang -load -Xclang ./tool", "-fno-integrated-as -B."]


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.c").write_text(CODE)
    Path("more").write_text("-DA -DB -MD -MF made")
    for name in ("tool", "as", "clang"):
        Path(name).write_text("#!/bin/sh\ntouch made\n")
        Path(name).chmod(0o755)
    return tmp_path


def describe(*arguments):
    Path("compile_commands.json").write_text(json.dumps([{"directory": ".", "file": "a.c", "arguments": arguments}]))


@pytest.mark.parametrize("flags", WRITING)
def test_the_flags_tried_here_do_write_if_clang_gets_them(project, flags):
    command = [*zig_tool("clang"), "-DFACTOR=3", *flags.split(), "-c", "a.c"]
    subprocess.run(command, capture_output=True, check=False)
    assert Path("made").exists()


def test_a_database_makes_nothing_happen(project):
    describe("./clang", "-O3", *" ".join(WRITING + RUNNING).split(), "-DFACTOR=37")
    before = set(project.rglob("*"))
    (graph,) = poem.build_graphs("a.c", ir="compiler", cache=False)
    assert "i32 37" in graph.labels
    compiler = Project(None, (), None, guard=False).compiler_for(Path("a.c"))
    assert compiler.flags == ("-O3", "-DA", "-DB", "-I", f"{project}/@more", "-DFACTOR=37")
    assert compiler.analyse(CODE.encode()).copies
    assert set(project.rglob("*")) == before


@pytest.mark.parametrize("form", ["{}", "-Wp,{}", "-Xclang {}", "-Xpreprocessor {}", "-Xclang @flags", "@flags"])
def test_no_way_of_handing_on_a_flag_admits_more(project, form):
    for word in [*" ".join(WRITING + RUNNING).split(), "--target=amdgcn", "--target=x86_64-/../more", "--coverage"]:
        Path("flags").write_text(word)
        assert set(optimising_flags(form.format(word).split(), project)) <= {"-I", str(project), "-DA", "-DB"}


def test_a_measurement_file_makes_nothing_happen(project):
    measured = read_measurements(FIXTURES / "v1.loops.jsonl")
    conditions = replace(measured.conditions, flags=("-O3", "-I", "@more", *" ".join(RUNNING).split()))
    assert len(loop_rows(replace(measured, conditions=conditions), None, 1).samples)
    assert not Path("made").exists()


def test_no_path_reads_as_a_file_of_flags(project):
    assert optimising_flags(["-I@more"], Path()) == ("-I", f"{project}/@more")


@pytest.mark.parametrize("odd", ["-DA=\0", "-I\ud800", 3, None])
def test_what_no_command_can_hold_is_named(project, odd):
    describe("cc", odd)
    with pytest.warns(poem.PoemWarning, match="entry 1 is no command"):
        assert CompileCommands(project).flags_of(Path("a.c")) == ()


@pytest.mark.parametrize("command", ["", "cc\N{NO-BREAK SPACE}-DA\N{NO-BREAK SPACE}a.c"])
def test_a_command_that_is_not_split_into_words_is_named(project, command):
    Path("compile_commands.json").write_text(json.dumps([{"directory": ".", "file": "a.c", "command": command}]))
    with pytest.warns(poem.PoemWarning, match="entry 1 is no command: it needs a compiler and a file"):
        assert CompileCommands().flags_of(Path("a.c")) == ()


def test_one_broken_command_costs_no_other_file_its_flags(project):
    commands = {"a.c": 'cc "-DA=1 2"', "b.c": 'cc "open'}
    entries = [{"directory": ".", "file": file, "command": command} for file, command in commands.items()]
    Path("compile_commands.json").write_text(json.dumps(entries), "utf-16")
    assert CompileCommands().flags_of(Path("a.c")) == ("-DA=1 2",)
    with pytest.warns(poem.PoemWarning, match="entry 2 is no command: No closing quotation"):
        assert CompileCommands().flags_of(Path("b.c")) == ()
