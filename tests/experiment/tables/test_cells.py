from pathlib import Path

import numpy as np
import pytest
import torch

import poem
from poem.experiment.tables import cells
from poem.experiment.tables.table import read_table


def column(*values):
    return read_table([{"x": value} for value in values], ()), "x"


def test_a_graph_is_not_taken_for_code():
    graph = poem.build_graph("int a;", ir="source")
    with pytest.raises(poem.PoemError, match="row 1: code must be source text or a path, not a ProgramGraph"):
        poem.train_scanner([{"code": graph, "label": label} for label in (0, 1)], language="c")


@pytest.mark.parametrize("cell", [("int", "a"), {"int a;"}, {"a": 1}, np.array(["int a;"]), object(), len, iter("a")])
def test_code_is_text(cell):
    with pytest.raises(poem.PoemError, match=f"row 2: x must be source text or a path, not a {type(cell).__name__}"):
        cells.code(*column("int a;", cell))


def test_bytes_and_paths_are_text():
    given = column(b"a;", bytearray(b"a;"), memoryview(b"a;"), np.str_("a;"), Path("a;"), np.float32("nan"))
    assert cells.code(*given) == [*["a;"] * 5, ""]


def test_a_label_is_what_it_holds():
    given = column(torch.tensor(1), np.array(1), np.int8(1), np.True_, ("a", 1))
    assert cells.names(*given) == ["1", "1", "1", "true", "('a', 1)"]


@pytest.mark.parametrize("cell", [{1}, np.array([0, 1]), torch.tensor([0, 1]), object()])
def test_a_label_is_one_value(cell):
    with pytest.raises(poem.PoemError, match="row 1: x must be one value"):
        cells.names(*column(cell))


def test_a_full_stop_or_another_form_of_a_letter_makes_no_class():
    labels = ["sûr", "sûr", "sûr.", "su\N{COMBINING CIRCUMFLEX ACCENT}r", "\N{FULLWIDTH LATIN SMALL LETTER S}ûr"]
    assert set(cells.one_spelling(labels)) == {"sûr"}
