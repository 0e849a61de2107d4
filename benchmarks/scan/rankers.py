"""Which way of ranking the candidates of the check of bounds puts those first that a fix removed.

    python benchmarks/scan/rankers.py TABLE... [--out FILE]

The tables are from fixed_accesses.py. What learns is tested on projects that it did not learn from, in five folds.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from matching import save
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.model_selection import GroupKFold

import poem
from poem.tasks.scan.bounds.candidates import Features
from poem.tasks.scan.bounds.ranking import score

FOLDS, DRAWS, RECALL = 5, 1000, 0.5


def features_of(rows):
    return [Features(**row["features"]) for row in rows]


def trees(train, test):
    model = ExtraTreesClassifier(200, min_samples_leaf=5, random_state=0)
    return model.fit(features_of(train), [row["label"] for row in train]).predict_proba(features_of(test))[:, 1]


def network(train, test):
    """It starts from the encoder, and reads the function's graph with the line of the access marked."""
    model = poem.train(train, line="line", group="project", language="c", ir="source", init="code", epochs=15)
    return [found["probabilities"]["1"] for found in poem.predict(model, test, language="c")]


RANKERS = {
    "none": lambda _, test: np.zeros(len(test)),
    "rule": lambda _, test: list(map(score, features_of(test))),
    "trees": trees,
    "network": network,
}


def held_out_scores(ranker, rows, projects):
    scores = np.empty(len(rows))
    for train, test in GroupKFold(FOLDS).split(rows, groups=projects):
        scores[test] = ranker([rows[index] for index in train], [rows[index] for index in test])
    return scores


def false_share(labels, scores):
    """Of the candidates that no fix removed, those that rank above half of the others. Ties are broken at random."""
    false, true, _ = roc_curve(labels, scores)
    return float(np.interp(RECALL, true, false))


def figures(labels, scores, projects):
    groups = [np.flatnonzero(projects == name) for name in np.unique(projects)]
    draws = np.random.default_rng(0).integers(len(groups), size=(DRAWS, len(groups)))
    drawn = (np.concatenate([groups[number] for number in draw]) for draw in draws)
    interval = np.percentile([false_share(labels[rows], scores[rows]) for rows in drawn], [2.5, 97.5])
    return {"auc": roc_auc_score(labels, scores), "false": false_share(labels, scores), "interval": interval.tolist()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--out", type=Path, help="a JSON file for the figures")
    options = parser.parse_args()
    rows = [json.loads(line) for table in options.tables for line in table.read_text().splitlines()]
    labels, projects = (np.array([row[key] for row in rows]) for key in ("label", "project"))
    results = {"candidates": len(rows), "fixed": int(labels.sum()), "projects": sorted(set(projects.tolist()))}
    for name, ranker in RANKERS.items():
        results[name] = figures(labels, held_out_scores(ranker, rows, projects), projects)
        print(name, results[name], flush=True)
    save(results, options.out)


if __name__ == "__main__":
    main()
