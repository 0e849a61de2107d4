"""The vulnerability study's figures as tables."""

from collections.abc import Sequence

from poem.report.tables import Line, aligned


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def detection_cells(line: Line) -> dict[str, str]:
    def with_interval(name: str) -> str:
        low, high = line[f"{name}_interval"] or (0, 0)
        return "-" if line[name] is None else f"{line[name]:.1%} ({100 * low:.1f} to {100 * high:.1f})"

    return {
        "dataset": line["dataset"],
        "method": line["method"],
        "balanced accuracy": with_interval("balanced_accuracy"),
        "FPR": percent(line["fpr"]),
        "FNR": percent(line["fnr"]),
        "both right": with_interval("both_right"),
        "in order": percent(line["pair_order"]),
    }


def count_cells(line: Line) -> dict[str, str]:
    titles = {"train_rows": "training", "rows": "test", "pairs": "test pairs", "copies_of_training": "copies left out"}
    counts = {title: f"{line[name]:,}" for name, title in (titles | {"skipped_rows": "no graph"}).items()}
    return {"dataset": line["dataset"], **counts}


def cwe_cells(lines: Sequence[Line]) -> list[dict[str, str]]:
    """Balanced accuracy, and in brackets the number of test rows."""
    cwes = sorted({cwe for line in lines for cwe in line["per_cwe"]}, key=lambda cwe: int(cwe.removeprefix("CWE-")))

    def cell(rates: Line | None) -> str:
        return f"{percent(rates['balanced_accuracy'])} ({rates['rows']})" if rates else ""

    return [{"CWE": cwe} | {line["dataset"]: cell(line["per_cwe"].get(cwe)) for line in lines} for cwe in cwes]


def detection_table(lines: Sequence[Line]) -> str:
    first = [line for line in lines if line["method"] == lines[0]["method"]]
    tables = [aligned(list(map(detection_cells, lines))), aligned(list(map(count_cells, first)))]
    if by_cwe := cwe_cells(first):
        tables.append(f"Balanced accuracy of {first[0]['method']}, and test rows:\n{aligned(by_cwe)}")
    return "\n".join(tables)
