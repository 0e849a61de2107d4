"""Tables, source files and graphs to samples."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

from poem.experiment.tables import cells
from poem.experiment.tables.code_column import jobs_of
from poem.experiment.tables.corpus import graphs_by_job
from poem.experiment.tables.stored_graphs import StoredGraphs
from poem.experiment.tables.table import Table, TableSource, read_table
from poem.frontend.job import Job
from poem.frontend.project import JobMaker
from poem.graph.place import place_graph
from poem.graph.program import ProgramGraph, fingerprint
from poem.graph.shards import Corpus, unpacked
from poem.learn.samples import Sample, SampleOrigin, Samples
from poem.support.errors import NoGraphs, OnError, PoemError
from poem.support.files import StrPath


@dataclass(frozen=True)
class Columns:
    """Which column holds what. None for `code` means `code` or `path`, and for `id` means `id` if present."""

    code: str | None = None
    label: str | None = "label"
    aux: Sequence[str] = ()
    group: str | None = None
    split: str | None = None
    id: str | None = None
    features: Sequence[str] = ()
    regression: bool = False  # the label is a number
    weight: str | None = None
    line: str | None = None  # each row is about this line of its code

    def expected(self) -> list[str]:
        named = (self.label, self.group, self.split, self.weight, self.line, self.id or "id", *self.aux, *self.features)
        return [name for name in (*([self.code] if self.code else ["code", "path"]), *named) if name]


class _Pending(NamedTuple):
    code: Job | ProgramGraph
    place: str
    origin: SampleOrigin
    sample: Callable[..., Sample]  # has the row's cells, and takes the rest


@dataclass
class Loader:
    """Collects rows and files, and then builds all their graphs at once."""

    maker: JobMaker
    columns: Columns
    on_error: OnError
    language: str | None = None
    known_languages: Sequence[str] = ()  # a model's: folders give only these, and one alone is the default
    fixed_aux: Mapping[str, float] = field(default_factory=dict)  # for files, and in place of a column
    whole_rows: bool = False  # even where files are cut into functions
    _pending: list[_Pending] = field(default_factory=list)
    _tables: list[str] = field(default_factory=list)
    _corpus: Corpus = field(default_factory=Corpus)

    def add_paths(self, paths: Sequence[StrPath]) -> None:
        sample = self._without_table()
        for job in self.maker.for_paths(paths, self.language, self.on_error, self.known_languages):
            self._pending.append(_Pending(job, str(job.path), {"path": str(job.path)}, sample))

    def add_graphs(self, graphs: Iterable[ProgramGraph]) -> None:
        sample = self._without_table()
        for number, graph in enumerate(graphs, 1):
            origin: SampleOrigin = {"path": graph.path} if graph.path else {"row": number}
            if graph.function:
                origin |= {"function": graph.function, "line": int(graph.lines[0])}
            self._pending.append(_Pending(self._corpus.keep(graph), graph.path or f"graph {number}", origin, sample))

    def add_table(self, source: TableSource, stored: StoredGraphs | None = None) -> None:
        table = read_table(source, self.columns.expected())
        self._tables.append(table.name)
        default = self.known_languages[0] if len(self.known_languages) == 1 else None
        codes = (
            stored.of_rows(table, self.columns.code)
            if stored
            else jobs_of(table, self.columns.code, self.maker, self.language, default)
        )
        for index, (code, (origin, sample)) in enumerate(zip(codes, self._rows(table), strict=True)):
            if self.whole_rows and isinstance(code, Job):
                code = replace(code, per="file")
            if code.path is not None:
                origin["path"] = code.path
            place = f"{table.name}, row {index + 1}" + (f": {code.path}" if code.path else "")
            self._pending.append(_Pending(code, place, origin, sample))

    def load(self, workers: int | None = None) -> Samples:
        jobs = [(row.code, row.place, "row" in row.origin) for row in self._pending if isinstance(row.code, Job)]
        in_rows = [(job, place) for job, place, is_row in jobs if is_row]
        in_files = [(job, place) for job, place, is_row in jobs if not is_row]
        of_rows, of_files = graphs_by_job(in_rows, workers), graphs_by_job(in_files, workers, together=True)
        rows, skipped = [], 0
        for code, place, origin, sample in self._pending:
            if isinstance(code, Job):
                job, outcome = code, (of_rows if "row" in origin else of_files)[code]
            else:
                job, outcome = None, self._as_given(code, place)
            if self.columns.line and not isinstance(outcome, PoemError):
                outcome = self._at_line(outcome[0][0], origin["line"])
            if isinstance(outcome, PoemError):
                self.on_error(PoemError(f"{place}: {outcome}"))
                skipped += 1
                continue
            if len(self._tables) == 1:
                origin.pop("table", None)
            for graph, key in outcome:
                if job and job.by_function:
                    origin = origin | {"function": graph.function, "line": int(graph.lines[0])}
                rows.append(sample(graph, key, origin, job=job))
        if not rows:
            raise NoGraphs("no input gave a graph")
        labels = cells.one_spelling([row.label for row in rows])
        groups = cells.one_spelling([row.group or "" for row in rows])
        unified = tuple(
            replace(row, label=label, group=group or None)
            for row, label, group in zip(rows, labels, groups, strict=True)
        )
        return Samples(unified, tuple(self.columns.aux), tuple(self._tables), skipped, self.columns.line)

    def _without_table(self) -> Callable[..., Sample]:
        if self.columns.line:
            raise PoemError(f"the model judges lines, so it needs a table with the column {self.columns.line}")
        for name in self.columns.aux:
            if name not in self.fixed_aux:
                raise PoemError(f"the model needs the auxiliary input {name}: give it as --aux {name}=VALUE")
        return partial(Sample, aux=tuple(self.fixed_aux[name] for name in self.columns.aux))

    def _as_given(self, graph: ProgramGraph, place: str) -> list[tuple[ProgramGraph, str]]:
        if graph.relations != (wanted := self.maker.template.relations):
            raise PoemError(f"{place}: the graph has the {graph.relations} relations, but this run reads the {wanted}")
        return [(graph, fingerprint(unpacked(graph)))]

    def _at_line(self, graph: ProgramGraph, line: int) -> list[tuple[ProgramGraph, str]] | PoemError:
        try:
            place = place_graph(graph, line)
        except PoemError as error:
            return error
        return [(self._corpus.keep(place), fingerprint(place))]

    def _rows(self, table: Table) -> Iterator[tuple[SampleOrigin, Callable[..., Sample]]]:
        columns, count = self.columns, len(table.rows)
        aux = [
            [self.fixed_aux[name]] * count if name in self.fixed_aux else cells.numbers(table, name)
            for name in columns.aux
        ]
        if columns.label and table.find(columns.label) in {table.find(name) for name in columns.aux}:
            raise PoemError(f"{columns.label} is the label, so it cannot be an auxiliary input too")
        features = {name: cells.numbers(table, name) for name in columns.features}
        named = {"label": columns.label, "group": columns.group, "split": columns.split}
        texts: dict[str, Sequence[Any]] = {role: cells.names(table, column) for role, column in named.items() if column}
        if columns.regression and columns.label:
            texts |= {"label": [columns.label] * count, "amount": cells.numbers(table, columns.label)}
        if columns.weight:
            texts["weight"] = cells.weights(table, columns.weight)
        lines = cells.line_numbers(table, columns.line) if columns.line else None
        id_column = columns.id or table.find("id")
        ids = table.cells(id_column) if id_column else None
        for index in range(count):
            origin: SampleOrigin = {"table": table.name, "row": index + 1}
            if ids:
                origin["id"] = ids[index] if isinstance(ids[index], int) else cells.as_text(ids[index])
            if lines:
                origin["line"] = lines[index]
            fields = {role: values[index] for role, values in texts.items()}
            fields["features"] = {name: values[index] for name, values in features.items()}
            yield origin, partial(Sample, aux=tuple(values[index] for values in aux), **fields)
