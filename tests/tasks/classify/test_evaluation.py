import json
from pathlib import Path

import numpy as np
import pytest

import poem
from poem.experiment.methods import catalogue
from poem.experiment.results import read_results
from poem.experiment.scores import classification_scores, mean_interval
from poem.tasks.classify.demo import demo_rows

FIXTURES = Path(__file__).parents[2] / "fixtures"


def test_scores_of_a_worked_example():
    chances = np.array([0.9, 0.8, 0.3, 0.6, 0.2, 0.1])
    scores = classification_scores(
        list("111000"), ["0", "1"], np.column_stack([1 - chances, chances]), list("abcdef"), "1"
    )
    assert [scores[name] for name in ("accuracy", "f1", "mcc", "pr_auc")] == pytest.approx(
        [4 / 6, 2 / 3, 1 / 3, 11 / 12]
    )


def test_an_interval_is_wider_when_rows_come_in_groups():
    values = np.repeat([0.0, 1.0] * 5, 20)
    by_row, by_group = (np.ptp(mean_interval(values, [str(i // size) for i in range(200)])) for size in (1, 20))
    assert by_group > 3 * by_row


def test_evaluate_puts_poem_beside_its_controls(cli):
    rows = [row | {"part": "test" if index >= 240 else "train"} for index, row in enumerate(demo_rows(300))]
    Path("t.jsonl").write_text("\n".join(map(json.dumps, rows)))
    options = ("--split-column", "part", "--ir", "source", "--epochs", 20, "--jobs", 1)
    result = cli("evaluate", "t.jsonl", *options, "--out", "o", "--format", "json")
    accuracy = {line["method"]: line["accuracy"] for line in result.lines}
    assert accuracy["poem"] > 0.9 > accuracy["majority"] == pytest.approx(1 / 3)
    assert list(accuracy) == ["poem", "majority", "tokens"]
    stored = read_results("o/evaluate.json")["datasets"]["t.jsonl"]
    assert [row["id"] for row in stored["rows"]] == [row["id"] for row in rows[240:]]
    predicted = [stored["classes"][np.argmax(chances)] for chances in stored["probabilities"]["poem"]]
    assert (
        np.mean([label == row["label"] for label, row in zip(predicted, rows[240:], strict=True)]) == accuracy["poem"]
    )


def test_training_never_sees_test_rows_and_only_unfinished_folds_are_run_again(tmp_path, monkeypatch):
    seen, fit = [], catalogue.fit

    def watched(train, *arguments):
        seen.append({row.group for row in train.rows})
        if len(seen) == 3:
            raise KeyboardInterrupt
        return fit(train, *arguments)

    monkeypatch.setattr(catalogue, "fit", watched)
    rows = [row | {"team": "xyz"[index // 6]} for index, row in enumerate(demo_rows(18))]
    options = {"group": "team", "split": "leave-one-group-out", "ir": "source", "epochs": 1, "jobs": 1, "out": tmp_path}
    with pytest.raises(KeyboardInterrupt):
        poem.evaluate(rows, **options)
    resumed = poem.evaluate(rows, **options)
    assert seen == [set("yz"), set("xz"), set("xy"), set("xy")]
    assert [line["pr_auc"] for line in poem.evaluate(rows, **options)] == [line["pr_auc"] for line in resumed]
    assert len(seen) == 7


def test_groups_on_both_sides_bring_a_warning():
    rows = [row | {"team": ["Linux", "linux", "bsd"][index // 6]} for index, row in enumerate(demo_rows(18))]
    with pytest.warns(poem.PoemWarning, match="2 groups, such as 'Linux', have rows on both sides"):
        poem.evaluate(rows, group="team", split="random", folds=2, methods="majority", ir="source", jobs=1)


def test_f1_is_left_out_where_no_test_row_is_positive():
    rows = [
        row | {"label": int(index < 2), "part": "test" if index > 5 else "train"}
        for index, row in enumerate(demo_rows(9))
    ]
    (line,) = poem.evaluate(rows, split_column="part", methods="majority", ir="source", jobs=1)
    assert [line[name] for name in ("accuracy", "positive", "f1", "pr_auc")] == [1, "1", None, None]


def test_renamed_copies_across_folds_bring_a_warning():
    rows = [{"code": f"int {name}(int a) {{ return a + {n}; }}", "label": n % 2} for name in "fgh" for n in range(4)]
    with pytest.warns(poem.PoemWarning, match="duplicate code"):
        poem.evaluate(rows, folds=3, methods="majority", jobs=1)
    assert poem.evaluate(rows, folds=2, split="grouped", methods="majority", jobs=1)[0]["duplicates"] == 0


def test_result_format_1_opens():
    assert [line["method"] for line in read_results(FIXTURES / "v1.results.json")["scores"]] == ["majority", "tokens"]
