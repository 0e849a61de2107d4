"""Odd names and code reach compilers, files and the terminal as text."""

import csv
import io
import json
import os
import pty
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree

import pytest
from helpers.loops import BYTES
from helpers.processes import started

import poem
from poem.report.tables import as_csv
from poem.tasks.scan.files.sources import Sources
from poem.tasks.scan.report.sarif import sarif
from poem.tasks.scan.results import Scan
from poem.tasks.vectorize.report import unified_diff

pytestmark = pytest.mark.usefixtures("cli")
NAMES = ["-x", "@r", "a b ", "q\"'\\", "n\nl", "\x1b[2J", "{0}[a](b)", "$(x)`y`;", "<b>&", "a:b", "é", "\udcff"]
ESCAPE = "\x1b]0;title\x07"


def write_in_each(suffix, text, beside, names=NAMES):
    for name in names:
        Path(name).mkdir()
        Path(name, name + suffix).write_text(text)
        for other, content in beside.items():
            Path(name, other).write_text(content)
    return [f"./{name}/{name}{suffix}" for name in names]


def on_a_terminal(*arguments, **options):
    ours, theirs = pty.openpty()
    shown = b""
    with started(*arguments, stdout=theirs, stderr=theirs, **options) as process, os.fdopen(ours, "rb", 0) as screen:
        os.close(theirs)
        with suppress(OSError):  # the terminal's end of file
            while piece := screen.read(1 << 16):
                shown += piece
        assert process.wait() == 0, shown
    return shown.decode()


def test_clang_finds_headers_in_any_folder():
    paths = write_in_each(".c", '#include "k.h"\nint f(void) { return K; }', {"k.h": "#define K 77\n"})
    graphs = poem.build_graphs(paths, ir="compiler", jobs=1, cache=False)
    assert ["i32 77" in graph.labels for graph in graphs] == [True] * len(NAMES)


@pytest.mark.skipif(not shutil.which("javac"), reason="javac is not on PATH")
def test_javac_finds_classes_in_any_folder_with_a_unicode_name():
    paths = write_in_each(".java", "class A { B f() { return new B(); } }", {"B.java": "class B {}"}, NAMES[:-1])
    assert [graph.ir_route for graph in poem.build_graphs(paths, jobs=1)] == ["jvm"] * len(paths)


def test_git_applies_a_patch_to_any_name_and_sarif_points_to_it(cli):
    paths = list(map(Path, write_in_each(".c", BYTES, {})))
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.com")
    for arguments in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "first")):
        subprocess.run([*git, *arguments], check=True)
    before, after = BYTES.encode(), BYTES.replace("= 0", "= 1").encode()
    patch = b"".join(unified_diff(path, before, after, Path.cwd()) for path in paths)
    subprocess.run([*git, "apply"], input=patch, check=True)
    (run,) = json.loads(cli("scan", ".", "--all", "--changed-since", "HEAD", "--format", "sarif").out)["runs"]
    uris = [result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for result in run["results"]]
    assert sorted(map(unquote_to_bytes, uris)) == sorted(map(bytes, paths))
    assert cli("scan", ".", "--changed-since=--output=lost").is_refusal("cannot compare") and not Path("lost").exists()


def test_sarif_messages_hold_no_link_or_placeholder():
    (note,) = sarif(Scan(Sources([]), failures=["{0}[a](b).c"]))["runs"][0]["invocations"][0][
        "toolExecutionNotifications"
    ]
    assert note["message"]["text"] == r"Not scanned: {{0}}\[a\](b).c"


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_dot_and_graphml_hold_any_name():
    graph = replace(poem.build_graph("int f(void) { return 1; }", ir="source"), path="".join(NAMES))
    drawn = subprocess.run(["dot", "-Tjson"], input=poem.to_dot(graph).encode(), capture_output=True, check=True)
    assert "q\"'" in json.loads(drawn.stdout)["path"]
    stored = ElementTree.fromstring(poem.to_graphml(graph).encode()).find(".//*[@key='path']").text
    assert stored == graph.path.replace("\x1b", r"\x1b").replace("\udcff", r"\udcff")


def test_no_cell_or_heading_is_a_formula():
    cells = ["=1+1", " +A1", "-A1", "@SUM(1)", "\t=1"]
    rows = csv.reader(io.StringIO(as_csv([{cell: cell for cell in cells} | {"-1.5": "-1.5"}])))
    assert list(rows) == [[*("'" + cell for cell in cells), "-1.5"]] * 2


def test_code_on_a_terminal_is_inert_but_in_a_file_is_whole(cli):
    Path("a.cl").write_text(f"kernel void f(global int *a) {{\n\ta[get_global_id(0)] = 1; // {ESCAPE}\u202e\n}}\n")
    assert "\ta[get_global_id(0)] = 1; // \\x1b]0;title\\x07\\u202e\r\n" in on_a_terminal(
        "coarsen", "a.cl", "--factor", 2
    )
    assert ESCAPE in cli("coarsen", "a.cl", "--factor", 2).out


def test_a_progress_bar_shows_names_as_text():
    name = f"[bold]{ESCAPE}[/x]"
    script = f"from poem.support.progress import progress\nwith progress({name!r}, 2) as advance: advance({name!r})"
    shown = on_a_terminal(program=(sys.executable, "-c", script), env=os.environ | {"TERM": "xterm", "COLUMNS": "200"})
    assert ESCAPE not in shown and r"[bold]\x1b]0;title\x07[/x]" in shown


@pytest.mark.parametrize("arguments", [("graph", f"{ESCAPE}.c"), ("graph", f"--{ESCAPE}"), (ESCAPE,)])
def test_errors_show_names_as_text(cli, arguments):
    result = cli(*arguments)
    assert result.status == 2 and "title" in result.err and "\x1b" not in result.err
