import json
from pathlib import Path

import pytest
from helpers.repositories import commit, make
from helpers.scans import SOUND, TWICE, found

FIXTURES = Path(__file__).parents[2] / "fixtures"
FORMATS = ["known.jsonl", "known.sarif"]
AGAIN = TWICE.replace(
    "    fill(", "    if (size == 7) {\n        free(text);\n        free(text);\n        return;\n    }\n    fill("
)


@pytest.mark.parametrize("baseline", FORMATS)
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


@pytest.mark.parametrize("baseline", ["v1.scan.jsonl", "v1.scan.sarif", "v2.scan.jsonl", "v2.scan.sarif"])
def test_stored_baselines_keep_working(cli, project, baseline):
    assert cli("scan", "src", "--baseline", FIXTURES / baseline).status == 0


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


def test_a_damaged_baseline_is_refused_with_the_line(cli, project):
    cli("scan", "src", "-o", "known.jsonl")
    (project / "known.jsonl").write_text((project / "known.jsonl").read_text() + "<<<<<<< HEAD\n")
    assert cli("scan", "src", "--baseline", "known.jsonl").is_refusal("line 2")


@pytest.mark.parametrize("baseline", FORMATS)
def test_a_second_flaw_in_a_known_function_is_new(cli, project, baseline):
    cli("scan", ".", "-o", baseline)
    make(".", {"src/a.c": SOUND + AGAIN})
    result = cli("scan", ".", "--baseline", baseline, "--format", "json")
    assert (result.status, found(result)) == (1, [("src/a.c", "CWE-415", 10)])


def test_a_second_flaw_that_reads_like_the_known_one_is_new(cli, project):
    cli("scan", ".", "-o", "known.jsonl")
    make(".", {"src/a.c": SOUND + AGAIN.replace("free(text);", "free(buffer);")})
    result = cli("scan", ".", "--baseline", "known.jsonl", "--format", "json")
    assert (len(found(result)), "1 in the baseline" in result.err) == (1, True)


@pytest.mark.parametrize("baseline", FORMATS)
def test_a_renamed_file_is_not_new_but_a_copy_is(cli, project, baseline):
    cli("scan", ".", "-o", baseline)
    make(".", {"lib/b.c": SOUND + TWICE})
    assert found(cli("scan", "lib", "--baseline", baseline, "--format", "json")) == [("lib/b.c", "CWE-415", 11)]
    Path("src/a.c").unlink()
    assert cli("scan", ".", "--baseline", baseline).status == 0


def test_an_edit_of_the_flawed_line_is_not_new(cli, project):
    cli("scan", ".", "-o", "known.jsonl")
    make(".", {"src/a.c": SOUND + TWICE.replace("free(buffer);\n}", "free(buffer); /* again */\n}")})
    assert cli("scan", ".", "--baseline", "known.jsonl").status == 0


@pytest.mark.parametrize(("version", "status"), [(1, 0), (2, 1)])
def test_version_1_still_silences_a_whole_function(cli, project, version, status):
    make(".", {"src/a.c": SOUND + AGAIN})
    assert cli("scan", "src", "--baseline", FIXTURES / f"v{version}.scan.jsonl").status == status


def test_a_newer_version_is_refused(cli, project):
    make(".", {"known.jsonl": (FIXTURES / "v2.scan.jsonl").read_text().replace('"2-', '"3-')})
    assert cli("scan", "src", "--baseline", "known.jsonl").is_refusal("upgrade poem")


def test_a_flaw_stays_known_when_another_checker_names_it_otherwise(cli, project):
    stored = (FIXTURES / "v2.scan.jsonl").read_text()
    fingerprint = json.loads(stored)["findings"][0]["fingerprint"]
    make(".", {"known.jsonl": stored.replace(fingerprint, fingerprint[:-8] + "0" * 8)})
    assert cli("scan", "src", "--baseline", "known.jsonl").status == 0
