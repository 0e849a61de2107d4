"""The recipes' shared parts, on a repository made here. The recipes themselves download gigabytes."""

import csv
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

RECIPES = Path(__file__).parents[1] / "recipes"
RECIPE = """source "$(dirname "$0")/common.sh"
STEPS="tables broken"
tables() { project_tables c training library; }
half() { echo half && false; }
broken() { table tables/broken.jsonl half; }
run "$@"
"""


def git(folder, *arguments):
    command = ["git", "-C", folder, "-c", "user.name=n", "-c", "user.email=n@example.org", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


@pytest.fixture
def recipe(tmp_path, monkeypatch):
    """Runs a recipe whose one source has moved on since the commit that is pinned."""
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    origin, recipes = tmp_path / "origin", shutil.copytree(RECIPES, tmp_path / "recipes")
    (origin / "tests").mkdir(parents=True)
    (origin / "tests" / "check.c").write_text("int check(void) { return 0; }")
    git(origin, "init")
    git(origin, "config", "uploadpack.allowFilter", "true")
    for name in ("pinned", "later"):
        (origin / "library.c").write_text(f"int {name}(void) {{ return 1; }}")
        git(origin, "add", ".")
        git(origin, "commit", "-m", name)
    (recipes / "sources.txt").write_text(f"library {origin.as_uri()} {git(origin, 'rev-parse', 'HEAD~')} 1\n")
    (recipes / "small.sh").write_text(RECIPE)
    command = ["bash", recipes / "small.sh", tmp_path / "my work"]
    return lambda *steps: subprocess.run([*command, *steps], capture_output=True, text=True)


def test_a_recipe_reads_the_pinned_code_and_repeats_no_finished_work(recipe, tmp_path):
    assert (first := recipe("tables")).returncode == 0, first.stderr
    table = tmp_path / "my work" / "tables" / "c-training-library.jsonl"
    rows = map(json.loads, table.read_text().splitlines())
    assert [row["function"] for row in rows if row["source"] == "untouched"] == ["pinned"]
    shutil.rmtree(tmp_path / "origin")
    second = recipe("tables")
    assert (second.returncode, second.stderr) == (0, "")


def test_a_failed_command_leaves_no_table(recipe, tmp_path):
    assert recipe("broken").returncode == 1
    assert not (tmp_path / "my work" / "tables" / "broken.jsonl").exists()


def test_an_unknown_step_is_refused_before_any_work(recipe, tmp_path):
    assert "the steps are: tables broken" in recipe("tables", "tabels").stderr
    assert not (tmp_path / "my work").exists()


def test_every_source_is_pinned_and_used():
    scripts = "".join(script.read_text() for script in RECIPES.glob("*.sh"))
    for line in re.findall(r"(?m)^\w.*", (RECIPES / "sources.txt").read_text()):
        name, _url, commit, *_ = line.split()
        assert re.fullmatch("[0-9a-f]{40}", commit)
        assert re.search(rf"[ (]{name}[ )\n]", scripts), name


def printed_by(script, *arguments, rows=()):
    lines = "".join(json.dumps(row) + "\n" for row in rows)
    output = subprocess.check_output([sys.executable, RECIPES / script, *arguments], input=lines, text=True)
    return [json.loads(line) for line in output.splitlines()]


def test_fixes_lose_reserved_projects_cpp_and_copies():
    def pair(name, project, head):
        return [{"pair": name, "project": project, "code": f"{head} {{ return {value}; }}"} for value in (0, 1)]

    kept = pair("kept", None, "int f()")
    others = [
        *pair("reserved", "vadz/LibTIFF", "int g()"),
        *pair("method", "qt", "int A::h()"),
        *pair("copy", "linux", "int\nf ()"),
        *pair(None, "linux", "int unpaired()"),
    ]
    assert printed_by("select_fixes.py", rows=kept + others) == kept


def test_java_cve_bench_pairs_methods_by_name(tmp_path):
    methods = {
        "vuln_info/app_CVE-2020-1000_1.0.csv": [("get", "old"), ("put", "one"), ("put", "overload"), ("gone", "x")],
        "patch_info/app_CVE-2020-1000_1.1.csv": [("put", "two"), ("get", "new")],
    }
    for name, rows in methods.items():
        (tmp_path / name).parent.mkdir()
        with (tmp_path / name).open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows([("Path", "Src"), *((f"A.java:[1,2]:{method}", code) for method, code in rows)])
    assert printed_by("java_cve_bench.py", tmp_path) == [
        {"project": "app", "cve": "CVE-2020-1000", "before": "old", "after": "new"}
    ]
