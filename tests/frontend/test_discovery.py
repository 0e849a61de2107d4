import os
import shutil
from pathlib import Path

import pytest
from helpers.repositories import commit, git, make, snapshot
from hypothesis import example, given
from hypothesis import strategies as st

import poem
from poem.frontend.discovery import source_files
from poem.support.errors import raise_error

FUNCTION = "int f(int a) { return a; }\n"
IR = "define i32 @f() {\n  ret i32 0\n}\n"
FILES = [f"{folder}{name}.c" for folder in ("", "a/", "a/a/", "a/b/", "b/", "b/d.c/") for name in ("x", "y1", "é")]
PIECES = ["*", "**", "***", "a", "b", "*.c", "x.c", "?.c", "[x-z]*", "[!a]", "*[[:digit:]].c", "d.c", "\\x.c", "#"]
RULES = st.lists(
    st.tuples(
        st.sampled_from(["", "", "!", "/", "!/"]),
        st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("/".join),
        st.sampled_from(["", "", "/", " ", "\r", "\\ ", "\t"]),
    ).map("".join),
    max_size=5,
)


def found_in(folder):
    return sorted(file.relative_to(folder).as_posix() for file in source_files(Path(folder), ["c"], raise_error))


def kept_by_git(folder):
    return sorted(git("ls-files", "-zco", "--exclude-standard", "*.c", cwd=folder).split("\0")[:-1])


@given(RULES, RULES, st.lists(st.sampled_from(FILES), max_size=2))
@example(["*", "!*/", "!*.c"], [], [])
@example(["*.c", "!a"], [], ["b/x.c"])
@example(["a/**", "!a/*/", "!x.c"], ["!/b/"], [])
@example(["*.c"], [], [])
@example(["[", "\\", "!", "/", "??.c"], [], [])
def test_a_folder_gives_what_git_keeps_in_a_repository_or_outside(tmp_path_factory, outer, inner, tracked):
    root = tmp_path_factory.mktemp("tree")
    make(root, dict.fromkeys(FILES, "") | {".gitignore": "\n".join(outer) + "\n", "a/.gitignore": "\n".join(inner)})
    outside = found_in(root)
    git("init", "-q", "--template=", cwd=root)
    assert outside == kept_by_git(root)
    git("add", "-f", "--", *tracked, cwd=root)
    assert found_in(root) == kept_by_git(root)
    make(root, {"a/b/probe/.gitignore": "!*"})
    if git("ls-files", "-o", "--exclude-standard", "a/b/probe", cwd=root):  # so a/b itself is not ignored
        shutil.rmtree(root / "a/b/probe")
        assert found_in(root / "a/b") == kept_by_git(root / "a/b")


def test_tracked_files_private_rules_and_nested_repositories(tmp_path):
    make(tmp_path, dict.fromkeys(["gen/kept.c", "gone.c", "inner/gen/a.c", "inner/b.c"], ""))
    make(tmp_path, {"inner/.gitignore": "b.c"})
    commit(tmp_path / "inner")
    commit(tmp_path)
    make(tmp_path, {".gitignore": "gen/", ".git/info/exclude": "mine.c", "mine.c": "", "gen/new.c": ""})
    (tmp_path / "gone.c").unlink()
    assert found_in(tmp_path) == ["gen/kept.c", "inner/gen/a.c"]
    assert found_in(tmp_path / "gen") == ["kept.c", "new.c"]


def test_listing_runs_no_program_of_the_repository_and_writes_nothing(tmp_path):
    make(tmp_path, {"src/a.c": "", ".gitattributes": "*.c filter=own", "own": f"#!/bin/sh\ntouch '{tmp_path}/ran'\n"})
    (tmp_path / "own").chmod(0o755)
    commit(tmp_path)
    for key in ("core.fsmonitor", "filter.own.clean", "core.pager"):
        git("config", key, tmp_path / "own", cwd=tmp_path)
    os.utime(tmp_path / "src/a.c", (1, 1))
    before = snapshot(tmp_path)
    assert (found_in(tmp_path / "src"), snapshot(tmp_path)) == (["a.c"], before)
    git("status", cwd=tmp_path)
    assert (tmp_path / "ran").exists()


def test_without_git_the_rules_still_hold_and_a_warning_says_so(tmp_path, monkeypatch):
    make(tmp_path, {"src/a.c": "", "src/gen.c": "", ".gitignore": "gen.c"})
    commit(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.warns(poem.PoemWarning, match="even if git tracks it: cannot run git"):
        assert found_in(tmp_path / "src") == ["a.c"]


def test_a_file_that_links_lead_to_counts_once_under_its_own_name(cli):
    make(".", {"src/real.c": FUNCTION})
    Path("a.c").symlink_to("src/real.c")
    Path("same").symlink_to("src")
    Path("src/second.c").hardlink_to("src/real.c")
    for command in (("graph", "--ir", "source"), ("scan", "--all", "--format", "json")):
        assert [line["path"] for line in cli(*command, ".", "same", Path("a.c").absolute()).lines] == ["src/real.c"]


def test_files_in_other_languages_are_counted(cli):
    make(".", {"a.c": FUNCTION, "x/b.kt": "", "x/c.go": "", "x/d.GO": "", "x/notes.txt": ""})
    note = "3 files in other languages not read (2 .go, 1 .kt)"
    for command in (("graph", "--ir", "source"), ("scan", "--strict")):
        result = cli(*command, ".")
        assert (result.status, note in result.err) == (0, True)
        assert cli(*command, "x").is_refusal(note)
    assert note in cli("scan", ".", "--format", "sarif").out
    assert "1 file in other languages not read (1 .kt)" in cli("scan", ".", "--exclude", "[cd].*").err
    with pytest.warns(poem.PoemWarning, match="3 files in other"):
        poem.scan(".")


def test_a_folder_of_ir_needs_no_language(cli):
    make(".", {"a.ll": IR, "deep/b.LL": IR})
    assert [line["path"] for line in cli("graph", ".").lines] == ["a.ll", "deep/b.LL"]
    make(".", {"a.c": FUNCTION})
    result = cli("graph", ".", "--ir", "source")
    assert ([line["path"] for line in result.lines], "--language llvm" in result.err) == (["a.c"], True)
