"""The report of `evaluate` and `reproduce`: one HTML file that needs no other."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from poem.experiment.review import Review
from poem.experiment.study import ChartOf, Layout
from poem.nn.classifier import VARIANTS
from poem.report import charts
from poem.support.files import write_atomically
from poem.version import __version__

_MAP = "Code as each network of the first fold sees it (t-SNE). Filled points were not in its training"
_LONGEST_CODE = 10_000


class Chart(NamedTuple):
    number: str
    caption: str
    svg: str


def write_report(path: Path, reviews: Sequence[tuple[Review, Layout]]) -> None:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string((files("poem.experiment") / "study_page" / "page.html").read_text("utf-8"))
    sections = [
        {
            "title": layout.title,
            "paper_table": layout.paper_table,
            "review": review,
            "charts": list(_charts(review, layout)),
            "table": list(layout.cells(review.lines)),
        }
        for review, layout in reviews
    ]
    page = template.render(sections=sections, version=__version__, longest_code=_LONGEST_CODE)
    write_atomically(path, page.encode(errors="backslashreplace"))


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
