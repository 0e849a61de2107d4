import json
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers.published import flaw_twins, write_jsonl

import poem
from poem.support.errors import warn
from poem.tasks.scan.data.examples import bucket, changed_lines, read_functions, split_for_test, with_graphs
from poem.tasks.scan.detector import training
from poem.tasks.scan.detector.network import DetectorShape
from poem.tasks.scan.detector.training import DetectorSettings, fit_detector
from poem.tasks.scan.study.figures import detection_scores

CPU = torch.device("cpu")


def examples(rows):
    return with_graphs(read_functions([rows]), 1, warn)


def test_rows_get_their_top_25_weakness_and_the_lines_that_the_fix_changed():
    flawed, safe = read_functions([flaw_twins([1])])
    assert (flawed.cwe, flawed.lines, safe.lines) == ("CWE-787", (3,), ())


def test_an_added_check_marks_its_neighbours_and_layout_marks_nothing():
    assert changed_lines("a\nb\n\nc\nd\ne", "a\n  b\ncheck\nc\nd\ne") == (2, 4, 5)
    assert changed_lines("a  b\nc", "\ta b\r\n\r\nc") == ()


def test_test_rows_are_a_fifth_of_the_groups_less_copies_of_training():
    rows = flaw_twins(range(40))
    held = [row for row in rows if bucket(row["group"], 5) == 0]
    held[0]["code"] = next(row for row in rows if row not in held)["code"].replace("p)", "q)")
    train, test, copies = split_for_test(examples(rows))
    assert ([one.id for one in test], copies) == ([row["id"] for row in held[1:]], 1)
    assert len(train) == len(rows) - len(held)


def test_scores_by_hand():
    scores = np.array([0.9, 0.1, 0.9, 0.6, 0.2, 0.3, 0.4, 0.4])
    found = detection_scores(read_functions([flaw_twins(range(4))]), scores, 0.5)
    assert (found["fpr"], found["fnr"], found["balanced_accuracy"]) == (0.25, 0.5, 0.625)
    assert (found["pairs"], found["both_right"], found["pair_order"]) == (4, 0.25, 0.625)
    assert found["per_cwe"]["CWE-787"]["rows"] == 8
    low, high = found["balanced_accuracy_interval"]
    assert low < 0.625 < high


def test_a_scanner_of_ones_own_finds_the_flaw_and_its_line(cli, tmp_path):
    write_jsonl(tmp_path / "train.jsonl", flaw_twins(range(40)))
    write_jsonl(tmp_path / "held.jsonl", flaw_twins(range(40, 70)))
    options = ("--validation", "held.jsonl", "--steps", 60, "--jobs", 1)
    assert cli("train-scanner", "train.jsonl", "-o", "own.poem", *options).status == 0
    (tmp_path / "a.c").write_text("\n".join(row["code"] for row in flaw_twins([99])))
    result = cli("scan", "a.c", "--model", "own.poem", "--format", "json")
    assert [(line["line"], line["cwe"], line["evidence"][0]) for line in result.lines] == [(1, "CWE-787", 3)]
    flawed, safe = poem.predict("own.poem", "a.c", per="function")
    assert flawed["probabilities"]["vulnerable"] == pytest.approx(result.lines[0]["score"], abs=1e-4)
    assert safe["prediction"] == "safe"
    assert poem.info("own.poem")["training"]["threshold"] == 0.5


def test_a_scanner_of_format_1_opens_and_scores_as_it_did(tmp_path):
    (tmp_path / "a.c").write_text("\n".join(row["code"] for row in flaw_twins([99])))
    flawed, safe = poem.scan(tmp_path, all=True, model=Path(__file__).parents[2] / "fixtures" / "v1.scanner.poem")
    assert (flawed["score"], safe["score"]) == pytest.approx((0.9881, 0.0095), abs=2e-4)
    assert (flawed["flagged"], flawed["cwe"], flawed["evidence"][0], safe["flagged"]) == (True, "CWE-787", 3, False)


def test_too_little_to_calibrate_on_is_refused_before_training(cli, tmp_path):
    write_jsonl(tmp_path / "train.jsonl", flaw_twins(range(8)))
    assert cli("train-scanner", "train.jsonl", "-o", "own.poem", "--jobs", 1).is_refusal("--validation")


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    rows, settings = examples(flaw_twins(range(12))), DetectorSettings(DetectorShape(8, 2), steps=9, contrasts=4)
    monkeypatch.setattr(training, "_EPOCH_STEPS", 2)
    unbroken = fit_detector(rows, settings, CPU)
    calls, losses = count(), training._losses

    def interrupted(*arguments):
        if next(calls) == 5:
            raise KeyboardInterrupt
        return losses(*arguments)

    monkeypatch.setattr(training, "_losses", interrupted)
    with pytest.raises(KeyboardInterrupt):
        fit_detector(rows, settings, CPU, tmp_path / "checkpoint")
    with pytest.warns(poem.PoemWarning, match=r"resuming after epoch 2 \(step 4\)"):
        resumed = fit_detector(rows, settings, CPU, tmp_path / "checkpoint")
    torch.testing.assert_close(resumed.state_dict(), unbroken.state_dict(), rtol=0, atol=0)
    assert not torch.equal(fit_detector(rows, replace(settings, seed=1), CPU).vectors, unbroken.vectors)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
def test_a_detector_trains_on_cuda_and_reads_as_on_the_cpu():
    rows = examples(flaw_twins(range(12)))
    detector, graphs = fit_detector(rows, DetectorSettings(steps=5), torch.device("cuda")), [one.graph for one in rows]
    on_cpu = detector.embed(detector.plan(graphs))
    torch.testing.assert_close(detector.cuda().embed(detector.plan(graphs)).cpu(), on_cpu, rtol=1e-3, atol=1e-3)


def test_reproduce_gives_poem_and_both_controls_on_the_same_rows(cli, tmp_path):
    write_jsonl(tmp_path / "data" / "pairs.jsonl", flaw_twins(range(60)))
    command = ("reproduce", "vulnerability", "--data", "data", "--datasets", "real-c", "--jobs", 1)
    result = cli(*command, "--steps", 60, "--format", "json")
    figures = {
        line["method"]: (line["dataset"], line["balanced_accuracy"], line["both_right"]) for line in result.lines
    }
    assert figures == {"poem": ("real-c", 1, 1), "tokens": ("real-c", 1, 1), "length": ("real-c", 0.5, 0)}
    stored = json.loads((tmp_path / "runs" / "vulnerability-grouped.json").read_text())["datasets"]["real-c"]
    assert len(stored["rows"]) == len(stored["vulnerable"]["poem"]) == result.lines[0]["rows"]
    table = cli(*command, "--methods", "length").out
    assert "50.0%" in table
    assert "CWE-787" in table


def test_reproduce_names_what_is_wrong(cli, tmp_path):
    assert cli("reproduce", "vulnerability").is_refusal("poem import")
    write_jsonl(tmp_path / "data" / "pairs.jsonl", flaw_twins(range(2)))
    assert cli("reproduce", "vulnerability", "--data", "data", "--jobs", 1).is_refusal("too few groups")
    assert cli("reproduce", "vulnerability", "--data", "data", "--datasets", "x").is_refusal("real-c")
    assert cli("reproduce", "vulnerability", "--epochs", "3").is_refusal("takes no epochs", "steps")


def test_a_group_or_pair_in_another_letter_case_is_the_same_one():
    flawed, safe = flaw_twins([1])
    rows = [flawed | {"group": "CVE-1", "pair": "P"}, safe | {"group": " cve-1", "pair": "p"}]
    assert {(one.group, one.pair) for one in read_functions([rows])} == {("CVE-1", "P")}
