"""Asking Clang for the functions that hold a file's nests, and searching those for better shapes."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache

from poem.support.errors import CompileError
from poem.tasks.vectorize.advice import AdvisedFile
from poem.tasks.vectorize.pragmas import MAKES_ERROR, Site
from poem.tasks.vectorize.probes.profile import Trips
from poem.tasks.vectorize.restructure.syntax import Node, read_functions

_WRAPPING = {"-fwrapv", "-ftrapv", "-fno-strict-overflow"}
_SHORT_NAME = 2


def find_reshapings(file: AdvisedFile, trips: Mapping[Site, Trips], trip_count: int | None) -> None:
    """Of the nests around the loops that are still under consideration."""
    loops, compiler = file.loops, file.compiler
    remarks, live = file.analysis.remarks, [advice.site for advice in file.advice if advice.loop]
    # A compiler does better with a very short loop than any estimate here supposes.
    unrolled = [it for it in loops.sites if any("completely unrolled" in said for said in remarks.get(it.position, ()))]
    roots = {
        site.start: site
        for site in loops.all_sites
        if not site.is_innermost
        and site.obstacle in (None, MAKES_ERROR)
        and loops.content.startswith(b"for", site.start)
        if any(map(site.holds, live)) and not any(map(site.holds, unrolled))
    }
    if _WRAPPING & set(compiler.flags):
        file.objections = {(it.start, it.end): "signed overflow is defined in this build" for it in roots.values()}
    if not roots or file.objections or b"\n" not in loops.content:
        return
    from poem.tasks.vectorize.restructure.search import Search, Target

    @cache
    def functions(name: str) -> list[Node]:
        # Clang prints every declaration whose name holds this one, and a letter or two is in most of a library's.
        renamed = f"poem_{name}" if len(name) <= _SHORT_NAME else name
        with suppress(CompileError, RecursionError):
            dump = compiler.syntax(loops.source.text, renamed, *[f"-D{name}={renamed}"] * (renamed != name))
            return [function for function in read_functions(dump, compiler.file) if function.name == renamed]
        return []

    counts = {site.start: float(trip_count) for site in loops.sites if trip_count and site not in unrolled}
    counts |= {site.start: max(1, it.mean) for site, it in trips.items()}
    vector_bits = file.analysis.target.vector_bits if file.analysis.target else 128
    target = Target(vector_bits // 8, "-fno-strict-aliasing" not in compiler.flags)
    search = Search(loops.content, functions, target, counts)
    for name, start, end in dict.fromkeys(site.function for site in roots.values()):
        found = (it for it in functions(name.rpartition("::")[2].partition("<")[0]) if start <= it.last.offset < end)
        if function := next(found, None):
            search.add(function, roots)
    file.reshapings, file.objections = search.reshapings, search.objections
