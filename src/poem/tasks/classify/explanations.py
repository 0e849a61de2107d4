"""Predictions with their evidence, as text."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from poem.frontend.syntax.source import Source
from poem.report.tables import Line, quoted
from poem.support.terminal import printable
from poem.tasks.classify.tables import prediction_cells

_RESULT = ("prediction", "probabilities", "evidence")


def explanations(lines: Sequence[Line]) -> str:
    return "\n".join("".join(text + "\n" for text in _explanation(line)) for line in lines)


def _explanation(line: Line) -> Iterator[str]:
    origin = ", ".join(
        f"{value}" if name == "path" else f"{name} {value}" for name, value in line.items() if name not in _RESULT
    )
    yield printable(f"{origin}: {', probability '.join(prediction_cells(line).values())}")
    text = _lines_of(line["path"]) if "path" in line and "row" not in line else []
    if not line["evidence"]:
        yield "  no single line speaks for it"
    for item in line["evidence"]:
        source = text[item["line"] - 1] if item["line"] <= len(text) else ""
        yield f"{item['weight']:>6.0%}{quoted(item['line'], source)}".removesuffix(" | ")


def _lines_of(path: str) -> list[str]:
    """The lines of IR files refer to a source that is not at hand."""
    if Path(path).suffix.lower() in (".ll", ".bc"):
        return []
    return Source(Path(path).read_bytes()).text.decode(errors="replace").split("\n")
