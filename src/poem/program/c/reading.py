"""A C file to its unit, through the preprocessor. No function that its plain text shows is lost on the way."""

from bisect import bisect_left
from collections.abc import Sequence

from poem.frontend.compilers import clang_for
from poem.frontend.job import Job
from poem.frontend.languages import grammar_of
from poem.frontend.syntax.grammar import FunctionSpan
from poem.frontend.syntax.source import Source
from poem.program.c.expansion import Expansion, expand
from poem.program.lowering import lower_source
from poem.program.statements import Location, Procedure, Unit
from poem.support.errors import PoemError


def read_c(job: Job) -> tuple[Unit, Sequence[str] | None]:
    """With all the headers that it read, or None if it could not be preprocessed."""
    source, path = Source(job.read()), job.path or ""
    functions = grammar_of(job.language).outline(source.text).functions
    try:
        expansion = expand(job.prelude.encode(errors="surrogateescape"), source.text, functions, clang_for(job))
        return _lower(job, source, functions, expansion), expansion.headers
    except PoemError as error:
        unit = lower_source(source.text, job.language, path)
        unit.notes.insert(0, f"1: read without preprocessing: {error}")
        return unit, None


def _lower(job: Job, source: Source, functions: Sequence[FunctionSpan], expansion: Expansion) -> Unit:
    def locate(start: int, end: int) -> Location:
        start, end = expansion.own.source_span(start, end)
        return Location(source.line_at(start), start, end)

    path, headers = job.path or "", expansion.declarations
    unit = lower_source(bytes(expansion.own.text), job.language, path, headers=headers, locate=locate)
    unit.missing_headers = expansion.missing_headers
    for procedure in unit.procedures:
        procedure.is_active = procedure.is_initialiser or procedure.location.line not in expansion.inactive_lines
    found = _by_function(unit.procedures, functions)
    for function, procedure in found.items():
        procedure.name = function.name  # a macro may have given it another
    if len(found) < len(functions):
        plain = lower_source(source.text, job.language, path, headers=headers)
        for function, procedure in _by_function(plain.procedures, functions).items():
            if function not in found:
                procedure.is_active = False
                unit.procedures = [one for one in unit.procedures if not _is_start_of(procedure, one)] + [procedure]
                unit.notes.append(f"{procedure.location.line}: {function.name} was read without preprocessing")
    return unit


def _is_start_of(whole: Procedure, part: Procedure) -> bool:
    return part.symbol == whole.symbol and whole.location.start <= part.location.start < whole.location.end


def _by_function(procedures: Sequence[Procedure], functions: Sequence[FunctionSpan]) -> dict[FunctionSpan, Procedure]:
    """The procedure that has each one's body. A macro in front of that may define others."""
    starts, found = [function.start for function in functions], dict[FunctionSpan, Procedure]()
    for procedure in sorted(procedures, key=lambda procedure: procedure.location.end):
        number = bisect_left(starts, procedure.location.end) - 1
        if not procedure.is_initialiser and number >= 0:
            function = functions[number]
            if procedure.location.start < function.end <= procedure.location.end:
                found[function] = procedure
    return found
