"""Predictions with any evidence, matches, trials and a model's facts, as text."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from poem.report.tables import Line, aligned, quoted
from poem.support.terminal import printable

_RESULT = ("prediction", "probabilities", "evidence")


def prediction_table(lines: Sequence[Line]) -> str:
    origins = list(
        dict.fromkeys(name for line in lines for name in line if name not in ("prediction", "probabilities"))
    )
    return aligned([{name: str(line.get(name, "")) for name in origins} | prediction_cells(line) for line in lines])


def prediction_cells(line: Line) -> dict[str, str]:
    if "probabilities" not in line:
        return {"prediction": f"{line['prediction']:.4g}"}
    return {"prediction": line["prediction"], "probability": f"{line['probabilities'][line['prediction']]:.3f}"}


def match_table(lines: Sequence[Line]) -> str:
    def cell(origin: Line) -> str:
        place = f"{origin['path']}, row {origin['row']}" if "row" in origin else f"{origin['path']}:{origin['line']}"
        return f"{place} {origin['function'] or origin.get('id', '')}".rstrip()

    rows = [{"score": f"{one['score']:.3f}", "query": cell(one["query"]), "match": cell(one["match"])} for one in lines]
    return aligned(rows) if rows else ""


def trial_table(lines: Sequence[Line]) -> str:
    def cell(value: object) -> str:
        return f"{value:.4g}" if isinstance(value, float) else "yes" * value if isinstance(value, bool) else str(value)

    return aligned([{name.replace("_", " "): cell(value) for name, value in line.items()} for line in lines])


def outline(facts: Line, indent: str = "") -> Iterator[str]:
    for name, value in facts.items():
        if isinstance(value, Mapping):
            yield printable(f"{indent}{name}:")
            yield from outline(value, indent + "  ")
        else:
            parts = value if isinstance(value, list) else [] if value is None else [value]
            text = ", ".join(f"{part:.4g}" if isinstance(part, float) else str(part) for part in parts)
            yield printable(f"{indent}{name}: {text or 'none'}")


def explanations(lines: Sequence[Line]) -> str:
    return "\n".join("".join(text + "\n" for text in _explanation(line)) for line in lines)


def origin_of(line: Line) -> str:
    return ", ".join(
        f"{value}" if name == "path" else f"{name} {value}" for name, value in line.items() if name not in _RESULT
    )


def _explanation(line: Line) -> Iterator[str]:
    yield printable(f"{origin_of(line)}: {', probability '.join(prediction_cells(line).values())}")
    text = _lines_of(line["path"]) if "path" in line and "row" not in line else []
    if not line["evidence"]:
        yield "  no single line speaks for it"
    for item in line["evidence"]:
        source = text[item["line"] - 1] if item["line"] <= len(text) else ""
        yield f"{item['weight']:>6.0%}{quoted(item['line'], source)}".removesuffix(" | ")


def _lines_of(path: str) -> list[str]:
    """The lines of IR files, and often those of stored graphs, refer to a source that is not at hand."""
    from poem.frontend.syntax.source import Source  # every command loads this module, and must not wait for NumPy

    if Path(path).suffix.lower() in (".ll", ".bc") or not Path(path).is_file():
        return []
    return Source(Path(path).read_bytes()).text.decode(errors="replace").split("\n")
