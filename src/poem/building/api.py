"""Building graphs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from poem.building.alone import with_own_flow
from poem.building.together import program_graph, separate_graphs
from poem.frontend.build import Builder
from poem.frontend.compilers import find_clang, warn_of_missing_compiler
from poem.frontend.job import LLVM, Job
from poem.frontend.languages import LANGUAGES
from poem.frontend.project import JobMaker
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
    relations: str = "paper",
) -> ProgramGraph:
    """The graph of some source text, or of its first function named `function`. For files, see `build_graphs`.

    Args:
        language: `c`, `cpp`, `opencl`, `java`, `swift`, or `llvm` for IR text or bitcode.
        ir: `compiler`, `source`, or `auto`: the compiler where it accepts the code, and else `source`.
        flags: compiler flags such as `-I` and `-D`. Only those that affect parsing are used.
        clang: a Clang to use in place of the bundled one.
        timeout: seconds for each compiler call.
        relations: `paper`, or `extended` to add `Memory`, `Call`, `TrueBranch`, `FalseBranch` and `Origin`.

    Raises:
        CompileError: with `ir="compiler"`, when the compiler fails.
        PoemError: for anything that is not code.
    """
    if not isinstance(source, str | bytes):
        raise PoemError(f"build_graph takes source text, not {type(source).__name__}; build_graphs reads files")
    template = Job(language, ir=ir, function=function, clang=find_clang(clang), timeout=timeout, relations=relations)
    code = source if isinstance(source, str) else source.decode(errors="surrogateescape")
    job = JobMaker(template, flags).for_code(code, language)
    warn_of_missing_compiler(job)
    for graph in Builder(job, job.read()).graphs():
        if relations == "extended":
            # The graph of a text leaves nothing on disk.
            [graph], gaps = with_own_flow(replace(job, cache=False), [graph])
            for gap in gaps:
                warn(PoemError(gap))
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
    relations: str = "paper",
) -> Iterator[ProgramGraph]:
    """The graphs of files and folders, in order, built on all cores. See also `build_graph`.

    Args:
        language: by default, what each file's name says.
        per: one graph for each `file`, for each `function`, or for the `program` that all the files make up.
        compile_commands: a compilation database. By default, the nearest one above each C file.
        jobs: how many processes to use.
        on_error: gets a `PoemError` for each file that gives no graph. By default it warns.
        relations: with `extended`, the files are analysed as one program, whatever each graph holds of it.
    """
    if language is not None:
        check_choice("language", language, (*LANGUAGES, LLVM))
    check_choice("unit", per, ("file", "function", "program"))
    template = Job("c", ir=ir, function=function, clang=find_clang(clang), timeout=timeout, cache=cache)
    template = replace(template, per="file" if per == "program" else per, relations=relations)
    todo = JobMaker(template, flags, compile_commands).for_paths(each_path(paths), language, on_error)

    def graphs() -> Iterator[ProgramGraph]:
        found = False
        for graph in (program_graph if per == "program" else separate_graphs)(todo, jobs, on_error):
            found = True
            yield graph
        if todo and not found and template.by_function:
            on_error(PoemError(f"no function is named {function}" if function else "no function was found"))

    return graphs()
