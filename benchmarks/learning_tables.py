"""The figures on POJ-104, for update_docs.py."""

import numpy as np
from result_files import read

from poem.experiment.scores import mean_interval

CLASSES = 104
METHODS = {"poem": "`poem train`", "sparse": "its sparse path", "network": "its network", "tokens": "`tokens` control"}
VARIANTS = {
    "": "",
    "pretrained": ", with `--init code`",
    "extended": ", with `--relations extended`",
    "no-rounds": ", without message passing",
}
VECTORS = {
    "tf-idf": "TF-IDF of runs of 1 to 3 tokens, the control",
    "poem": "`poem similar`",
    "code": "`poem similar --model code`",
    "trained": "`poem similar --model`, trained on the first 64 classes",
}


def learning_tables():
    runs = read("poj104")["runs"]
    by_setting = {}
    for name, run in runs.items():
        if "right" in run:
            count, _, variant = f"{name}:".split(":")[:3]
            by_setting.setdefault((int(count), variant), []).append(run)
    precisions = {name: found for run in runs.values() for name, found in run.get("by_class", {}).items()}
    return {
        "poj-classes": [_accuracies(*setting, own) for setting, own in sorted(by_setting.items())],
        "poj-similar": [
            {"Method": title, "MAP@R": _percent(np.array(list(precisions[name].values())))}
            for name, title in VECTORS.items()
        ],
    }


def _accuracies(count, variant, runs):
    def cell(method):
        if method not in runs[0]["right"]:
            return "-"
        right = np.array([list(map(int, run["right"][method])) for run in runs])
        return _percent(right.mean(0).reshape(CLASSES, -1).mean(1))

    head = {"Training programs a class": f"{count}{VARIANTS[variant]}", "Seeds": str(len(runs))}
    return head | {title: cell(method) for method, title in METHODS.items()}


def _percent(by_class):
    low, high = mean_interval(by_class, list(map(str, range(len(by_class)))))
    return f"{100 * by_class.mean():.1f} ({100 * low:.1f} to {100 * high:.1f})"
