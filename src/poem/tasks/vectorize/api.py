"""Making the loops of C and C++ files faster."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import cache
from pathlib import Path

from poem.learn.model import Model, network_of, warn_of_front_end
from poem.learn.model_file import as_model
from poem.support.errors import NoGraphs, OnError, PoemError, warn
from poem.support.files import StrPath, each_path, identity
from poem.tasks.vectorize.advice import AdvisedFile, LoopResult
from poem.tasks.vectorize.adviser import UNREADABLE, Adviser, Request
from poem.tasks.vectorize.loops.analysis import LOOP_FRONT_END_VERSION
from poem.tasks.vectorize.model.network import LoopNetwork
from poem.tasks.vectorize.program import Commands, Program
from poem.tasks.vectorize.project import Project
from poem.tasks.vectorize.rewriting import rewrite_all
from poem.tasks.vectorize.sources import Sources

Paths = StrPath | Iterable[StrPath]


def vectorize(
    paths: Paths,
    *,
    allow_reassociation: bool = False,
    restructure: bool = False,
    only: str | Sequence[str] = (),
    trip_count: int | None = None,
    write: bool = False,
    guard: bool = False,
    build: str | None = None,
    run: str | None = None,
    check: str | None = None,
    verify: bool = True,
    budget: float = 600,
    top: int = 4,
    model: Model | StrPath | None = None,
    compiler: str | None = None,
    flags: Sequence[str] = (),
    compile_commands: StrPath | None = None,
    on_error: OnError = warn,
) -> list[LoopResult]:
    """For each innermost loop of C and C++ files: its `path`, `line`, `vf` and `interleave`. See docs/vectorizing.md.

    Args:
        allow_reassociation: also offer pragmas that reorder floating-point arithmetic, which changes results.
        restructure: also interchange, split, and unroll and jam loop nests, where that is proved to be safe.
        only: loops to consider, each as `FILE:LINE`.
        trip_count: how many iterations the loops typically run, where the compiler does not know.
        write: change the files.
        guard: do not warn of a project that builds with gcc, which never sees the pragmas.
        build: with `run`, and perhaps `check`: shell commands with which to find the hot loops and measure `top`
            settings of each, for up to `budget` seconds. Only measured gains with unchanged output are kept.
        verify: if false, those commands only profile the program, and the changes are predicted.
        on_error: gets a `PoemError` for each file that could not be read or compiled. By default it warns.
    """
    project = Project(compiler, flags, None if compile_commands is None else Path(compile_commands), guard)
    commands = commands_of(build, run, check)
    request = Request(allow_reassociation, restructure, only, trip_count, write, commands, verify, budget, top)
    files = advise(paths, request, project, model, on_error)
    return [result for file in files for result in file.results()]


def commands_of(build: str | None, run: str | None, check: str | None) -> Commands | None:
    if build and run:
        return Commands(build, run, check)
    if build or run or check:
        raise PoemError("measuring needs both a build command and a run command")
    return None


@cache
def _included_model() -> Model:
    return as_model("vectorize")


def _loop_model(given: Model | StrPath | None) -> Model:
    model = _included_model() if given is None else as_model(given)
    network_of(model, LoopNetwork)
    warn_of_front_end(model, LOOP_FRONT_END_VERSION)
    return model


def advise(
    paths: Paths,
    request: Request,
    project: Project,
    model: Model | StrPath | None,
    on_error: OnError,
    tell: Callable[[str], None] | None = None,
) -> list[AdvisedFile]:
    loop_model = _loop_model(model)
    sources = Sources(each_path(paths), project, bool(request.write or request.commands), on_error)
    adviser = Adviser(sources, _wanted_lines(request.only, sources.files), request, loop_model, on_error)
    if not sources.files:
        raise NoGraphs(UNREADABLE)
    if request.commands:
        files = adviser.measured(Program(request.commands, request.budget, request.allow_reassociation, tell))
    else:
        files = adviser.predicted()
    if not request.allow_reassociation and any(advice.reshaping for file in files for advice in file.advice):
        project.warn_of_fusing()
    if request.write:
        rewrite_all({file.path: (file.loops.content, file.patched()) for file in files if file.is_changed})
    return files


def _wanted_lines(only: str | Sequence[str], known: Collection[Hashable]) -> dict[Hashable, set[int]]:
    wanted: dict[Hashable, set[int]] = {}
    for place in [only] if isinstance(only, str) else only:
        name, _, line = place.rpartition(":")
        if not name or not line.isdecimal():
            raise PoemError(f"a loop is named as FILE:LINE, not {place!r}")
        if identity(Path(name)) not in known:
            raise PoemError(f"{name} is not among the files to vectorize")
        wanted.setdefault(identity(Path(name)), set()).add(int(line))
    return wanted
