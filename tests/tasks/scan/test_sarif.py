import json
from pathlib import Path

import pytest
from helpers.repositories import make
from helpers.scans import ACROSS_FILES

from poem.tasks.scan.report.line_hashes import LineHashes


def test_sarif_names_files_as_uris_and_keeps_known_findings_and_failures(cli, project):
    (project / "src" / "a.c").rename(project / "src" / "a b#[1].c")
    (project / "src" / "bad.c").write_bytes(b"\0\0\0")
    cli("scan", ".", "-o", "known.jsonl")
    log = json.loads(cli("scan", ".", "--format", "sarif", "--baseline", "known.jsonl").out)
    (run,) = log["runs"]
    (result,) = run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (log["version"], result["baselineState"], result["level"]) == ("2.1.0", "unchanged", "error")
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("src/a%20b%23%5B1%5D.c", 11)
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "CWE-415"
    assert "bad.c" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_a_result_has_its_path_and_its_rule_has_help_and_a_severity(cli):
    make(".", ACROSS_FILES | {"drop.c": ACROSS_FILES["drop.c"].replace("    free", "/* é */ free")})
    (run,) = json.loads(cli("scan", ".", "--format", "sarif").out)["runs"]
    (result,), (rule,) = run["results"], run["tool"]["driver"]["rules"]
    (flow,) = result["codeFlows"][0]["threadFlows"]
    places = [step["location"]["physicalLocation"] for step in flow["locations"]]
    assert (places[0]["artifactLocation"]["uri"], places[0]["region"]["startLine"]) == ("user.c", 4)
    assert places[-1] == result["locations"][0]["physicalLocation"]
    assert (places[-1]["region"]["startLine"], places[-1]["region"]["startColumn"]) == (3, 9)
    assert all(step["location"]["message"]["text"] for step in flow["locations"])
    assert 7 <= float(rule["properties"]["security-severity"]) < 9 and "Fix: " in rule["help"]["text"]
    assert result["partialFingerprints"]["primaryLocationLineHash"] == LineHashes(Path("drop.c").read_bytes()).of(3)


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_line_hashes_are_those_of_githubs_upload_action(end):
    """The values are those that github/codeql-action expects of these texts."""
    assert LineHashes(b"").of(1) == "c129715d7a2bc9a3:1"
    assert LineHashes(end.join([b" a", b"b", b"  \t\tc", b" d"])).of(2) == "54703d4cd895b18:1"
    assert LineHashes((b"Lorem ipsum dolor sit amet." + end) * 10).of(6) == "a7f2ff13bc495cf2:6"
