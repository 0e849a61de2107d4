import os
import subprocess

import pytest

from poem.support.errors import PoemError
from poem.tasks.scan.data.fix_messages import cwe_of
from poem.toolchain import git as git_module
from poem.toolchain.git import git

OLD, NEW = "int get(int *p, int i) { return p[i]; }", "int get(int *p, int i) { return i < 4 ? p[i] : 0; }"
OTHERS = "".join(f"\nint other{number}(void) {{ return {number} + 100; }}" for number in range(4))


class Repository:
    def __init__(self, path):
        self.path = path
        path.mkdir()
        self.run("init", "--initial-branch=main")

    def run(self, *arguments, stdin=None):
        command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *arguments]
        done = subprocess.run(command, cwd=self.path, input=stdin, check=True, capture_output=True, text=True)
        return done.stdout.strip()

    def commit(self, message, files):
        for name, code in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_text(code)
        self.run("add", "--all")
        self.run("commit", "-m", message)
        return self.run("rev-parse", "HEAD")


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    repository = Repository(tmp_path / "shop")
    repository.commit("Start, without an overflow", {"a.c": OLD + OTHERS})
    return repository


@pytest.fixture
def mined(cli, repo):
    def codes(*options, path=repo.path):
        result = cli("mine", path, *options)
        assert result.status == 0, result
        return [row["code"] for row in result.lines]

    return codes


def test_a_fix_gives_a_pair(cli, repo):
    commit = repo.commit("Check the index\n\nAn out-of-bounds read, cve-2024-12345.", {"a.c": NEW + OTHERS})
    pair = f"shop/{commit[:12]}/1"
    shared = {"language": "c", "cwe": "CWE-125", "group": "CVE-2024-12345", "pair": pair, "project": "shop"}
    shared |= {"source": "mined", "commit": commit, "path": "a.c", "function": "get"}
    assert cli("mine", repo.path).lines == [
        shared | {"id": f"{pair}/1", "code": OLD, "label": 1},
        shared | {"id": f"{pair}/0", "code": NEW, "label": 0},
    ]


@pytest.mark.parametrize(
    ("message", "is_fix"),
    [
        ("Stop leaking the buffer", True),
        ("Tidy\n\nThis was a use-after-free.", True),
        ("Speed up\n\nThe sum cannot overflow.", False),
        ("Use dependency injection", False),
        ("Say that a bleak input is unpeeled", False),
        ('Revert "Fix an overflow"', False),
    ],
)
def test_which_messages_speak_of_a_fix(mined, repo, message, is_fix):
    repo.commit(message, {"a.c": NEW + OTHERS})
    assert mined() == [OLD, NEW] * is_fix


@pytest.mark.parametrize(
    ("message", "cwe"),
    [
        ("Fix a double free (CWE-0672)", "CWE-672"),
        ("Fix SQL injection\n\nAlso a memory leak.", "CWE-89"),
        ("Fix a heap overflow, an OOB write", "CWE-787"),
        ("Fix a double free and a memleak", None),
        ("Fix an overflow", None),
    ],
)
def test_a_cwe_is_given_only_where_it_is_clear(message, cwe):
    assert cwe_of(message) == cwe


def test_grep_and_rev_choose_commits(mined, repo):
    repo.commit("Close BUG-12", {"a.c": NEW + OTHERS})
    repo.commit("Fix an overflow", {"a.c": OLD + OTHERS})
    assert mined("--grep", "bug-[0-9]+") == [OLD, NEW]
    assert mined("--grep", ".", "--rev", "HEAD~1..") == [NEW, OLD]


def test_a_reverted_fix_is_no_fix(mined, repo):
    repo.commit("Fix an overflow", {"a.c": NEW + OTHERS})
    repo.run("revert", "--no-edit", "HEAD")
    assert mined() == []


def test_a_fix_counts_once_through_branches_and_merges(mined, repo):
    repo.run("switch", "-c", "side")
    repo.commit("Fix an overflow on the side", {"a.c": NEW + OTHERS})
    repo.run("switch", "main")
    repo.commit("Fix an overflow", {"a.c": NEW + OTHERS})
    repo.run("merge", "side", "-m", "Merge the overflow fix")
    assert mined() == [OLD, NEW]


def test_comments_layout_and_tests_neither_pair_nor_count(mined, repo):
    tests = ("tests/a.c", "a_test.c", "Tests/AppTests/b.c", "ATest.c")
    repo.commit("Add tests", dict.fromkeys((*tests, "latest.c"), OLD))
    reworded = OTHERS.replace(" + ", " /* plus */\n+")
    repo.commit("Fix an overflow", {"a.c": OLD + reworded, "latest.c": NEW} | dict.fromkeys(tests, NEW + OTHERS))
    assert mined("--max-functions", "1") == [OLD, NEW]


def test_large_commits_are_skipped(mined, repo):
    repo.commit("Fix an overflow", {"a.c": NEW + OTHERS.replace("100", "200", 2), "b.c": "void added(void) {}"})
    assert mined() == []
    assert len(mined("--max-functions", "4")) == 6


def test_a_renamed_file_is_followed_to_an_odd_name(cli, repo):
    name = 'új "dir"/:a\n\t*.c'
    (repo.path / "a.c").unlink()
    repo.commit("Fix an overflow", {name: NEW + OTHERS})
    assert [(row["path"], row["code"]) for row in cli("mine", repo.path).lines] == [(name, OLD), (name, NEW)]


@pytest.mark.parametrize(
    ("language", "overloads"),
    [
        ("java", ["int f(int a) { return 1; }", "int f(long a) { return 2; }", "int f() { return 3; }"]),
        ("swift", ["func f(a: Int) { g(1) }", "func f(b: Int) { g(2) }", "func f() { g(3) }"]),
    ],
)
def test_overloads_are_matched_by_signature(mined, repo, language, overloads):
    def in_class(*functions):
        return {f"A.{language}": "class A {\n" + "\n".join(functions) + "\n}\n"}

    first, second, added = overloads
    fixed = second.replace("2", "9")
    repo.commit("Add A", in_class(first, second))
    repo.commit("Fix an overflow", in_class(added, fixed, first) | {"a.c": NEW + OTHERS})
    assert mined("--language", language) == [second, fixed]


def test_a_changed_signature_still_pairs(mined, repo):
    fixed = OLD.replace("int i", "unsigned i")
    repo.commit("Fix an underflow", {"a.c": fixed + OTHERS})
    assert mined() == [OLD, fixed]


def test_an_unreadable_file_costs_only_its_commit(cli, repo):
    repo.commit("Fix an overflow", {"a.c": NEW + OTHERS})
    repo.commit("Fix a leak", {"b.c": "\0\0\0"})
    result = cli("mine", repo.path)
    assert len(result.lines) == 2
    assert "b.c: not source text" in result.err


@pytest.mark.parametrize(("option", "pairs"), [("--bare", 2), ("--depth=2", 1)])
def test_bare_and_shallow_clones(mined, repo, tmp_path, option, pairs):
    repo.commit("Fix an overflow", {"a.c": NEW + OTHERS})
    repo.commit("Fix a leak", {"a.c": NEW + OTHERS.replace("100", "200", 1)})
    repo.run("clone", option, repo.path.as_uri(), "../copy")
    assert len(mined(path=tmp_path / "copy")) == 2 * pairs


def test_a_partial_clone_fetches_nothing(cli, repo, tmp_path):
    repo.commit("Fix an overflow", {"a.c": NEW + OTHERS})
    repo.run("config", "uploadpack.allowFilter", "true")
    repo.run("clone", "--bare", "--filter=blob:none", repo.path.as_uri(), "../copy")
    packs = sorted((tmp_path / "copy/objects/pack").iterdir())
    result = cli("mine", tmp_path / "copy")
    assert result.out == ""
    assert "lacks its content" in result.err or result.is_refusal("promisor")
    assert sorted((tmp_path / "copy/objects/pack").iterdir()) == packs


def test_no_program_of_the_repository_runs(mined, repo, tmp_path):
    repo.commit("Fix an overflow", {"a.c": NEW + OTHERS, ".gitattributes": "*.c diff=own filter=own"})
    head, message = repo.run("cat-file", "commit", "HEAD").split("\n\n")
    signed = f"{head}\ngpgsig -----BEGIN PGP SIGNATURE-----\n -----END PGP SIGNATURE-----\n\n{message}\n"
    repo.run("update-ref", "HEAD", repo.run("hash-object", "-w", "-t", "commit", "--stdin", stdin=signed))
    program, trace = repo.path / ".git/hooks/post-index-change", tmp_path / "ran"
    program.parent.mkdir(exist_ok=True)
    program.write_text(f"#!/bin/sh\ntouch '{trace}'\n")
    program.chmod(0o755)
    for key in "diff.external diff.own.textconv filter.own.clean core.fsmonitor core.pager gpg.program".split():
        repo.run("config", key, str(program))
    repo.run("config", "log.showSignature", "true")
    repo.run("config", "filter.own.required", "true")
    (repo.path / "a.c").write_text(OLD + OTHERS)

    assert mined() == [OLD, NEW]
    assert f"+{OLD}" in git(repo.path, "diff", "HEAD").decode()
    assert f"+{NEW}" in git(repo.path, "show").decode()
    assert not trace.exists()
    repo.run("log")
    assert trace.exists()


def test_the_folder_wins_over_the_environment(mined, repo, tmp_path, monkeypatch):
    repo.commit("Fix an overflow", {"a.c": NEW + OTHERS})
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    assert mined() == [OLD, NEW]


def test_refusals(cli, repo, tmp_path, monkeypatch):
    (tmp_path / "plain").mkdir()
    assert cli("mine", "plain").is_refusal("plain", "not a git repository")
    assert cli("mine", "absent").is_refusal("absent", "No such file")
    assert cli("mine", repo.path, "--rev", "v9").is_refusal("v9")
    assert cli("mine", repo.path, "--rev=--output=written").is_refusal("--output")
    assert not (repo.path / "written").exists()
    assert cli("mine", repo.path, "--grep", "(").is_refusal("(")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert cli("mine", repo.path).is_refusal("cannot run git")


def test_git_has_a_time_limit(repo, monkeypatch):
    os.mkfifo(repo.path / "pipe")
    monkeypatch.setattr(git_module, "TIMEOUT", 0.2)
    with pytest.raises(PoemError, match="took longer"):
        git(repo.path, "hash-object", "pipe")
