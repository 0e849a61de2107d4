"""A unit's outline and its procedures' analyses on disk, each under a hash of the summaries that it used."""

import hashlib
from collections.abc import Collection

from poem.analysis.outlines import Outline
from poem.analysis.packing import PackedAnalysis, packed, unpacked
from poem.frontend.cache import package_digest
from poem.frontend.cache_folder import cache_entry, read_entry, write_entry
from poem.program.program import LinkedUnit


class UnitAnalyses:
    """`outline` is None if the cache does not have the unit."""

    def __init__(self, unit: LinkedUnit, cache: bool) -> None:
        self.outline: Outline | None = None
        self._entry = None
        self._stored: dict[str, PackedAnalysis] = {}
        self._used: dict[str, PackedAnalysis] = {}
        self._unfinished, self._has_changed = len(unit.links), False
        if cache:
            code = package_digest(("analysis", "program"))
            self._entry = cache_entry("analyses", hashlib.sha256(code + unit.digest.encode()).hexdigest())
            if stored := read_entry(self._entry):
                self.outline, self._stored = unpacked(stored)

    def find(self, key: str, addressed: Collection[str]) -> PackedAnalysis | None:
        known = self._used.get(key) or self._stored.get(key)
        if known and all((name in addressed) == answer for name, answer in known.assumed.items()):
            self._used[key] = known
            return known
        return None

    def add(self, key: str, analysis: PackedAnalysis) -> None:
        self._used[key], self._has_changed = analysis, True

    def finish_procedure(self) -> None:
        """After the last, the analyses that this run used are stored."""
        self._unfinished -= 1
        if not self._unfinished:
            if self._entry and self._has_changed:
                write_entry(self._entry, packed((self.outline, self._used)))
            self._stored, self._used = {}, {}
