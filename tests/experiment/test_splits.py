import pytest
from hypothesis import given
from hypothesis.strategies import randoms

from poem import PoemError, PoemWarning
from poem.experiment.splits import make_folds, warn_of_duplicates
from poem.learn.samples import Sample, Samples
from poem.learn.validation import hold_out


def samples(labels, **columns):
    columns.setdefault("key", [str(index) for index in range(len(labels))])
    rows = ({name: values[index] for name, values in columns.items()} for index in range(len(labels)))
    return Samples(tuple(Sample(None, origin={}, label=label, **row) for label, row in zip(labels, rows, strict=True)))


@pytest.mark.parametrize("split", ["random", "grouped", "leave-one-group-out"])
@given(randoms(use_true_random=True))
def test_each_row_is_tested_once_and_groups_stay_whole(split, random):
    groups = random.choices("stuvwxyz", k=60)
    folds = make_folds(samples(random.choices("abc", (9, 3, 1), k=60), group=groups), split, 3, random.randrange(99))
    assert sorted(index for fold in folds for index in fold.test) == list(range(60))
    for fold in folds:
        assert sorted(fold.train + fold.test) == list(range(60))
        assert split == "random" or not {groups[i] for i in fold.train} & {groups[i] for i in fold.test}


@given(randoms(use_true_random=True))
def test_validation_takes_whole_groups_and_leaves_every_class_to_training(random):
    labels, groups = [*random.choices("ab", k=199), "lone"], [str(random.randrange(70)) for _ in range(200)]
    train, held = hold_out(samples(labels, group=groups), 0.1, random.randrange(99))
    assert 14 <= len(held) <= 28
    assert {labels[index] for index in train} == set(labels)
    assert not {groups[i] for i in train} & {groups[i] for i in held}


def test_validation_takes_the_smallest_of_a_few_large_groups():
    assert hold_out(samples("ab" * 11, group="x" * 8 + "y" * 8 + "z" * 6), 0.1, 0)[1] == list(range(16, 22))


def test_other_validation_rows_make_other_data():
    first, second = (samples("ab", split=["train", other]).digest() for other in ("train", "validation"))
    assert first != second


def test_the_users_own_split_and_validation_rows():
    data = samples("ababab", split=["Train", "train", "dev", "TEST", "test", "train"])
    (fold,) = make_folds(data, "column", 10, 0)
    assert (fold.train, fold.test) == ([0, 1, 2, 5], [3, 4])
    assert hold_out(data.subset(fold.train), 0.1, 0) == ([0, 1, 3], [2])
    assert [fold.test for fold in make_folds(samples("abab", split="1122"), "column", 10, 0)] == [[0, 1], [2, 3]]
    with pytest.raises(PoemError, match="'tset'"):
        make_folds(samples("abab", split=["train", "train", "test", "tset"]), "column", 10, 0)


def test_duplicates_across_splits_are_counted():
    data = samples("abab", key="wxwz", split=["train", "train", "test", "test"])
    with pytest.warns(PoemWarning, match="1 of 2 test rows"):
        assert warn_of_duplicates(data, make_folds(data, "column", 10, 0)) == 1
