import re
import subprocess
from collections import Counter

import pytest
import tree_sitter
import tree_sitter_swift
from helpers.graphs import needs_swiftc
from sklearn.metrics import roc_auc_score

import poem
from poem.graph.program import fingerprint
from poem.tasks.scan.generate.swift.twins import FAMILIES, swift_twins

ROUND = 2 * len(FAMILIES)  # the rows in which each family comes once


@pytest.fixture(scope="module")
def rows():
    return list(swift_twins(12 * len(FAMILIES), seed=1))


def pairs(rows):
    return zip(rows[::2], rows[1::2], strict=True)


def test_a_seed_repeats_and_another_differs(rows):
    assert list(swift_twins(50, seed=1)) == rows[:100]
    assert not {row["code"] for row in swift_twins(50, seed=2)} & {row["code"] for row in rows[:100]}


def test_twins_share_all_but_code_label_and_lines(rows):
    for number, (vulnerable, safe) in enumerate(pairs(rows)):
        pair = f"swift/{number:05d}"
        assert (vulnerable["id"], vulnerable["label"], vulnerable["pair"]) == (f"{pair}/1", 1, pair)
        assert safe == vulnerable | {"id": f"{pair}/0", "label": 0, "lines": [], "code": safe["code"]}
        assert safe["code"].partition("\n")[0] == vulnerable["code"].partition("\n")[0]


def test_every_family_comes_at_once_and_has_relatives(rows):
    cwes = {row["group"]: row["cwe"] for row in rows[:ROUND]}
    assert len(cwes) == len(FAMILIES) >= 80
    assert len(set(cwes.values())) == 18
    assert min(Counter(cwes.values()).values()) >= 6


def test_twins_have_different_graphs(rows):
    for twins in pairs(rows[: 2 * ROUND]):
        vulnerable, safe = (fingerprint(poem.build_graph(row["code"], "swift", ir="source")) for row in twins)
        assert vulnerable != safe, twins[0]["group"]


def test_flawed_lines_are_statements_of_the_body(rows):
    for row in rows[::2]:
        lines = row["code"].splitlines()
        assert row["lines"], row["group"]
        assert all(1 < number < len(lines) and re.search(r"\w", lines[number - 1]) for number in row["lines"]), row


def test_flawed_lines_follow_the_risky_call(rows):
    copies = [row for row in rows[::2] if row["group"] == "swift/strcpy-terminator"]
    assert copies
    assert all("strcpy(" in row["code"].splitlines()[row["lines"][-1] - 1] for row in copies)


def test_no_notation_is_left(rows):
    for row in rows:
        assert not re.search(r"\$[A-Za-z]|<<|>>|[~`]|^\s*([-+!*] |require |give )", row["code"], re.MULTILINE), row


@pytest.mark.parametrize("pattern", [r".", r"\w+|\S", r"\n"], ids=["characters", "tokens", "lines"])
def test_length_does_not_predict_the_label(rows, pattern):
    lengths = [len(re.findall(pattern, row["code"])) for row in rows]
    assert roc_auc_score([row["label"] for row in rows], lengths) == pytest.approx(0.5, abs=0.03)
    safe_is_longer = [safe > vulnerable for vulnerable, safe in pairs(lengths) if safe != vulnerable]
    assert 0.35 < sum(safe_is_longer) / len(safe_is_longer) < 0.65


def test_tree_sitter_reads_nearly_all(rows):
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_swift.language()))
    broken = [row["group"] for row in rows if parser.parse(row["code"].encode()).root_node.has_error]
    assert len(broken) < len(rows) / 100, Counter(broken)


@needs_swiftc
def test_the_compiler_parses_every_family(rows):
    code = "".join(row["code"] for row in rows[: 4 * ROUND])
    # `-parse` refuses standard input. An inactive block is parsed too, and needs no frameworks.
    text = f"#if false\nclass Host {{\n{code}func broken() {{ let a = }}\n}}\n#endif\n"
    done = subprocess.run(["swiftc", "-typecheck", "-"], input=text, capture_output=True, text=True, timeout=120)
    faulty = {text.splitlines()[int(number) - 1] for number in re.findall(r":(\d+):\d+: error:", done.stderr)}
    assert faulty == {"func broken() { let a = }"}, done.stderr[:2000]
