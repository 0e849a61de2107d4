"""One job to its graphs: the AST view, joined to the IR view of the best route that works."""

from collections.abc import Iterator

from poem.frontend.c.openmp import with_openmp
from poem.frontend.compilers import Compiled, compile_code
from poem.frontend.ir.llvm import read_routines
from poem.frontend.ir.routine import Routine, link
from poem.frontend.ir.source import lower
from poem.frontend.job import LLVM, Job
from poem.frontend.languages import grammar_of, walk_code
from poem.frontend.origins import extended, origins
from poem.frontend.owners import Owners
from poem.frontend.syntax.grammar import FunctionSpan
from poem.frontend.syntax.relations import ast_view
from poem.frontend.syntax.source import Source
from poem.frontend.syntax.walk import Walk
from poem.graph.program import ProgramGraph, View, join_views
from poem.support.collector import collector_paused
from poem.support.errors import CompileError, PoemError

_BITCODE_MAGICS = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_NOT_COMPILED = "the compiler made no code for it, as for an inactive #if branch or a declaration"


class Builder:
    """Compiles once, and yields the job's graphs. `failure` is why the compiler could not be used."""

    def __init__(self, job: Job, content: bytes) -> None:
        self._job = job
        self._content = content
        self.failure: CompileError | None = None

    def graphs(self) -> Iterator[ProgramGraph]:
        job = self._job
        if job.language == LLVM:
            yield from self._ir_alone()
            return
        source, grammar = Source(self._content), grammar_of(job.language)
        if job.relations == "extended" and job.language in ("c", "cpp"):
            grammar = with_openmp(grammar)
        outline = grammar.outline(source.text)
        wanted = [found for found in outline.functions if job.function in (None, found.name)]
        if job.by_function and not wanted and source.text.strip():
            return
        compiled = self._compile(source)
        owners = Owners(outline.functions, compiled.routines, source, job.language in ("cpp", "java", "swift"))
        for function in wanted if job.by_function and wanted else [None]:
            routines = owners.routines_of(function) if function else compiled.routines
            with collector_paused():
                own = compiled._replace(routines=routines)
                graph = self._graph(walk_code(grammar, outline, function), source, own, function)
            yield graph

    def _graph(self, walk: Walk, source: Source, compiled: Compiled, function: FunctionSpan | None) -> ProgramGraph:
        if len(walk.tree.kinds) == 1:
            raise PoemError("there is no code in it")
        ast = ast_view(walk, source)
        if compiled.routines:
            ir, route, note = link(compiled.routines), compiled.route, compiled.note
        else:
            ir, route = lower(walk, ast), "source"
            note = compiled.note if compiled.route == "source" else _NOT_COMPILED
        tree = walk.tree if self._job.relations == "extended" else None
        del walk  # a large file's tree takes more memory than its graph
        name = function.name if function else None
        graph = join_views(ast, ir, language=self._job.language, ir_route=route, ir_note=note, function=name)
        ir_labels = (label for routine in compiled.routines for label in routine.view.labels)
        return graph if tree is None else extended(graph, origins(graph, tree, ir_labels))

    def _compile(self, source: Source) -> Compiled:
        if self._job.ir == "source" or not source.text.strip():
            return Compiled([], "source")
        try:
            with collector_paused():
                return compile_code(self._job, source)
        except CompileError as error:
            if self._job.ir == "compiler":
                raise
            self.failure = error
            return Compiled([], "source", str(error))

    def _ir_alone(self) -> Iterator[ProgramGraph]:
        job = self._job
        if job.ir == "source":
            raise PoemError("LLVM IR has no source route")
        is_bitcode = self._content.startswith(_BITCODE_MAGICS)
        routines = read_routines(self._content if is_bitcode else Source(self._content).text, None, job.timeout)
        if not routines:
            raise PoemError("there is no function in it")
        units: list[tuple[str | None, list[Routine]]] = [(None, routines)]
        if job.by_function:
            units = [(one.name, [one]) for one in routines if job.function in (None, one.name)]
        for name, unit in units:
            graph = join_views(View(), link(unit), language=LLVM, ir_route=LLVM, ir_note=None, function=name)
            yield extended(graph, ()) if job.relations == "extended" else graph
