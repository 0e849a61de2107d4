"""What the functions that learn and predict take as input, to samples."""

import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

from poem.experiment.tables.loading import Columns, Loader
from poem.experiment.tables.table import TableSource, is_table
from poem.frontend.job import Job
from poem.frontend.project import JobMaker
from poem.learn.model import Model, check_reads_source, warn_of_mismatches
from poem.learn.samples import Samples
from poem.support.errors import OnError, PoemError, raise_error, warn

Inputs = TableSource | Iterable[TableSource]
_ROUTE_GAP = 0.25


def each_input(inputs: Inputs) -> list[Any]:
    """Paths and tables. A list of rows is one table."""
    is_one = isinstance(inputs, str | os.PathLike | Mapping) or hasattr(inputs, "columns")
    listed: list[Any] = list(inputs) if not is_one and isinstance(inputs, Iterable) else [inputs]
    if not listed or isinstance(listed[0], Mapping):
        return [listed]
    for item in listed:
        if not isinstance(item, str | os.PathLike | list) and not hasattr(item, "columns"):
            raise PoemError(f"expected a path, a list of dicts or a DataFrame, not a {type(item).__name__}")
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
    for table in each_input(tables):
        loader.add_table(table)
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


def _is_source(item: Any) -> bool:
    return isinstance(item, str | os.PathLike) and not is_table(item)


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
    maker = JobMaker(Job(language or "c", ir=model.ir, per=per, relations=model.network.relations), flags)
    loader = Loader(maker, columns, on_error, language, model.languages, _checked_aux(model, aux))
    for are_sources, items in groupby(each_input(inputs), _is_source):
        if are_sources:
            loader.add_paths(list(items))
        else:
            for table in items:
                loader.add_table(table)
    samples = loader.load(jobs)
    warn_of_mismatches(model, samples)
    return samples
