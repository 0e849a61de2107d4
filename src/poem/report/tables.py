"""Results as aligned text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

Line = Mapping[str, Any]
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LAYOUT = re.compile(r"(\r?\n|\t)")
_LONGEST_QUOTE = 110


def printable(text: str) -> str:
    """Users' text on one line, with no power over the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def printable_lines(text: str) -> str:
    """The same, but with its line ends and tabs."""
    return "".join(part if index % 2 else printable(part) for index, part in enumerate(_LAYOUT.split(text)))


def quoted(line: int, text: str) -> str:
    shown = " ".join(text.split())
    return printable(f"{line:>7} | {shown[:_LONGEST_QUOTE]}{'...' * (len(shown) > _LONGEST_QUOTE)}")


def aligned(rows: Sequence[Mapping[str, str]]) -> str:
    header = list(dict.fromkeys(name for row in rows for name in row))
    grid = [
        [printable(cell) for cell in cells] for cells in (header, *([row.get(n, "") for n in header] for row in rows))
    ]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    return "".join("  ".join(map(str.ljust, cells, widths)).rstrip() + "\n" for cells in grid)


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


def _figures(line: Line, titles: Mapping[str, str]) -> dict[str, str]:
    return {title: "-" if line[name] is None else f"{line[name]:.3f}" for name, title in titles.items()}


def score_cells(line: Line) -> dict[str, str]:
    cells = {"method": line["method"], "dataset": line["dataset"], "split": line["split"]}
    if "mean_error" in line:
        low, high = line["mean_error_interval"]
        cells |= {"mean error": f"{line['mean_error']:.4g}", "95% interval": f"{low:.4g} to {high:.4g}"}
        return cells | _figures(line, {"error_factor": "error factor", "r2": "R2", "spearman": "rank correlation"})
    low, high = line["accuracy_interval"]
    cells |= {"accuracy": f"{line['accuracy']:.1%}", "95% interval": f"{100 * low:.1f} to {100 * high:.1f}"}
    cells |= _figures(line, {"f1": "F1", "mcc": "MCC", "pr_auc": "PR-AUC"})
    if "speedup" in line:
        low, high = line["speedup_interval"]
        cells |= {
            "speedup": f"{line['speedup']:.2f} ({low:.2f} to {high:.2f})",
            "oracle": f"{line['oracle_speedup']:.2f}",
        }
    return cells


def score_table(lines: Sequence[Line]) -> str:
    notes = []
    for name, line in {line["dataset"]: line for line in lines}.items():
        routes = ", ".join(f"{count} {route}" for route, count in sorted(line["routes"].items()))
        if "positive" in line:
            scope = "; F1 and PR-AUC are " + (f"for {line['positive']}" if line["positive"] else "means over classes")
        else:
            scope = "; R2 is of the logs" * bool(line["error_factor"])
        skipped = f", {line['skipped_rows']} left out" if line["skipped_rows"] else ""
        notes.append(printable(f"{name}: {line['rows']} test rows{skipped}; routes: {routes}{scope}"))
    return aligned([score_cells(line) for line in lines]) + "\n" + "\n".join(notes) + "\n"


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
