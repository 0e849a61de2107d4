"""The report of `evaluate` and `reproduce`: one HTML file that needs no other."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from poem.experiment.methods.descriptions import description_of
from poem.experiment.review import Review
from poem.experiment.study import ChartOf, Layout
from poem.nn.classifier import VARIANTS
from poem.report import charts
from poem.report.templates import render
from poem.support.files import write_atomically
from poem.version import __version__

_MAP = "Code as each network of the first fold sees it (t-SNE). Filled points were not in its training"
_LONGEST_CODE = 10_000


class Chart(NamedTuple):
    number: str
    caption: str
    svg: str


def write_report(path: Path, reviews: Sequence[tuple[Review, Layout]]) -> None:
    sections = [
        {
            "title": layout.title,
            "paper_table": layout.paper_table,
            "review": review,
            "datasets": list(_datasets(review)),
            "methods": {line["method"]: text for line in review.lines if (text := description_of(line["method"]))},
            "charts": list(_charts(review, layout)),
            "table": list(layout.cells(review.lines)),
        }
        for review, layout in reviews
    ]
    template = files("poem.experiment") / "study_page" / "page.html"
    write_atomically(
        path, render(template, sections=sections, version=__version__, longest_code=_LONGEST_CODE).encode()
    )


def _datasets(review: Review) -> Iterator[tuple[str, str]]:
    """For each, what was tested and how to read the figures."""
    for name, (rows, classes, folds) in review.sizes.items():
        line = next(line for line in review.lines if line["dataset"] == name)
        text = f"{rows:,} rows" + f" in {classes:,} classes" * bool(classes)
        text += f". {line['rows']:,} were tested, in {folds:,} fold{'s' * (folds > 1)} of the {line['split']} split."
        if line.get("positive"):
            text += f" F1 and PR-AUC are for the class “{line['positive']}”."
        elif classes:
            text += " F1 and PR-AUC are means over the classes."
        elif line["error_factor"]:
            text += " R2 is of the logs of the amounts."
        yield name, text


def _charts(review: Review, layout: Layout) -> Iterator[Chart]:
    rounds = [line for line in review.lines if line["method"].startswith("rounds-")]
    variants = [line for line in review.lines if line["method"] in (*VARIANTS, "paper", "network")]
    rivals = [line for line in review.lines if line["method"] == "poem" or line not in rounds + variants]
    figure, name = ("mean_error", "Mean error") if "mean_error" in review.lines[0] else ("accuracy", "Accuracy")
    for shown, caption, number in (layout.charts or [ChartOf(figure, name)]) if rivals else ():
        yield Chart(number, caption, charts.intervals(rivals, shown))
    if rounds:
        yield Chart("Figure 9", f"{name} by the number of rounds", charts.sweep(rounds, figure))
    if any(line["method"] != "poem" for line in variants):
        yield Chart("Figure 10", f"{name} of POEM's variants", charts.intervals(variants, figure))
    shown_methods = {line["method"] for line in rivals}
    if maps := {
        f"{method} on {dataset}": points for (dataset, method), points in review.maps.items() if method in shown_methods
    }:
        yield Chart("Figure 11", _MAP, charts.scatter(maps))
