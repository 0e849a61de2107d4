import os

import pytest
from helpers.repositories import commit, git, make, snapshot
from helpers.scans import ACROSS_FILES, SOUND, TWICE, found, names


def test_changed_since_scans_changed_functions_and_new_files(cli, project):
    commit()
    assert cli("scan", ".", "--changed-since", "HEAD")[:2] == (0, "")
    (project / "src" / "a.c").write_text(SOUND.replace("+", "-") + TWICE)
    (project / "new.c").write_text(TWICE.replace("drop", "fresh"))
    assert names(cli("scan", ".", "--changed-since", "HEAD", "--all", "--format", "json")) == ["fresh", "add"]
    assert cli("scan", ".", "--changed-since", "nowhere").is_refusal("nowhere")


def test_changed_since_and_mine_write_nothing_and_a_touched_file_is_unchanged(cli, project):
    commit()
    os.utime("src/a.c", (1, 1))
    before = snapshot(project)
    assert "0 functions of 0 files" in cli("scan", ".", "--changed-since", "HEAD").err
    cli("mine", ".")
    assert snapshot(project) == before


def test_before_the_first_commit_everything_has_changed(cli, project):
    git("init", "-q")
    assert names(cli("scan", "src/a.c", "--changed-since", "HEAD", "--format", "json")) == ["drop"]
    assert cli("scan", "src/a.c", "--changed-since", "nowhere").is_refusal("nowhere")


@pytest.fixture
def submodule(cli, tmp_path):
    make(".", {"library/a.c": SOUND + TWICE, "outer/main.c": SOUND})
    commit("library")
    commit("outer")
    git("submodule", "add", tmp_path / "library", "deps/lib", cwd="outer")
    commit("outer")
    return tmp_path / "outer/deps/lib"


def test_a_submodule_has_the_same_paths_from_any_start(cli, submodule):
    whole = cli("scan", "outer", "--format", "json").lines
    assert [line["path"] for line in whole] == ["deps/lib/a.c"]
    for start in (submodule, submodule / "a.c"):
        assert cli("scan", start, "--format", "json").lines == whole


def test_a_submodule_keeps_its_own_baseline(cli, submodule):
    assert cli("scan", "library", "-o", "known.jsonl").status == 1
    assert cli("scan", submodule, "--baseline", "known.jsonl").status == 0


def test_changed_since_sees_into_a_submodule(cli, submodule):
    command = ("scan", "outer", "--changed-since", "HEAD", "--all", "--format", "json")
    assert names(cli(*command)) == []
    make(submodule, {"a.c": SOUND.replace("+", "-") + TWICE})
    assert names(cli(*command)) == ["add"]
    commit(submodule)
    assert names(cli(*command)) == ["add"]


@pytest.fixture
def crossing(cli):
    """The last commit has one flaw. Since then `user.c` has made another, whose sink lies in an unchanged file."""
    sound = ACROSS_FILES["user.c"].replace('text[8] = ""', "*text = 0")
    make(".", ACROSS_FILES | {"user.c": sound + TWICE.replace("drop", "old")})
    commit()
    make(".", {"user.c": ACROSS_FILES["user.c"] + TWICE.replace("drop", "old")})


@pytest.mark.parametrize(
    "options",
    [". --changed-since HEAD", "user.c --changed-since HEAD", "--hook user.c", "--hook --changed-since @ user.c"],
)
def test_a_change_is_seen_within_the_whole_program(cli, crossing, options):
    assert found(cli("scan", *options.split(), "--format", "json")) == [("drop.c", "CWE-590", 3)]


def test_the_hook_reports_all_that_passes_through_an_unchanged_file_that_it_is_given(cli, crossing):
    make(".", {"other.c": SOUND})
    commit()
    assert sorted(names(cli("scan", "--hook", "user.c", "--format", "json"))) == ["drop", "old"]
    assert cli("scan", "--hook", "other.c").status == 0


def test_the_hook_leaves_out_test_code_and_ignores_other_files_failures(cli):
    make(".", {"tests/a.c": TWICE, "broken.c": "\0\0"})
    git("init", "-q")
    result = cli("scan", "--hook", "--strict", "tests/a.c")
    assert (result.status, "1 file of tests or examples left out" in result.err) == (0, True)
