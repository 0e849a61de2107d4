"""Finding code that is like other code."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypedDict

import numpy as np
from scipy.sparse import csr_array

from poem.experiment.methods.sequences import tokens
from poem.experiment.tables.inputs import Inputs, load_inputs
from poem.experiment.tables.loading import Columns, Loader
from poem.frontend.job import Job
from poem.frontend.project import JobMaker
from poem.learn.model import Model, check_reads_source, warn_of_mismatches
from poem.learn.model_file import as_model
from poem.learn.samples import Sample, SampleOrigin, Samples
from poem.learn.settings import choose_device
from poem.learn.similarity import feature_vectors, model_vectors, score_rows
from poem.support.errors import OnError, PoemError, warn
from poem.support.files import StrPath

_NEAR_DUPLICATE = 0.7
_FEWEST_TOKENS = 50  # of a near-duplicate; shorter functions are alike by chance


class Match(TypedDict):
    score: float
    query: SampleOrigin
    match: SampleOrigin


def similar(
    query: Inputs,
    paths: Inputs | None = None,
    *,
    function: str | None = None,
    top: int = 5,
    threshold: float | None = None,
    model: Model | StrPath | None = None,
    code: str | None = None,
    id: str | None = None,
    language: str | None = None,
    per: str = "function",
    jobs: int | None = None,
    on_error: OnError = warn,
) -> list[Match]:
    """The functions in `paths` that are most like those in `query`, or without `paths`, the near-duplicates in `query`.

    Each result has a `score` of at most 1, and a `query` and a `match`, each with a `path`, `function` and `line`.
    Those of a table also have the `row` and any `id`. The best come first.

    Args:
        query, paths: as the inputs of `predict`. A table's row is compared whole.
        function: of the query, only the functions of this name.
        top: the most matches for each function.
        threshold: the lowest score. By default 0.7 for near-duplicates, and else none.
        model: one from `train` adds what it has learned to the graphs' features; `code` compares its embeddings.
        per: with `file`, whole files are compared.
    """
    if top < 1:
        raise PoemError(f"top must be at least 1, not {top}")
    if threshold is not None and not -1 <= threshold <= 1:
        raise PoemError(f"the threshold must be from -1 to 1, not {threshold}")
    if function and paths is None:
        raise PoemError(f"also name the files or folders in which to look for code like {function}")
    if reader := None if model is None else as_model(model):
        check_reads_source(reader)
        if reader.line:
            raise PoemError("this model judges lines, and cannot compare functions")
    ir, relations = (reader.ir, reader.network.relations) if reader else ("source", "paper")
    maker = JobMaker(Job(language or "c", ir=ir, per=per, relations=relations))

    def load(inputs: Inputs) -> list[Sample]:
        samples = load_inputs(
            Loader(maker, Columns(code, None, id=id), on_error, language, whole_rows=True), inputs, jobs
        )
        return [replace(row, origin=_placed(row.origin, samples)) for row in samples.rows]

    queries = load(query)
    if function and not (queries := [row for row in queries if _is_named(row, function)]):
        raise PoemError(f"the query has no function named {function}")
    if paths is None:
        queries = [row for row in queries if len(tokens(row.graph)) >= _FEWEST_TOKENS]
        threshold = _NEAR_DUPLICATE if threshold is None else threshold
    candidates = [] if paths is None else load(paths)
    if not queries:
        return []
    vectors = _vectors(Samples((*queries, *candidates)), reader)
    scores = score_rows(vectors[: len(queries)], vectors[len(queries) :] if candidates else vectors)
    found = _matches(queries, candidates or queries, scores, top, -1 if threshold is None else threshold)
    return sorted(found, key=lambda match: -match["score"])


def _placed(origin: SampleOrigin, samples: Samples) -> SampleOrigin:
    """Code that stands in a table has the table's path."""
    table = origin.get("table", samples.tables[0] if samples.tables else "")
    usual: SampleOrigin = {"path": table, "function": None, "line": 1}
    return usual | origin


def _is_named(row: Sample, name: str) -> bool:
    own = row.graph.function or ""
    return own == name or own.endswith((f".{name}", f"::{name}"))


def _vectors(samples: Samples, model: Model | None) -> csr_array:
    if model:
        warn_of_mismatches(model, samples)
        return model_vectors(model, samples, choose_device("cpu"))
    return feature_vectors([row.graph for row in samples.rows])


def _matches(
    queries: Sequence[Sample], candidates: Sequence[Sample], scores: Iterator[np.ndarray], top: int, threshold: float
) -> Iterator[Match]:
    """No function is its own match, and no pair comes twice."""
    numbers: dict[object, int] = {}
    of_queries, of_candidates = (
        np.array([numbers.setdefault(_identity(row), len(numbers)) for row in rows]) for rows in (queries, candidates)
    )
    paired = set[frozenset[int]]()
    for row, number, own in zip(queries, of_queries, scores, strict=True):
        own = own.astype(np.float64).round(4)
        allowed = np.flatnonzero((own >= threshold) & (of_candidates != number))
        for index in allowed[np.argsort(-own[allowed], kind="stable")[:top]]:
            if (pair := frozenset((number, of_candidates[index]))) not in paired:
                paired.add(pair)
                yield {"score": float(own[index]), "query": row.origin.copy(), "match": candidates[index].origin.copy()}


def _identity(row: Sample) -> object:
    """The same for a function that was reached by two paths. Code in memory is never taken for other code."""
    origin = row.origin
    if not (path := Path(origin["path"])).is_file():
        return id(row) if "row" in origin else (path, origin["line"], row.key)
    return path.resolve(), origin.get("row"), origin["line"], origin["function"], row.key
