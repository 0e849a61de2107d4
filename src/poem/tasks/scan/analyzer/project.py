"""All of a scan's C and C++ files, and what Clang is given for each."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from poem.frontend.c.lexing import lex
from poem.frontend.job import Job
from poem.frontend.syntax.source import Source
from poem.program.c.include_folders import HeaderSearch
from poem.support.errors import CompileError, PoemError, with_path
from poem.tasks.scan.analyzer.attributes import attribute_edits, declared_in, no_return_attributes
from poem.tasks.scan.analyzer.cache import AnalyzerCache
from poem.tasks.scan.analyzer.edits import Edit
from poem.tasks.scan.analyzer.files import File
from poem.tasks.scan.analyzer.imports import Importer
from poem.tasks.scan.analyzer.mending import Outcome, Request, analyse_mended
from poem.tasks.scan.analyzer.ownership import allocation_edits, releases
from poem.tasks.scan.analyzer.switches import constant_globals, decided_tests
from poem.tasks.scan.analyzer.unit import Unit
from poem.tasks.scan.engine.checker import WholeProgram

LANGUAGES = ("c", "cpp")
_LEAST_SHARING = 6
_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', re.MULTILINE)


class Project:
    def __init__(self, whole: WholeProgram) -> None:
        jobs = [job for job in whole.jobs if job.language in LANGUAGES]
        self._cache = AnalyzerCache()
        self.files = list(self._read(jobs, whole))
        self.by_path = {file.real_path: file for file in self.files}
        search = HeaderSearch(jobs)
        self._completed = {
            file: search.completed(replace(file.job, code=file.source.text.decode(errors="surrogateescape")))
            for file in self.files
            if file.functions
        }
        self._declared = declared_in(whole.libraries["c"].entries)
        self._attributes = no_return_attributes(whole.program) | self._declared.attributes()
        self._constants = constant_globals([file.reading.switches for file in self.files])
        handovers = [handover for file in self.files for handover in file.reading.handovers]
        self.releasers = {one.function for one in releases(handovers, self._declared.releasers)}
        self.releasers |= self._declared.releasers.keys()
        defined = Counter(item.names for file in self.files for item in file.items if item.kind == "function")
        sure = [one for one in handovers if one.is_sure and defined[one.function,] == 1]
        self._importer = Importer(self.files, self._attributes, releases(sure, self._declared.releasers))
        self._edits = cache(self._find_edits)
        self._of_headers = self._mended_headers()

    def analysed(self, host: File) -> tuple[Unit, Outcome]:
        imports = self._importer.imports(host)
        unit = Unit(host, imports, self._edits)
        job, headers = self._completed[host]
        inferred = (flag for file in imports for flag in self._completed[file][0].flags[len(file.job.flags) :])
        folders = [flag for flag in dict.fromkeys(inferred) if flag.startswith("-idirafter") and flag not in job.flags]
        job = replace(job, flags=(*job.flags, *folders))
        request = Request(job, unit.text, list(unit.insertions()), unit.donors)
        if shared := self._of_headers.get(host):  # what failed for its header would fail again, and slowly
            request = request._replace(rounds=1) if shared.failure else request._replace(stand_ins=shared.stand_ins)
        try:
            return unit, self._cache.outcome(request, headers, analyse_mended)
        except CompileError as error:
            return unit, Outcome([], [], [], [], str(error))

    def _read(self, jobs: Sequence[Job], whole: WholeProgram) -> Iterator[File]:
        for job in jobs:
            try:
                source = Source(job.read())
                yield File(job, source, self._cache.reading(job, source.text))
            except (OSError, PoemError) as error:
                if job.language == "cpp":  # that of a C file was reported when the program was loaded
                    whole.on_error(with_path(job.path, error))

    def _mended_headers(self) -> dict[File, Outcome]:
        """Files that start with the same header of the project share its stand-ins, which saves each a run of Clang."""
        sharing: dict[tuple[object, ...], list[tuple[File, int]]] = {}
        for file, (job, headers) in self._completed.items():
            for include in _INCLUDE.finditer(file.source.text):
                name = "/" + include[1].decode(errors="replace")
                own = next((header for header in headers if header.endswith(name)), None)
                if own in self.by_path:
                    sharing.setdefault((own, job.language, file.job.flags), []).append((file, include.end()))
                    break
        outcomes: dict[File, Outcome] = {}
        for files in sharing.values():
            first, end = min(files, key=lambda pair: pair[0].real_path)
            if len(files) >= _LEAST_SHARING:
                job, headers = self._completed[first]
                with suppress(CompileError):
                    request = Request(job, first.source.text[:end] + b"\n", [], [])
                    outcome = self._cache.outcome(request, headers, analyse_mended)
                    outcomes |= {file: outcome for file, _ in files}
        return outcomes

    def _find_edits(self, file: File) -> list[Edit]:
        decided = decided_tests(file.reading.switches, self._constants)
        edits = [Edit(start, value, len(name)) for start, name, value in decided]
        edits += [*attribute_edits(file, self._attributes), *file.reading.edits]
        if not file.words.isdisjoint(self._declared.sizes):
            text = file.source.text
            code = bytes(lex(text, is_cpp=file.job.language == "cpp").code)
            for function in file.functions:
                body = function.body, function.end
                edits += allocation_edits(text, code, body, self._declared.may_fail, self._declared.sizes)
        return sorted(edits, key=lambda edit: (edit.start, edit.length))
