"""One offline page of predictions, each with its source shaded by weight."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import NamedTuple

from poem.frontend.job import LLVM
from poem.frontend.syntax.source import Source
from poem.learn.samples import Sample
from poem.report.templates import render
from poem.tasks.classify.prediction import Prediction
from poem.tasks.classify.tables import origin_of, prediction_cells

_LONGEST_LINE = 400
_MOST_OPEN = 10  # with more predictions, the page starts as a list
_MOST_CLASSES = 4


class Line(NamedTuple):
    number: int
    text: str
    weight: float


def page(explained: Sequence[tuple[Prediction, Sample]], top: int) -> str:
    """Each prediction's `evidence` must have all its lines. The `top` heaviest are listed above the source."""
    sections = [_section(prediction, row, top) for prediction, row in explained]
    template = files("poem.tasks.classify") / "evidence_page" / "page.html"
    return render(template, sections=sections, is_open=len(sections) <= _MOST_OPEN)


def _section(prediction: Prediction, row: Sample, top: int) -> dict[str, object]:
    weights = {item["line"]: item["weight"] for item in prediction["evidence"]}
    texts = dict(_source_lines(row)) or dict.fromkeys(sorted(weights), "")
    likeliest = sorted(prediction.get("probabilities", {}).items(), key=lambda item: -item[1])
    return {
        "origin": origin_of(prediction),
        **{"probability": None} | prediction_cells(prediction),
        "others": likeliest[1:_MOST_CLASSES],
        "heaviest": [Line(number, texts.get(number, "").strip(), weights[number]) for number in list(weights)[:top]],
        "most": max(weights.values(), default=1),
        "lines": [Line(number, text, weights.get(number, 0)) for number, text in texts.items()],
    }


def _source_lines(row: Sample) -> Iterator[tuple[int, str]]:
    """The lines of IR files refer to a source that is not at hand."""
    if row.job is None or row.job.language == LLVM:
        return
    source = Source(row.job.read())
    lines = source.text.rstrip().decode(errors="replace").split("\n")
    start, end = row.graph.spans[0].tolist()
    first, last = source.lines_at([start, end - 1]) if row.graph.function else (1, len(lines))
    for number, text in enumerate(lines[first - 1 : last], first):
        yield number, text[:_LONGEST_LINE].rstrip() + "..." * (len(text) > _LONGEST_LINE)
