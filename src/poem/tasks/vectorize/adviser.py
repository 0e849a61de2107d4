"""The steps of `poem vectorize`, in order: profile, analyse the hot files, choose, measure, explain."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from poem.learn.model import Model
from poem.support.errors import NoGraphs, OnError, PoemError, warn
from poem.tasks.vectorize.advice import AdvisedFile, advice_for
from poem.tasks.vectorize.causes import explain
from poem.tasks.vectorize.choosing import NOT_CLANG, choose_pragmas, choose_reshapings, predict, sure_reshapings
from poem.tasks.vectorize.loops.analysis import Analysis
from poem.tasks.vectorize.nests import find_reshapings
from poem.tasks.vectorize.probes.profile import HOT_SHARE, NoProfile, Profile, profile
from poem.tasks.vectorize.probes.session import Session
from poem.tasks.vectorize.program import TRIAL_BUILD, CommandFailed, Commands, OutOfTime, Program
from poem.tasks.vectorize.rewriting import trial_edits
from poem.tasks.vectorize.sources import SourceFile, Sources, reporting
from poem.tasks.vectorize.vectorizer import Vectorizer

UNREADABLE = "no file could be read and compiled"
COLD = f"it takes under {HOT_SHARE:.0%} of the time"
_UNPROBED = "its time is counted with the code around it"
_MAX_BUDGET = 30 * 86400


@dataclass(frozen=True)
class Request:
    allow_reassociation: bool
    restructure: bool
    only: str | Sequence[str]
    trip_count: int | None
    write: bool
    commands: Commands | None
    verify: bool
    budget: float
    top: int

    def __post_init__(self) -> None:
        if self.trip_count is not None and not 1 <= self.trip_count < 2**63:
            raise PoemError(f"the trip count must be at least 1, and fit 63 bits, not {self.trip_count}")
        if not 0 < self.budget <= _MAX_BUDGET:
            raise PoemError(f"the budget must be above 0 and at most {_MAX_BUDGET} s, not {self.budget:g}")
        if self.top < 1:
            raise PoemError(f"top must be at least 1, not {self.top}")


class Adviser:
    """`wanted` has the lines of the loops to consider in each file, or is empty for all."""

    def __init__(
        self, sources: Sources, wanted: Mapping[Hashable, set[int]], request: Request, model: Model, on_error: OnError
    ) -> None:
        self._sources, self._wanted, self._request = sources, wanted, request
        self._model, self._on_error = model, on_error
        self._cold: set[AdvisedFile] = set()  # these are never compiled

    def predicted(self, hot: Profile | None = None) -> list[AdvisedFile]:
        files = self._analysed(hot)
        for file in (file for file in files if file not in self._cold):
            with reporting(file.path, self._on_error):
                if hot and not hot.is_clang:
                    for advice in (advice for advice in file.advice if advice.loop):
                        advice.leave_alone(NOT_CLANG)
                else:
                    choose_pragmas(file, self._model, self._request.allow_reassociation)
                choose_reshapings(file, sure_reshapings(file) if self._request.restructure else [])
                explain(file, self._request.restructure)
        return files

    def measured(self, program: Program) -> list[AdvisedFile]:
        request, loops = self._request, {file.path: file.loops for file in self._sources.files.values()}
        try:
            program.learn_original()
        except OutOfTime:
            raise PoemError("the budget ran out before the original program was built and had run twice") from None
        builds = program.builds
        try:
            with trial_edits({path: file.content for path, file in loops.items()}) as write:
                session = Session(loops, program, write)
                hot = _profile(session)
                session.put({})
                files = self._verified(session, hot) if request.verify else self.predicted(hot)
        except (PoemError, KeyboardInterrupt):
            if program.builds > builds:
                warn(TRIAL_BUILD)
            raise
        if program.builds > builds:
            program.rebuild()
        return files

    def _verified(self, session: Session, hot: Profile | None) -> list[AdvisedFile]:
        from poem.tasks.vectorize.verify import Verifier  # SciPy's tests take a second to import

        session.program.say("analysing the hot loops" if hot else "analysing the loops")
        request, files = self._request, self._analysed(hot)
        analysed = [file for file in files if file not in self._cold]
        verifier = Verifier(session, analysed, request.allow_reassociation, request.restructure)
        if hot:
            verifier.search(hot, request.top)
        else:
            verifier.guess()
        verifier.confirm()
        session.put({})
        for file in analysed:
            explain(file, request.restructure)
        return files

    def _analysed(self, hot: Profile | None) -> list[AdvisedFile]:
        files = []
        for source, lines in self._chosen():
            with reporting(source.path, self._on_error):
                files.append(self._analyse(source, lines, hot))
        if not files:
            raise NoGraphs(UNREADABLE)
        return files

    def _chosen(self) -> Iterator[tuple[SourceFile, Collection[int]]]:
        for key, source in self._sources.files.items():
            if key in self._wanted or not self._wanted:
                yield source, self._wanted.get(key, ())

    def _analyse(self, source: SourceFile, lines: Collection[int], hot: Profile | None) -> AdvisedFile:
        path, sites = source.path, source.loops.all_sites
        if hot and not lines and not any(hot.is_hot(path, site) for site in sites):
            self._cold.add(file := advice_for(source, Vectorizer(), Analysis({}, None, {})))
        else:
            file = advice_for(source, *self._sources.analyse(source), lines)
        trips = {site: hot.trips[path, site] for site in sites if (path, site) in hot.trips} if hot else {}
        shares = hot.shares_among(path, [advice.site for advice in file.advice]) if hot else {}
        for advice in file.advice if hot else ():
            advice.time_share, advice.trips = shares.get(advice.site), trips.get(advice.site)
            if not lines and (advice.time_share or 0) < HOT_SHARE:
                advice.loop = None
                advice.reason = COLD if advice.time_share is not None else advice.site.obstacle or _UNPROBED
        predict(file, self._model, self._request.trip_count)
        find_reshapings(file, trips, self._request.trip_count)
        return file


def _profile(session: Session) -> Profile | None:
    try:
        with suppress(OutOfTime):
            return profile(session)
        cause = "the budget ran out"
    except NoProfile as error:
        cause = str(error)
    except CommandFailed as failure:
        cause = f"with probes, {failure}"
    warn(f"there is no profile, so all loops count alike: {cause}")
    return None
