"""The figures in the docs follow from the result files."""

import json
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture
def script(monkeypatch):
    """Imports one from benchmarks/, with no results read yet."""
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    import_module("result_files").scores.cache_clear()
    return import_module


def test_the_docs_are_what_the_script_would_write(script):
    pages = script("update_docs").updated_pages()
    assert ROOT / "README.md" in pages
    for page, text in pages.items():
        assert page.read_text() == text, f"{page.name} is out of date; run python benchmarks/update_docs.py"


def write_study(folder, accuracies, rows="ab"):
    """Each interval reaches 0.02 either way."""
    lines = [
        {"dataset": dataset, "method": method, "balanced_accuracy": value}
        | {"balanced_accuracy_interval": [value - 0.02, value + 0.02]}
        for dataset, methods in accuracies.items()
        for method, value in methods.items()
    ]
    content = {"format": 1, "scores": lines, "datasets": {name: {"rows": list(rows)} for name in accuracies}}
    folder.mkdir(exist_ok=True)
    (folder / "vulnerability-grouped.json").write_text(json.dumps(content))


@pytest.mark.parametrize(
    ("on_real", "on_juliet", "verdict"),
    [(0.7, 0.9, "yes"), (0.61, 0.9, "ahead, within noise"), (0.55, 0.9, "no"), (0.7, 0.75, "no")],
)
def test_a_claim_about_flaws_needs_real_fixes_and_juliet(script, tmp_path, monkeypatch, on_real, on_juliet, verdict):
    monkeypatch.setattr(script("result_files"), "RESULTS", tmp_path)
    write_study(tmp_path, {"juliet-c": {"poem": on_juliet, "tokens": 0.6}, "real-c": {"poem": on_real, "tokens": 0.6}})
    write_study(tmp_path / "rivals", {"juliet-c": {"lin": 0.8}})
    assert script("claims").finds_flaws_best() == (
        f"real fixes: {on_real:.1%} against 60.0% for `tokens`; Juliet: {on_juliet:.1%} against 80.0% for `lin`",
        verdict,
    )


def test_rivals_that_ran_on_other_test_rows_are_refused(script, tmp_path, monkeypatch):
    monkeypatch.setattr(script("result_files"), "RESULTS", tmp_path)
    write_study(tmp_path, {"juliet-c": {"poem": 0.9}})
    write_study(tmp_path / "rivals", {"juliet-c": {"lin": 0.8}}, rows="ac")
    with pytest.raises(ValueError, match="other test rows for juliet-c"):
        script("result_files").scores("vulnerability-grouped")
