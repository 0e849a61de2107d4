"""The figures of the coarsening study."""

from collections.abc import Sequence

from poem.report.tables import Line, aligned


def coarsening_cells(lines: Sequence[Line]) -> list[dict[str, str]]:
    """A row for each method, and a column for each GPU."""
    rows: dict[str, dict[str, str]] = {}
    for line in lines:
        row = rows.setdefault(line["method"], {"method": line["method"]})
        row[line["dataset"]] = f"{line['speedup']:.3f}"
        if line["dataset"] == "all":
            (low, high), seeds = line["speedup_interval"], line["speedup_by_seed"]
            row["95% interval"] = f"{low:.2f} to {high:.2f}"
            row["seeds"] = f"{min(seeds):.2f} to {max(seeds):.2f}" if len(seeds) > 1 else "-"
    return list(rows.values())


def coarsening_table(lines: Sequence[Line]) -> str:
    routes = ", ".join(f"{count} {route}" for route, count in sorted(lines[0]["routes"].items()))
    note = f"speedup over factor 1, with each of {lines[0]['rows']} kernels left out in turn; routes: {routes}"
    if {line["method"] for line in lines} & {"poem", "no-transfer"}:
        note += "\nbeside the report is a model for each GPU, for `poem coarsen --model`"
    return f"{aligned(coarsening_cells(lines))}\n{note}\n"
