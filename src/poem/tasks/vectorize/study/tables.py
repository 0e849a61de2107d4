"""The study's figures as a table."""

from collections.abc import Sequence

from poem.report.tables import Line, aligned


def speedup_cells(line: Line) -> dict[str, str]:
    low, high = line["speedup_interval"]
    return {
        "dataset": line["dataset"],
        "method": line["method"],
        "speedup": f"{line['speedup']:.3f}",
        "95% interval": f"{low:.3f} to {high:.3f}",
        "of the oracle's gain": "-" if line["share_of_oracle"] is None else f"{line['share_of_oracle']:.0%}",
        "slowed by over 10%": f"{line['slowed']:.1%}",
    }


def speedup_table(lines: Sequence[Line]) -> str:
    first = lines[0]
    tested = f"{first['loops']} loops of {first['families']} held-out families, at {first['rows']} trip counts in all"
    skipped = f"; {first['skipped_loops']} loops of all families failed or were optimised away" * bool(
        first["skipped_loops"]
    )
    return f"{aligned([speedup_cells(line) for line in lines])}\nover -O3, on {tested}{skipped}\n"
