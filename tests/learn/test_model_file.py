"""Model files whose checksum is right, but whose content would fail or hang when it is used."""

from pathlib import Path

import pytest
import torch

import poem
from poem.learn.model_file import FORMAT_VERSION, read_tensors, write_tensors

FIXTURES = Path(__file__).parents[1] / "fixtures"
SCANNER, LOOPS, TREES, AMOUNT = "v1.scanner.poem", "v1.loops.poem", "v2.trees.poem", "v2.amount.poem"


def rewritten(folder, name, change):
    tensors, header = read_tensors(FIXTURES / name, FORMAT_VERSION)
    change(header, tensors)
    write_tensors(folder / name, tensors, header)
    return folder / name


@pytest.mark.parametrize(
    ("name", "path", "value"),
    [
        (TREES, "classes", ["1", "1"]),
        (TREES, "classes", [1, []]),
        (TREES, "languages", [1]),
        (TREES, "words 0", []),
        (TREES, "training", "x"),
        (TREES, "ir", None),
        (TREES, "trees", 1.5),
        (TREES, "architecture self_loops", 10**8),
        (TREES, "architecture", {"rounds": 10**8, "mlp_depth": 0}),
        (AMOUNT, "scale mean", {}),
        (SCANNER, "training threshold", None),
        (SCANNER, "classes", ["safe"]),
        (LOOPS, "training measured_on", {}),
        (LOOPS, "aux", []),
    ],
)
def test_a_wrong_header_is_refused(tmp_path, name, path, value):
    def change(header, _):
        *parents, key = (int(word) if word.isdecimal() else word for word in path.split())
        for parent in parents:
            header = header[parent]
        header[key] = value

    with pytest.raises(poem.PoemError, match="damaged"):
        poem.load_model(rewritten(tmp_path, name, change))


@pytest.mark.parametrize(
    ("key", "alter"),
    [("vectors", torch.Tensor.double), ("vectors", lambda one: one / 0), ("forest.children", torch.Tensor.float)],
)
def test_a_wrong_tensor_is_refused(tmp_path, key, alter):
    with pytest.raises(poem.PoemError, match="damaged"):
        poem.load_model(rewritten(tmp_path, TREES, lambda _, tensors: tensors.update({key: alter(tensors[key])})))


@pytest.mark.parametrize(("name", "kind"), [(SCANNER, "scanner"), (LOOPS, "loops"), (TREES, "classifier")])
def test_an_older_file_gets_its_kind_and_is_saved_with_it(tmp_path, name, kind):
    old = poem.load_model(FIXTURES / name)
    poem.save_model(old, tmp_path / "new")
    assert read_tensors(tmp_path / "new", FORMAT_VERSION)[1]["kind"] == poem.info(old)["kind"] == kind
    torch.testing.assert_close(poem.load_model(tmp_path / "new").network.state_dict(), old.network.state_dict())


def test_a_kind_from_a_later_release_is_named(tmp_path):
    with pytest.raises(poem.PoemError, match="no model of the kind 'ranker'; upgrade"):
        poem.load_model(rewritten(tmp_path, "v4.poem", lambda header, _: header.update(kind="ranker")))
