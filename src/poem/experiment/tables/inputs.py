"""What the functions that learn and predict take as input, to samples."""

import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, groupby
from typing import Any

from poem.experiment.tables.loading import Columns, Loader
from poem.experiment.tables.stored_graphs import StoredGraphs, is_graph_file
from poem.experiment.tables.table import TableSource, is_table
from poem.frontend.job import Job
from poem.frontend.project import JobMaker
from poem.graph.program import ProgramGraph
from poem.graph.shards import Corpus
from poem.graph.store import load_graphs
from poem.learn.model import Model, check_reads_source, warn_of_mismatches
from poem.learn.samples import Samples
from poem.support.errors import OnError, PoemError, raise_error, warn

Inputs = TableSource | ProgramGraph | Iterable[TableSource | ProgramGraph]
_ROUTE_GAP = 0.25


def each_input(inputs: Inputs) -> list[Any]:
    """Paths, tables and graphs. A list of rows is one table."""
    is_one = isinstance(inputs, str | os.PathLike | Mapping) or hasattr(inputs, "columns")
    listed: list[Any] = list(inputs) if not is_one and isinstance(inputs, Iterable) else [inputs]
    if not listed or isinstance(listed[0], Mapping):
        return [listed]
    for item in listed:
        if not isinstance(item, str | os.PathLike | list | ProgramGraph) and not hasattr(item, "columns"):
            raise PoemError(f"expected a path, a graph, a list of dicts or a DataFrame, not a {type(item).__name__}")
        if isinstance(item, str) and re.search(r"\n|\{.*\}", item) and not os.access(item, os.F_OK):
            raise PoemError('a string is taken as a path; give source text as [{"code": text}]')
    return listed


def names_in(names: str | Sequence[str]) -> tuple[str, ...]:
    parts = names.split(",") if isinstance(names, str) else names
    return tuple(dict.fromkeys(part.strip() for part in parts if part.strip()))


def labelled_samples(
    tables: Inputs,
    columns: Columns,
    language: str | None,
    ir: str,
    flags: Sequence[str],
    jobs: int | None,
    on_error: OnError,
    relations: str = "paper",
) -> Samples:
    loader = Loader(JobMaker(Job(language or "c", ir=ir, relations=relations), flags), columns, on_error, language)
    given = each_input(tables)
    graphs, others = list(filter(_holds_graphs, given)), [item for item in given if not _holds_graphs(item)]
    if not others:
        raise PoemError("graphs have no labels; also give a table with the label and path of each")
    stored = StoredGraphs(map(Corpus().keep, _graphs_in(graphs))) if graphs else None
    for table in others:
        loader.add_table(table, stored)
    samples = loader.load(jobs)
    samples.classes()
    if columns.weight and not samples.is_weighted:
        raise PoemError(f"{columns.weight} is 0 in every row, so there is nothing to learn")
    if not samples.is_regression and (
        lone := [label for label, count in Counter(samples.labels).items() if count == 1]
    ):
        warn(f"{len(lone)} classes have one row each, such as {lone[0]!r}; for amounts, use --regression")
    shares = {
        label: routes.get("source", 0) / sum(routes.values()) for label, routes in samples.routes_by_class().items()
    }
    if max(shares.values()) - min(shares.values()) > _ROUTE_GAP:
        listing = ", ".join(f"{share:.0%} of {label}" for label, share in shares.items())
        warn(f"whether a row compiles hints at its label ({listing} do not); consider --ir source")
    return samples


def _holds_graphs(item: Any) -> bool:
    return isinstance(item, ProgramGraph) or is_graph_file(item)


def _graphs_in(items: Iterable[Any]) -> Iterable[ProgramGraph]:
    return chain.from_iterable([item] if isinstance(item, ProgramGraph) else load_graphs(item) for item in items)


def _kind_of(item: Any) -> str:
    if _holds_graphs(item):
        return "graphs"
    return "sources" if isinstance(item, str | os.PathLike) and not is_table(item) else "tables"


def load_inputs(loader: Loader, inputs: Inputs, jobs: int | None) -> Samples:
    """Source files, graphs and tables, in the order given."""
    for kind, items in groupby(each_input(inputs), _kind_of):
        if kind == "sources":
            loader.add_paths(list(items))
        elif kind == "graphs":
            loader.add_graphs(_graphs_in(items))
        else:
            for table in items:
                loader.add_table(table)
    return loader.load(jobs)


def table_samples(
    table: TableSource, template: Job, columns: Columns, jobs: int | None, on_error: OnError = raise_error
) -> Samples:
    """Every row is built as `template` says, and so is in its language."""
    loader = Loader(JobMaker(template), columns, on_error, template.language)
    loader.add_table(table)
    return loader.load(jobs)


def _checked_aux(model: Model, aux: Mapping[str, float | str]) -> dict[str, float]:
    spelling = {name.casefold(): name for name in model.aux_names}
    values = {}
    for name, value in aux.items():
        if name.casefold() not in spelling:
            raise PoemError(f"the model has no auxiliary input {name}; it has {', '.join(model.aux_names) or 'none'}")
        try:
            number = float(value)
        except (TypeError, ValueError):
            number = math.nan
        if not math.isfinite(number):
            raise PoemError(f"the auxiliary input {name} is {value!r}, not a number")
        values[name if name in model.aux_names else spelling[name.casefold()]] = number
    return values


def unlabelled_samples(
    model: Model,
    inputs: Inputs,
    columns: Columns,
    aux: Mapping[str, float | str],
    language: str | None,
    per: str,
    flags: Sequence[str],
    jobs: int | None,
    on_error: OnError,
) -> Samples:
    check_reads_source(model)
    if columns.line and not model.line:
        raise PoemError("the model did not learn from lines; train it with --line")
    if model.line and per != "file":
        raise PoemError("the model judges lines, not functions; leave out --per")
    columns = replace(columns, line=columns.line or model.line)
    maker = JobMaker(Job(language or "c", ir=model.ir, per=per, relations=model.network.relations), flags)
    loader = Loader(maker, columns, on_error, language, model.languages, _checked_aux(model, aux))
    samples = load_inputs(loader, inputs, jobs)
    warn_of_mismatches(model, samples)
    return samples
