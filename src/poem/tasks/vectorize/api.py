"""Adding loop pragmas to C files."""

import os
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from poem.frontend.discovery import language_of, source_files
from poem.learn.model import Model, network_of, warn_of_front_end
from poem.learn.model_file import as_model
from poem.support.errors import NoGraphs, OnError, PoemError, describe, warn, with_path
from poem.support.files import StrPath, each_path, identity
from poem.tasks.vectorize.advice import AdvisedFile, LoopResult, choose_pragmas, predict_file
from poem.tasks.vectorize.loops.analysis import LOOP_FRONT_END_VERSION
from poem.tasks.vectorize.model.network import LoopNetwork
from poem.tasks.vectorize.program import Commands, Program
from poem.tasks.vectorize.project import Project
from poem.tasks.vectorize.rewriting import rewrite_all, take_out_old_trials

Paths = StrPath | Iterable[StrPath]
_MAX_BUDGET = 30 * 86400


def vectorize(
    paths: Paths,
    *,
    allow_reassociation: bool = False,
    only: str | Sequence[str] = (),
    trip_count: int | None = None,
    write: bool = False,
    guard: bool = False,
    build: str | None = None,
    run: str | None = None,
    check: str | None = None,
    budget: float = 600,
    top: int = 4,
    model: Model | StrPath | None = None,
    compiler: str | None = None,
    flags: Sequence[str] = (),
    compile_commands: StrPath | None = None,
    on_error: OnError = warn,
) -> list[LoopResult]:
    """For each innermost loop of C files: its `path`, `line`, `vf` and `interleave`. See docs/vectorizing.md.

    Args:
        allow_reassociation: also offer pragmas that reorder floating-point arithmetic, which changes results.
        only: loops to consider, each as `FILE:LINE`.
        trip_count: how many iterations the loops typically run, where the compiler does not know.
        write: add the pragmas to the files.
        guard: do not warn of a project that builds with gcc, which never sees the pragmas.
        build: with `run`, and perhaps `check`: shell commands with which to measure the `top` settings of each
            loop, for up to `budget` seconds in all. Only measured gains with unchanged output are kept.
        on_error: gets a `PoemError` for each file that could not be read or compiled. By default it warns.
    """
    project = Project(compiler, flags, None if compile_commands is None else Path(compile_commands), guard)
    request = Request(allow_reassociation, only, trip_count, write, commands_of(build, run, check), budget, top)
    files = advise(paths, request, project, model, on_error)
    return [result for file in files for result in file.results()]


@dataclass(frozen=True)
class Request:
    allow_reassociation: bool
    only: str | Sequence[str]
    trip_count: int | None
    write: bool
    commands: Commands | None
    budget: float
    top: int

    def __post_init__(self) -> None:
        if self.trip_count is not None and not 1 <= self.trip_count < 2**63:
            raise PoemError(f"the trip count must be at least 1, and fit 63 bits, not {self.trip_count}")
        if not 0 < self.budget <= _MAX_BUDGET:
            raise PoemError(f"the budget must be above 0 and at most {_MAX_BUDGET} s, not {self.budget:g}")
        if self.top < 1:
            raise PoemError(f"top must be at least 1, not {self.top}")


def commands_of(build: str | None, run: str | None, check: str | None) -> Commands | None:
    if build and run:
        return Commands(build, run, check)
    if build or run or check:
        raise PoemError("verifying needs both a build command and a run command")
    return None


def advise(
    paths: Paths, request: Request, project: Project, model: Model | StrPath | None, on_error: OnError
) -> list[AdvisedFile]:
    loop_model, named = _loop_model(model), each_path(paths)
    is_own = _own_files(named)
    sources = {}
    for path in _c_files(named, on_error):
        if (request.write or request.commands) and not is_own(path):
            warn(f"{path} is left alone: it links to {os.path.realpath(path)}; name that file to change it")
        else:
            sources[identity(path)] = path
    wanted, files = _wanted_lines(request.only, sources.keys()), []
    for key, path in sources.items():
        lines = wanted.get(key, set())
        try:
            if is_own(path):
                take_out_old_trials(path)
            if wanted and not lines:
                continue
            path.stat()  # a link in a loop fails here, with its name
            file = predict_file(path, project.compiler_for(path), loop_model, request.trip_count, lines)
            if not request.commands:
                choose_pragmas(file, request.allow_reassociation)
            files.append(file)
        except (PoemError, OSError) as error:
            on_error(with_path(path, error) if isinstance(error, PoemError) else PoemError(describe(error)))
    if not files:
        raise NoGraphs("no file could be read and compiled")
    if request.commands:
        from poem.tasks.vectorize.verify import verify

        program = Program(request.commands, request.budget, request.allow_reassociation)
        verify(files, program, request.top, request.allow_reassociation)
    if request.write:
        rewrite_all({file.path: (file.loops.content, file.patched) for file in files if file.settings})
    return files


@cache
def _included_model() -> Model:
    return as_model("vectorize")


def _loop_model(given: Model | StrPath | None) -> Model:
    model = _included_model() if given is None else as_model(given)
    network_of(model, LoopNetwork)
    warn_of_front_end(model, LOOP_FRONT_END_VERSION)
    return model


def _own_files(named: Sequence[Path]) -> Callable[[Path], bool]:
    """A link may lead to a named file, or into a named folder. A named link may also stay in the current folder."""
    places = {Path(os.path.realpath(path)) for path in named if path.is_dir() or not path.is_symlink()}

    def is_own(path: Path) -> bool:
        if not (path.is_symlink() and path.exists()):
            return True
        real = path.resolve()
        nearby = {Path.cwd(), path.parent.resolve()} if path in named else set()
        return not (places | nearby).isdisjoint([real, *real.parents])

    return is_own


def _c_files(paths: Sequence[Path], on_error: OnError) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            found = [file for file in source_files(path, ["c"], on_error) if file.suffix.lower() == ".c"]
            if not found:
                on_error(PoemError(f"{path}: no .c files in this folder"))
            yield from found
        elif language_of(path) == "c" or not path.exists():
            yield path
        else:
            on_error(PoemError(f"{path}: not a .c or .h file"))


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
