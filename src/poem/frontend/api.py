"""Building graphs."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from poem.frontend.build import Builder
from poem.frontend.compilers import find_clang, warn_of_missing_compiler
from poem.frontend.job import LLVM, Job
from poem.frontend.languages import LANGUAGES
from poem.frontend.pool import run_jobs
from poem.frontend.project import JobMaker
from poem.frontend.syntax.source import Source
from poem.frontend.syntax.unread import unread_code
from poem.graph.program import ProgramGraph
from poem.support.errors import OnError, PoemError, check_choice, warn
from poem.support.files import StrPath, each_path
from poem.support.process import DEFAULT_TIMEOUT


def build_graph(
    source: str | bytes,
    language: str = "c",
    ir: str = "auto",
    *,
    function: str | None = None,
    flags: Sequence[str] = (),
    clang: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
) -> ProgramGraph:
    """The graph of some source text, or of its first function named `function`. For files, see `build_graphs`.

    Args:
        language: `c`, `opencl`, `java`, `swift`, or `llvm` for IR text or bitcode.
        ir: `compiler`, `source`, or `auto`: the compiler where it accepts the code, and else `source`.
        flags: compiler flags such as `-I` and `-D`. Only those that affect parsing are used.
        clang: a Clang to use in place of the bundled one.
        timeout: seconds for each compiler call.

    Raises:
        CompileError: with `ir="compiler"`, when the compiler fails.
        PoemError: for anything that is not code.
    """
    if not isinstance(source, str | bytes):
        raise PoemError(f"build_graph takes source text, not {type(source).__name__}; build_graphs reads files")
    template = Job(language, ir=ir, function=function, clang=find_clang(clang), timeout=timeout)
    job = JobMaker(template, flags).for_code(source if isinstance(source, str) else "", language)
    warn_of_missing_compiler(job)
    for graph in Builder(job, job.read() if isinstance(source, str) else source).graphs():
        return graph
    raise PoemError(f"no function is named {function}")


def build_graphs(
    paths: StrPath | Iterable[StrPath],
    language: str | None = None,
    ir: str = "auto",
    *,
    per: str = "file",
    function: str | None = None,
    flags: Sequence[str] = (),
    compile_commands: StrPath | None = None,
    clang: str | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    jobs: int | None = None,
    cache: bool = True,
    on_error: OnError = warn,
) -> Iterator[ProgramGraph]:
    """The graphs of files and folders, in order, built on all cores. See also `build_graph`.

    Args:
        language: by default, what each file's name says.
        per: one graph for each `file` or each `function`.
        compile_commands: a compilation database. By default, the nearest one above each C file.
        jobs: how many processes to use.
        on_error: gets a `PoemError` for each file that gives no graph. By default it warns.
    """
    if language is not None:
        check_choice("language", language, (*LANGUAGES, LLVM))
    template = Job("c", ir=ir, per=per, function=function, clang=find_clang(clang), timeout=timeout, cache=cache)
    todo = JobMaker(template, flags, compile_commands).for_paths(each_path(paths), language, on_error)

    def graphs() -> Iterator[ProgramGraph]:
        found = False
        for job, outcome in zip(todo, run_jobs(todo, jobs), strict=True):
            if isinstance(outcome, PoemError):
                on_error(PoemError(f"{job.path}: {outcome}"))
            else:
                found = found or bool(outcome)
                _warn_of_unread_code(job, outcome)
                yield from outcome
        if todo and not found and template.by_function:
            on_error(PoemError(f"no function is named {function}" if function else "no function was found"))

    return graphs()


def _warn_of_unread_code(job: Job, graphs: Sequence[ProgramGraph]) -> None:
    if job.language == LLVM:
        return
    with suppress(OSError, PoemError):  # the file may be gone since its graphs were built
        unread = unread_code(Source(job.read()), job.language, graphs)
        for one in unread:
            if job.function in (None, one.function):
                warn(f"{job.path}:{one}")
