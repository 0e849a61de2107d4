"""poem.toml."""

from pathlib import Path

import pytest
from helpers.repositories import commit, make
from helpers.scans import SEVERAL, TWICE, found

import poem

SETTINGS = """version = 1

[scan]
severity = "medium"
exclude = ["/vendor/"]
"""
KEPT = [("src/a.c", "CWE-415", 5), ("src/a.c", "CWE-476", 9)]


@pytest.fixture
def configured(cli):
    make(".", {"poem.toml": SETTINGS, "src/a.c": SEVERAL, "vendor/b.c": TWICE})
    commit()


def test_it_gives_the_options_that_are_left_out_from_any_folder(cli, configured, monkeypatch):
    assert found(cli("scan", ".", "--format", "json")) == KEPT
    assert len(found(cli("scan", ".", "--format", "json", "--severity", "low"))) == 3
    monkeypatch.chdir("src")
    result = cli("scan", "..", "--format", "json")
    assert (found(result), poem.scan("a.c")) == (KEPT, result.lines)
    assert "settings from ../poem.toml" in result.err


@pytest.mark.parametrize(
    "saved",
    [
        SETTINGS.replace("\n", "\r\n").encode(),
        SETTINGS.encode("utf-8-sig"),
        SETTINGS.replace('["/vendor/"]', '"vendor"').replace("medium", "Medium").encode(),
        SETTINGS.replace('severity = "medium"', 'cwe = [415, "CWE-476"]').encode(),
    ],
)
def test_how_it_is_written_changes_nothing(cli, configured, saved):
    Path("poem.toml").write_bytes(saved)
    assert found(cli("scan", ".", "--format", "json")) == KEPT


def test_its_baseline_is_read_and_can_be_written_anew(cli, configured):
    make(".", {"poem.toml": SETTINGS + 'baseline = "known.jsonl"\n'})
    assert cli("scan", ".").is_refusal("poem.toml:6: scan.baseline: known.jsonl is not a file")
    for _ in ("made", "made again"):
        assert cli("scan", ".", "-o", "known.jsonl").status == 1
        assert cli("scan", "src").status == 0


@pytest.mark.parametrize("key", ["changed-since", "changed_since"])
def test_an_option_is_spelt_as_in_the_command_or_in_python(cli, configured, key):
    make(".", {"poem.toml": f'{SETTINGS}{key} = "HEAD"\n'})
    assert cli("scan", ".").status == 0


@pytest.mark.parametrize(
    ("more", "line", "cause"),
    [
        ("treshold = 0.5", 6, "no such option"),
        ("threshold = 80", 6, "scan.threshold"),
        ('strict = "yes"', 6, "scan.strict"),
        ('cwe = ["sql"]', 6, "'sql' is not a weakness"),
        ('output = "a.txt"', 6, "cannot choose where"),
        ('compile_commands = "none.json"', 6, "is not a file"),
        ("jobs = ", 6, "not TOML"),
        ('[[sink]]\nfunction = "a"\ncwe = 78\n\n[[sink]]\nfunction = "b"\ncew = 78', 12, "sink.cew"),
        ('\n[sink]\nfunction = "a"', 7, "[[sink]]"),
        ('[[sinks]]\nfunction = "a"', 6, "sinks"),
    ],
)
def test_a_mistake_names_its_line(cli, more, line, cause):
    make(".", {"poem.toml": f"{SETTINGS}{more}\n", "a.c": ""})
    assert cli("scan", ".").is_refusal(f"poem.toml:{line}: ", cause)


def test_a_newer_version_and_another_encoding_are_refused(cli):
    make(".", {"poem.toml": "# ours\nversion = 2\n", "a.c": ""})
    assert cli("scan", ".").is_refusal("poem.toml:2: ", "upgrade poem")
    Path("poem.toml").write_bytes("version = 1\n# größe\n".encode("latin-1"))
    assert cli("scan", ".").is_refusal("poem.toml:2: not UTF-8")


def test_one_above_the_repository_is_not_read(cli):
    make(".", {"poem.toml": "nonsense", "own/a.c": TWICE})
    commit("own")
    assert cli("scan", "own").status == 1


def test_a_projects_own_entries_take_effect_one_by_one(cli):
    code = "char *receive(void), *quote(char *);\nvoid run(char *);\nvoid raw(void) { run(receive()); }\n"
    make(".", {"a.c": code + "void quoted(void) { run(quote(receive())); }\n"})
    entries = '[[source]]\nfunction = "receive"\n[[sink]]\nfunction = "run"\nargument = 0\ncwe = 78\n'
    for settings, lines in (("", []), (entries, [3, 4]), (entries + '[[sanitiser]]\nfunction = "quote"\n', [3])):
        make(".", {"poem.toml": settings})
        assert found(cli("scan", ".", "--format", "json")) == [("a.c", "CWE-78", line) for line in lines]
