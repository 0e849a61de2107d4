"""POJ-104: classifying programs by the problem that they solve, and finding those that solve the same one.

    python benchmarks/poj104.py FOLDER RUN...

FOLDER has a folder of programs for each of the 104 problems. A RUN is one of these, and adds to the result file:

    30:0             30 training programs a class, seed 0: the default model, its parts, and the controls
    30:0:pretrained  the same with one of the VARIANTS, and no controls
    300:0            the whole set, split 3:1:1; smaller runs test on 30 programs a class
    similar          the last 24 classes, with no training
    similar:300      the same, with a model that has learned from 300 programs of each of the first 64
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import torch
from filelock import FileLock
from sklearn.feature_extraction.text import TfidfVectorizer

import poem
from poem.experiment.methods.controls import Majority, TokenGrams
from poem.experiment.methods.sequences import tokens
from poem.experiment.results import write_results
from poem.experiment.tables.inputs import labelled_samples
from poem.experiment.tables.loading import Columns
from poem.learn.model import outputs, probabilities
from poem.learn.settings import Settings
from poem.learn.similarity import feature_vectors, model_vectors, score_rows
from poem.learn.training import fit
from poem.nn.classifier import Architecture
from poem.support.errors import raise_error

RESULTS = Path(__file__).parent / "results" / "poj104.json"
CPU = torch.device("cpu")
TRAINING, TEST = slice(0, 300), slice(400, 500)  # of each class's 500, shuffled; the hundred between are for validation
VARIANTS = {
    "pretrained": {"init": "code"},
    "extended": {"relations": "extended"},
    "no-rounds": {"rounds": 0},
}


def programs(folder, number):
    """Copies of the set hold two classes twice."""
    distinct = list({path.read_bytes(): path for path in sorted(Path(folder, str(number)).iterdir())}.values())
    return [distinct[index] for index in np.random.default_rng(number).permutation(len(distinct))]


def samples_of(paths, relations="paper"):
    """Without their `#include` lines the programs do not compile, so the default route would end at `source` too."""
    rows = [{"path": path, "label": path.parent.name} for path in paths]
    return labelled_samples(rows, Columns(), "cpp", "source", (), 1, raise_error, relations)


def drawn(paths, count, seed):
    return [paths[TRAINING][index] for index in np.random.default_rng(seed).permutation(TRAINING.stop)[:count]]


def classify(folder, count, seed, init=None, relations="paper", rounds=Architecture.rounds, *, controls):
    classes = [programs(folder, number) for number in range(1, 105)]
    train = samples_of([path for paths in classes for path in drawn(paths, count, seed)], relations)
    tested = TEST if count == TRAINING.stop else slice(TEST.start, TEST.start + 30)
    test = samples_of([path for paths in classes for path in paths[tested]], relations)
    start, settings = time.process_time(), Settings(Architecture(rounds=rounds), seed=seed)
    model = fit(train, settings, CPU, init=init and poem.load_model(init))
    seconds = time.process_time() - start
    scores = {"poem": probabilities(model, test, CPU), "network": outputs(model, test, CPU)}
    scores["sparse"] = model.sparse.scores(test)
    if controls:
        scores |= {"tokens": TokenGrams().fit(train, seed)(test), "majority": Majority().fit(train, seed)(test)}
    truth = np.searchsorted(model.classes, test.labels)
    return {
        "training_seconds": round(seconds),
        "epochs": model.training["epochs"],
        "blend": {"network": model.blend.network, "sparse": model.blend.sparse},
        "mean_confidence": scores["poem"].max(1).mean(),
        "routes": train.routes(),
        "right": {name: "".join(map(str, 1 * (found.argmax(1) == truth))) for name, found in scores.items()},
    }


def precisions_at_r(vectors, labels):
    """Each program's average precision among its R nearest others, where R others have its class."""
    found = []
    for index, scores in enumerate(score_rows(vectors, vectors)):
        scores[index], is_same = -np.inf, labels == labels[index]
        count = is_same.sum() - 1
        nearest = np.argpartition(-scores, count)[:count]
        hits = is_same[nearest[np.argsort(-scores[nearest])]]
        found.append(np.mean(hits * hits.cumsum() / np.arange(1, count + 1)))
    return {label: float(np.mean(np.array(found)[labels == label])) for label in sorted(set(labels.tolist()))}


def similar(folder, count=0):
    test = samples_of([path for number in range(81, 105) for path in programs(folder, number)])
    graphs = [row.graph for row in test.rows]
    if count:
        train = samples_of([path for number in range(1, 65) for path in drawn(programs(folder, number), count, 0)])
        model = fit(train, Settings(epochs=1), CPU)  # only its sparse path is used
        vectors = {"trained": model_vectors(model, test, CPU)}
    else:
        counter = TfidfVectorizer(tokenizer=tokens, token_pattern=None, lowercase=False, dtype=np.float32)
        vectors = {
            "poem": feature_vectors(graphs),
            "code": model_vectors(poem.load_model("code"), test, CPU),
            "tf-idf": counter.set_params(ngram_range=(1, 3), sublinear_tf=True).fit_transform(graphs),
        }
    return {"by_class": {name: precisions_at_r(found, np.array(test.labels)) for name, found in vectors.items()}}


def measure(folder, run):
    first, *others = run.split(":")
    if first == "similar":
        return similar(folder, *map(int, others))
    seed, *variant = others
    return classify(folder, int(first), int(seed), **VARIANTS[variant[0]] if variant else {}, controls=not variant)


def main(folder, runs):
    for run in runs:
        found = measure(folder, run)
        with FileLock(RESULTS.with_suffix(".lock")):
            earlier = json.loads(RESULTS.read_text())["runs"] if RESULTS.exists() else {}
            write_results(RESULTS, {}, runs=dict(sorted((earlier | {run: found}).items())))
        print("finished", run, flush=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
