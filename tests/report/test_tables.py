from poem.report.tables import aligned


def test_columns_are_as_wide_as_their_longest_cell_and_a_missing_cell_is_blank():
    rows = [{"name": "a", "score": "10"}, {"name": "longer", "note": "x"}]
    assert aligned(rows).splitlines() == ["name    score  note", "a       10", "longer         x"]
