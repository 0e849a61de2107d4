"""The scores of classes and amounts, as a table."""

from collections.abc import Mapping, Sequence

from poem.report.tables import Line, aligned
from poem.support.terminal import printable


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
