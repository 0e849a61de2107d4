import json
import os
from pathlib import Path

import pytest
from helpers.repositories import commit, git, make, snapshot

import poem

ROOT = Path(__file__).parents[3]
TWICE = """void drop(char *text, int size) {
    char *buffer = malloc(size);
    if (buffer == NULL)
        return;
    fill(buffer, text, size);
    free(buffer);
    finish(size);
    free(buffer);
}
"""
SOUND = "int add(int a, int b) {\n    return a + b;\n}\n"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src" / "a.c").write_text(SOUND + TWICE)
    return tmp_path


def names(result):
    return [line["function"] for line in result.lines]


def test_a_finding_has_its_place_weakness_and_evidence(cli, project):
    result = cli("scan", "src", "--format", "json")
    (line,) = result.lines
    assert (result.status, line["path"], line["function"], line["line"]) == (1, "src/a.c", "drop", 4)
    assert (line["flagged"], line["cwe"], line["evidence"][0]) == (True, "CWE-415", 11)
    assert poem.scan("src") == result.lines
    text = cli("scan", "src")
    assert "src/a.c:4: drop: likely CWE-415 (Double free)" in text.out
    assert "11 | free(buffer);" in text.out
    assert "1 finding in 2 functions of 1 file" in text.err


def test_all_ranks_every_function_and_the_threshold_moves_the_flag(cli, project):
    ranked = cli("scan", "src", "--all", "--format", "json").lines
    assert [(line["function"], line["flagged"]) for line in ranked] == [("drop", True), ("add", False)]
    assert names(cli("scan", "src", "--threshold", "0", "--format", "json")) == ["drop", "add"]
    assert cli("scan", "src", "--threshold", "80").is_refusal("from 0 to 1")


def test_sound_code_exits_with_0(cli, project):
    (project / "src" / "a.c").write_text(SOUND)
    assert cli("scan", "src")[:2] == (0, "")


@pytest.mark.parametrize(
    "saved",
    [
        TWICE.replace("\n", "\r\n").encode(),
        TWICE.replace("\n", "\r").encode(),
        TWICE.encode("utf-8-sig"),
        TWICE.replace("{", "{ /* größe */").encode("latin-1"),
        TWICE.replace("buffer", "p").replace("    ", "\t").encode(),
    ],
)
def test_how_a_file_is_saved_changes_nothing(cli, tmp_path, saved):
    (tmp_path / "a.c").write_text(TWICE)
    clean = cli("scan", "a.c", "--format", "json").lines
    (tmp_path / "a.c").write_bytes(saved)
    assert cli("scan", "a.c", "--format", "json").lines == clean != []


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("// poem: ignore\n\n" + TWICE, 0),
        ("/* Freed twice on purpose. POEM: Ignore */\n" + TWICE, 0),
        (TWICE.replace("finish(size);", "finish(size); // poem: ignore"), 0),
        (TWICE.replace("finish(size);", 'finish("// poem: ignore");'), 1),
        (SOUND.replace("}", "} // poem: ignore") + TWICE, 1),
        ("/* why */ /* poem: ignore */\n" + TWICE, 0),
        pytest.param("// poem: ignore\n" * 200_000 + TWICE, 0, id="many lines"),
        (TWICE + "// poem: ignore\n" + SOUND, 1),
    ],
)
def test_a_comment_suppresses_its_own_function_alone(cli, tmp_path, code, status):
    (tmp_path / "a.c").write_text(code)
    result = cli("scan", "a.c")
    assert result.status == status
    assert status or "1 suppressed" in result.err


@pytest.mark.parametrize("baseline", ["known.jsonl", "known.sarif"])
def test_a_baseline_survives_moved_lines_edits_and_another_folder(cli, project, monkeypatch, baseline):
    commit()
    assert cli("scan", ".", "-o", baseline).status == 1
    (project / "src" / "a.c").write_text("\n\n" + TWICE.replace("finish(size)", "end()") + SOUND)
    monkeypatch.chdir(project / "src")
    result = cli("scan", "a.c", "--baseline", project / baseline)
    assert (result.status, result.out) == (0, "")
    assert "1 in the baseline" in result.err
    (project / "src" / "b.c").write_text(TWICE)
    result = cli("scan", ".", "--baseline", project / baseline, "--format", "json")
    assert (result.status, [line["path"] for line in result.lines]) == (1, ["src/b.c"])


@pytest.mark.parametrize("baseline", ["v1.scan.jsonl", "v1.scan.sarif"])
def test_stored_baselines_keep_working(cli, project, baseline):
    assert cli("scan", "src", "--baseline", ROOT / "tests" / "fixtures" / baseline).status == 0


def test_overloads_have_fingerprints_of_their_own_in_any_order(cli, tmp_path):
    def fingerprints(*methods):
        (tmp_path / "A.java").write_text("class A {\n" + "\n".join(methods) + "\n}")
        lines = cli("scan", "A.java", "--all", "--format", "json").lines
        return [line["fingerprint"] for line in sorted(lines, key=lambda line: line["line"])]

    first, second = "void f(int a) { g(a); }", "void f(String a) { g(a); }"
    assert fingerprints(first, second) == fingerprints(second, first)[::-1] != fingerprints(second, first)


def test_an_empty_baseline_is_one_and_other_files_are_not(cli, project):
    (project / "none.jsonl").write_text("")
    assert cli("scan", "src", "--baseline", "none.jsonl").status == 1
    for content in ("src/a.c:4: drop", '{"a": 1}', "[1]"):
        (project / "other.json").write_text(content)
        assert cli("scan", "src", "--baseline", "other.json").is_refusal("not a baseline")
    assert cli("scan", "src", "--baseline", "missing.json").is_refusal("missing.json")


def test_joined_and_merged_baselines_count_whole(cli, project):
    make(".", {"b.c": TWICE})
    first, second = (json.loads(cli("scan", path, "--format", "sarif").out) for path in ("src", "b.c"))
    line = cli("scan", "b.c", "--format", "json").out
    other = {"tool": {"driver": {"name": "other"}}, "results": [{"message": {"text": "theirs"}}]}

    def scan_with(*parts):
        make(".", {"known.json": "\n".join(part if isinstance(part, str) else json.dumps(part) for part in parts)})
        return cli("scan", ".", "--baseline", "known.json")

    assert scan_with(first, second).status == scan_with(first, line).status == 0
    assert scan_with({"runs": [other, *first["runs"], *second["runs"]]}).status == 0
    assert scan_with({"runs": [other]}).is_refusal("not a baseline")
    assert scan_with(first, line.replace("true", '"false"')).is_refusal("not a baseline")
    second["runs"][0]["results"][0]["baselineState"] = "absent"
    assert scan_with(first, second).status == 1


@pytest.mark.parametrize("header", ['X(a, 1)\nX(b, "x")\n', "1, 2, 3,\n4, 5, 6,\n", "int f(int);\n", "/* soon */"])
def test_a_header_without_functions_passes(cli, header):
    make(".", {"a.h": header})
    assert cli("scan", "a.h", "--strict").status == 0


def test_a_damaged_baseline_is_refused_with_the_line(cli, project):
    cli("scan", "src", "-o", "known.jsonl")
    (project / "known.jsonl").write_text((project / "known.jsonl").read_text() + "<<<<<<< HEAD\n")
    assert cli("scan", "src", "--baseline", "known.jsonl").is_refusal("line 2")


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


def test_named_files_may_all_be_excluded_but_not_a_folder(cli, project):
    result = cli("scan", "--strict", "--exclude", "src/", "src/a.c")
    assert (result.status, "1 excluded" in result.err) == (0, True)
    assert cli("scan", "--exclude", "src/", ".").is_refusal("is left")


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


@pytest.mark.parametrize("pattern", ["vendor", "vendor/", "./vendor/*", "**/b.c", "b.*"])
def test_exclude(cli, project, pattern):
    (project / "vendor").mkdir()
    (project / "vendor" / "b.c").write_text(TWICE)
    assert [line["path"] for line in cli("scan", ".", "--exclude", pattern, "--format", "json").lines] == ["src/a.c"]


@pytest.mark.parametrize("content", [b"\x00\x01\x02" * 50, b"<html><p>Not found</p></html> ))) @@@ ]]", None])
def test_what_cannot_be_scanned_is_listed_counted_and_fails_when_strict(cli, tmp_path, content):
    (tmp_path / "good.c").write_text(SOUND)
    bad = tmp_path / "bad.c"
    bad.symlink_to("gone.c") if content is None else bad.write_bytes(content)
    result = cli("scan", ".")
    assert result.status == 0
    assert "not scanned: bad.c" in result.err
    assert "of 1 file; 1 NOT scanned" in result.err
    assert cli("scan", ".", "--strict").status == 2
    assert cli("scan", "bad.c").status == 2


def test_nothing_to_scan_is_an_error(cli, tmp_path):
    (tmp_path / "a.py").write_text("pass")
    assert cli("scan", ".").is_refusal("no c or java or swift file")
    assert cli("scan", "missing").is_refusal("missing")


def test_a_classifier_is_no_scanner_nor_the_other_way_round(cli, project, trained):
    assert cli("scan", "src", "--model", trained).is_refusal("not a scanner")
    (project / "t.csv").write_text("code,label\nint f(){},a\nint g(int x){},b\n")
    assert cli("train", "t.csv", "-o", "m", "--init", "scan-c").is_refusal("scanner")


def test_sarif_names_files_as_uris_and_keeps_known_findings_and_failures(cli, project):
    (project / "src" / "a.c").rename(project / "src" / "a b#[1].c")
    (project / "src" / "bad.c").write_bytes(b"\0\0\0")
    cli("scan", ".", "-o", "known.jsonl")
    log = json.loads(cli("scan", ".", "--format", "sarif", "--baseline", "known.jsonl").out)
    (run,) = log["runs"]
    (result,) = run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (log["version"], result["baselineState"], result["level"]) == ("2.1.0", "unchanged", "warning")
    assert (place["artifactLocation"]["uri"], place["region"]) == ("src/a%20b%23%5B1%5D.c", {"startLine": 11})
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "CWE-415"
    assert "bad.c" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_code_has_no_power_over_the_terminal(cli, tmp_path):
    (tmp_path / "\x1b[2J.c").write_text(TWICE.replace("free(buffer);", "free(buffer); // \x1b[2J"))
    out = cli("scan", ".").out
    assert "\x1b" not in out
    assert out.count("\\x1b[2J") >= 2


def test_the_cache_hides_no_change_and_survives_damage(cli, project, monkeypatch):
    monkeypatch.setenv("POEM_CACHE_DIR", str(project / "cache"))
    first = cli("scan", "src", "--format", "json")
    assert names(first) == ["drop"]
    assert not cli("scan", "src", "--format", "json", "--threshold", "1").lines
    (entry,) = (project / "cache" / "scans").glob("*/*")
    for damaged in (entry.read_bytes().replace(b"drop", b"drip"), b"", b"\xff\n\n"):
        entry.write_bytes(damaged)
        assert cli("scan", "src", "--format", "json") == first
    (project / "src" / "a.c").write_text(SOUND + TWICE.replace("    free(buffer);\n}", "}"))
    assert cli("scan", "src").status == 0
