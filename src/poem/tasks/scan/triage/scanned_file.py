"""A file's functions as a scan lists them, and to which of them a place belongs."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from functools import cached_property

from poem.tasks.scan.files.outline import FileOutline, ListedFunction
from poem.tasks.scan.files.sources import Sources
from poem.tasks.scan.files.suppressions import Suppression
from poem.tasks.scan.files.targets import Target
from poem.tasks.scan.findings import Step
from poem.tasks.scan.results import FunctionResult
from poem.tasks.scan.triage.fingerprints import function_fingerprints


class ScannedFile:
    def __init__(self, target: Target, outline: FileOutline, sources: Sources) -> None:
        self.target, self.outline, self._sources = target, outline, sources
        self._outside: dict[str, FunctionResult] = {}
        self._unread = {one.start for one in outline.functions if one.is_misread}
        self._listed = [
            FunctionResult(target, one.name, one.line, fingerprint, self._is_silenced(one))
            for one, fingerprint in zip(outline.functions, self._fingerprints(target.name), strict=True)
        ]

    @property
    def functions(self) -> list[FunctionResult]:
        return [*self._listed, *self._outside.values()]

    def listed(self) -> list[FunctionResult]:
        """Those that count as scanned, with findings or without. With no revision to compare, all have changed."""
        pairs = zip(self._listed, self.outline.functions, strict=True)
        return [result for result, one in pairs if one.start not in self._unread and self._has_changed(one)]

    def leave_out(self, function: ListedFunction) -> bool:
        """It was not scanned. The result says whether that is news, and of concern to this scan."""
        if function.start in self._unread or self._is_silenced(function) or not self._has_changed(function):
            return False
        self._unread.add(function.start)
        return True

    def function_of(self, step: Step) -> FunctionResult:
        if (number := self._number_at(step)) is not None:
            return self._listed[number]
        name = step.function or "<file>"
        (fingerprint,) = function_fingerprints(self.target.name, [(name, ["outside"])])
        result = self._outside.setdefault(name, FunctionResult(self.target, name, step.line, fingerprint, False))
        result.line = min(result.line, step.line)
        return result

    def suppressions_at(self, step: Step) -> Sequence[Suppression]:
        """A comment speaks of its whole function, and outside any, of its line."""
        if (number := self._number_at(step)) is None:
            return self._suppressions(step.line, step.line)
        return self._suppressions(self.outline.functions[number].line, self.outline.functions[number].last_line)

    def has_changed_at(self, step: Step) -> bool:
        if (number := self._number_at(step)) is None:
            return _with_single_spaces(self._sources.line(step)) not in self._earlier
        return self._has_changed(self.outline.functions[number])

    def known_functions(self, fingerprints: Collection[str]) -> list[FunctionResult]:
        """A submodule's own baseline names files from its own root."""
        pairs = zip(self._listed, self._fingerprints(self.target.local_name), strict=True)
        return [result for result, local in pairs if result.fingerprint in fingerprints or local in fingerprints]

    def _fingerprints(self, name: str) -> list[str]:
        return list(function_fingerprints(name, ((one.name, one.parameter_types) for one in self.outline.functions)))

    def _number_at(self, step: Step) -> int | None:
        """Of the innermost function. Without a span, the step's own name decides between those on its line."""
        around = [
            (bool(step.end) or one.name == step.function, one.start, number)
            for number, one in enumerate(self.outline.functions)
            if (one.start <= step.start < one.end if step.end else one.line <= step.line <= one.last_line)
        ]
        return max(around)[2] if around else None

    def _suppressions(self, first: int, last: int) -> Sequence[Suppression]:
        found = self.outline.suppressions
        return found[bisect_left(found, first, key=_line) : bisect_right(found, last, key=_line)]

    def _is_silenced(self, function: ListedFunction) -> bool:
        return any(not one.weaknesses for one in self._suppressions(function.line, function.last_line))

    def _has_changed(self, function: ListedFunction) -> bool:
        if not self._earlier:
            return True
        text = self._sources.source(str(self.target.path)).text[function.start : function.end]
        return _with_single_spaces(text) not in self._earlier

    @cached_property
    def _earlier(self) -> bytes:
        return _with_single_spaces(self.target.earlier)


def _line(suppression: Suppression) -> int:
    return suppression.line


def _with_single_spaces(code: bytes) -> bytes:
    return b" ".join(code.split())
