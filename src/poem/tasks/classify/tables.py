"""Predictions, trials and a model's facts, as text."""

from collections.abc import Iterator, Mapping, Sequence

from poem.report.tables import Line, aligned
from poem.support.terminal import printable


def prediction_table(lines: Sequence[Line]) -> str:
    origins = list(
        dict.fromkeys(name for line in lines for name in line if name not in ("prediction", "probabilities"))
    )
    return aligned([{name: str(line.get(name, "")) for name in origins} | prediction_cells(line) for line in lines])


def prediction_cells(line: Line) -> dict[str, str]:
    if "probabilities" not in line:
        return {"prediction": f"{line['prediction']:.4g}"}
    return {"prediction": line["prediction"], "probability": f"{line['probabilities'][line['prediction']]:.3f}"}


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
            text = (
                ", ".join(value) if isinstance(value, list) else f"{value:.4g}" if isinstance(value, float) else value
            )
            yield printable(f"{indent}{name}: {'none' if text in ('', None) else text}")
