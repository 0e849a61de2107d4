"""Each language's compiler route."""

import shutil
from pathlib import Path
from typing import NamedTuple

from poem.frontend.cpp.ir import read_own_routines
from poem.frontend.ir.llvm import read_routines
from poem.frontend.ir.routine import Routine
from poem.frontend.java.jvm.route import read_classes
from poem.frontend.job import Job
from poem.frontend.opencl.completion import compile_completed
from poem.frontend.syntax.source import Source
from poem.support.errors import PoemError, warn
from poem.toolchain import javac, swiftc
from poem.toolchain.clang import Clang

_ON_PATH = {"java": "javac", "swift": "swiftc"}


class Compiled(NamedTuple):
    routines: list[Routine]
    route: str
    note: str | None = None


def clang_for(job: Job) -> Clang:
    return Clang(job.language, job.flags, job.folder, job.clang, job.timeout)


def compile_code(job: Job, source: Source) -> Compiled:
    note = None
    if job.language == "java":
        from poem.frontend.java.outline import as_compilation_unit

        classes = javac.compile_classes(as_compilation_unit(source.text), job.folder, job.flags, job.timeout)
        return Compiled(read_classes(classes), "jvm")
    if job.language == "swift":
        ir = swiftc.emit_llvm(source.text, job.flags, job.timeout)
    elif job.language == "opencl":
        ir, note = compile_completed(clang_for(job), source)
    elif job.language == "cpp":
        return Compiled(read_own_routines(clang_for(job).emit_llvm(source.text), source, job.timeout), "llvm")
    elif job.language == "c":
        ir = clang_for(job).emit_llvm(source.text)
    else:
        return Compiled([], "source")
    return Compiled(read_routines(ir, source, job.timeout), "llvm", note)


def external_compiler(job: Job) -> Path | None:
    """The compiler that the job would use, if it is not the bundled one and can be found."""
    name = _ON_PATH.get(job.language, job.clang)
    found = shutil.which(name) if name else None
    return Path(found).resolve() if found else None


def find_clang(name: str | None) -> str | None:
    if name is None:
        return None
    found = shutil.which(name)
    if found is None:
        raise PoemError(f"cannot find the compiler {name}")
    return str(Path(found).absolute())


def warn_of_missing_compiler(job: Job) -> None:
    name = _ON_PATH.get(job.language)
    if name and job.ir == "auto" and external_compiler(job) is None:
        warn(f"{name} is not on PATH, so {job.language.title()} takes the source route")
