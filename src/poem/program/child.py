"""The child process that lowers files. Its last argument is the file that holds the declarations."""

import gc
import os
import sys
from functools import cache, partial
from pathlib import Path

from poem.frontend.child import answer
from poem.frontend.job import Job
from poem.program.c.reading import read_c
from poem.program.declarations import DeclarationTable
from poem.program.index import index_unit
from poem.program.lowering import lower_source
from poem.program.storage import pack, unpack
from poem.support.collector import collector_paused
from poem.support.worker import serve
from poem.toolchain.headers import zig_folder


def lowered(declarations: DeclarationTable, job: Job) -> bytes:
    """Its index, its unit packed, and whether the same input would give the same again."""
    with collector_paused():
        if job.language != "c":
            unit = lower_source(job.read(), job.language, job.path or "", declarations=declarations)
            return pack((index_unit(unit), pack(unit), True))
        unit, headers = read_c(job)
        bundled = str(zig_folder())
        unit.includes = sorted({_real_path(path) for path in headers or () if not path.startswith(bundled)})
        return pack((index_unit(unit), pack(unit), headers is not None))


def _answer(declarations: DeclarationTable, request: bytes) -> bytes:
    reply = answer(partial(lowered, declarations), request)
    gc.collect(0)  # only what this file left: the headers that are kept are never scanned again
    return reply


_real_path = cache(os.path.realpath)

if __name__ == "__main__":
    with collector_paused():
        serve(partial(_answer, DeclarationTable(unpack(Path(sys.argv[-1]).read_bytes()))))
