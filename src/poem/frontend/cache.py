"""Graphs on disk, under a hash of everything that went into them."""

import hashlib
from dataclasses import replace
from functools import cache
from pathlib import Path

from poem.frontend.build import Builder
from poem.frontend.cache_folder import cache_entry, read_entry, write_entry
from poem.frontend.compilers import clang_for, external_compiler
from poem.frontend.job import FRONT_END_VERSION, Job
from poem.graph.store import to_bytes
from poem.support.errors import CompileError
from poem.version import __version__

_FRONT_END = ("frontend", "graph", "toolchain")


def stored_graphs(job: Job) -> bytes:
    """The job's graphs in stored form, from the cache or else built."""
    content = job.read()
    entry = _entry(job, content)
    if entry and (stored := read_entry(entry)):
        return stored
    builder = Builder(job, content)
    stored = to_bytes(builder.graphs())
    # A compiler that said nothing was stopped or crashed, and may do better next time.
    if entry and (builder.failure is None or builder.failure.output):
        write_entry(entry, stored)
    return stored


def _entry(job: Job, content: bytes) -> Path | None:
    if not job.cache:
        return None
    digest = hashlib.sha256(package_digest(_FRONT_END) + replace(job, path=None, code=None, timeout=1).to_json())
    digest.update(hashlib.sha256(content).digest())
    if job.ir != "source":
        compiler = external_compiler(job)
        digest.update(repr(compiler and (compiler, compiler.stat().st_mtime_ns)).encode())
        if job.language in ("java", "swift"):
            if job.flags or (job.language == "java" and job.path):
                return None  # the result depends on other files, and the compiler does not say which
        elif job.language in ("c", "cpp", "opencl") and (job.flags or b"include" in content):
            try:
                digest.update(clang_for(job).preprocess(content))
            except CompileError as error:
                if not error.output:
                    return None
                digest.update(error.output.encode())
    return cache_entry("graphs", digest.hexdigest())


@cache
def package_digest(packages: tuple[str, ...] = ("",)) -> bytes:
    """Covers code and models, so that a working copy never reads what an earlier state of it wrote."""
    digest = hashlib.sha256(f"{__version__} {FRONT_END_VERSION}".encode())
    for package in packages:
        for path in sorted((Path(__file__).parents[1] / package).rglob("*")):
            if path.suffix in (".py", ".h", ".java", ".poem", ".gz", ".toml"):
                digest.update(path.read_bytes())
    return digest.digest()
