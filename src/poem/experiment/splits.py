"""Dividing samples into training and test rows."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from poem.learn.samples import Samples
from poem.learn.validation import VALIDATION, marked_for_validation
from poem.support.errors import PoemError, warn

SPLITS = ("random", "grouped", "leave-one-group-out", "column")
_TRAINING = ("train", "training")
_TEST = ("test", "testing")


class Fold(NamedTuple):
    name: str
    train: list[int]
    test: list[int]


def make_folds(samples: Samples, split: str, count: int, seed: int) -> list[Fold]:
    if split == "column":
        return _from_column(samples)
    groups = [row.key if row.group is None else row.group for row in samples.rows]
    if split == "leave-one-group-out":
        if samples.rows[0].group is None:
            raise PoemError("leave-one-group-out needs a group column")
        return leave_one_out(groups, "group")
    if split == "random":
        return stratified_folds(samples.labels, None, count, seed)
    return stratified_folds(samples.labels, groups, count, seed)


def train_and_test(train: Samples, test: Samples) -> tuple[Samples, list[Fold]]:
    """Rows that are divided already, as one fold."""
    samples = replace(train, rows=train.rows + test.rows)
    return samples, [Fold("test", list(range(len(train))), list(range(len(train), len(samples))))]


def stratified_folds(labels: Sequence[str], groups: Sequence[str] | None, count: int, seed: int) -> list[Fold]:
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

    most = min(max(Counter(labels).values()), len(set(groups)) if groups else len(labels))
    if not 2 <= count <= most:
        raise PoemError(f"cannot make {count} folds: it takes at least 2, and these rows allow at most {most}")
    splitter = (StratifiedGroupKFold if groups else StratifiedKFold)(count, shuffle=True, random_state=seed)
    with warnings.catch_warnings(action="ignore"):  # about classes with fewer rows than folds, which is allowed
        pairs = [pair for pair in splitter.split(np.zeros(len(labels)), labels, groups) if len(pair[1])]
    return [Fold(str(number), train.tolist(), test.tolist()) for number, (train, test) in enumerate(pairs, 1)]


def leave_one_out(values: Sequence[str], what: str) -> list[Fold]:
    names = sorted(set(values))
    if len(names) < 2:
        raise PoemError(f"every row has the {what} {names[0]!r}; there is nothing to hold out")
    rows = range(len(values))
    return [
        Fold(name, [i for i in rows if values[i] != name], [i for i in rows if values[i] == name]) for name in names
    ]


def _from_column(samples: Samples) -> list[Fold]:
    """Either train, validation and test, or the name of each row's fold."""
    values = [(row.split or "").casefold() for row in samples.rows]
    known = _TRAINING + VALIDATION + _TEST
    if not any(value in known for value in values):
        return leave_one_out(values, "split")
    for row, value in zip(samples.rows, values, strict=True):
        if value not in known:
            raise PoemError(f"row {row.origin.get('row')}: the split is {value!r}, not train, validation or test")
    test = [index for index, value in enumerate(values) if value in _TEST]
    if not test or not any(value in _TRAINING for value in values):
        raise PoemError("the split column needs both train rows and test rows")
    return [Fold("test", [index for index, value in enumerate(values) if value not in _TEST], test)]


def check_training_labels(samples: Samples, folds: Sequence[Fold]) -> None:
    fewest, validation = min(2, len(samples.classes())), marked_for_validation(samples)
    for fold in folds:
        if len(left := {samples.rows[index].label for index in set(fold.train) - validation}) < fewest:
            raise PoemError(f"fold {fold.name} has only the label {left.pop()!r} to train on; choose another split")


def warn_of_split_groups(samples: Samples, folds: Sequence[Fold]) -> None:
    groups = [row.group for row in samples.rows]
    split = {
        group for fold in folds for group in {groups[i] for i in fold.train} & {groups[i] for i in fold.test} if group
    }
    if split:
        warn(f"{len(split)} groups, such as {min(split)!r}, have rows on both sides, which flatters the figures")


def warn_of_duplicates(samples: Samples, folds: Sequence[Fold]) -> int:
    """How many test rows have code that their fold also trains on, up to names, layout and comments."""
    count = 0
    for fold in folds:
        seen = {samples.rows[index].key for index in fold.train}
        count += sum(samples.rows[index].key in seen for index in fold.test)
    if count:
        total = sum(len(fold.test) for fold in folds)
        warn(f"{count} of {total} test rows duplicate code in their training rows, which flatters the figures")
    return count
