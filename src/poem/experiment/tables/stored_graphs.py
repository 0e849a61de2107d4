"""Graphs from `.graphs` files, for the rows of a table that name them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from poem.experiment.tables import cells
from poem.experiment.tables.table import Table
from poem.graph.program import ProgramGraph


def is_graph_file(item: object) -> bool:
    return isinstance(item, str | os.PathLike) and Path(item).suffix.lower() == ".graphs" and not Path(item).is_dir()


class StoredGraphs:
    def __init__(self, graphs: Iterable[ProgramGraph]) -> None:
        self._by_name: dict[tuple[str, str | None], list[ProgramGraph]] = {}
        for graph in graphs:
            for function in {None, graph.function or ""}:
                self._by_name.setdefault((_absolute(Path(), graph.path or ""), function), []).append(graph)

    def of_rows(self, table: Table, column: str | None) -> Iterator[ProgramGraph]:
        """A row names a `path`, from the table's folder or as the graph has it, and perhaps a `function`."""
        paths = cells.names(table, column or "path")
        functions = cells.texts(table, "function") if table.find("function") else [""] * len(paths)
        for index, (path, function) in enumerate(zip(paths, map(str.strip, functions), strict=True)):
            keys = ((_absolute(folder, path), function or None) for folder in (table.folder, Path()))
            found = next(filter(None, map(self._by_name.get, keys)), [])
            name = f"{function} in {path}" if function else path
            if not found:
                raise table.error(index, f"no stored graph is of {name}")
            if len(found) > 1:
                advice = "" if function else "; name one in a column `function`"
                raise table.error(index, f"{len(found)} stored graphs are of {name}{advice}")
            yield found[0]


def _absolute(folder: Path, path: str) -> str:
    return os.path.normpath((folder / path.replace("\\", "/")).absolute())
