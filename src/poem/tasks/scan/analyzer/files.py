"""What is known of each file from its text alone. It is cached, so that a warm scan lexes nothing."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from poem.frontend.job import Job
from poem.frontend.syntax.source import Source
from poem.tasks.scan.analyzer.buffer_calls import aliases_in, buffer_checks
from poem.tasks.scan.analyzer.edits import Edit
from poem.tasks.scan.analyzer.guards import boundary_edits
from poem.tasks.scan.analyzer.loops import loop_edits
from poem.tasks.scan.analyzer.outline import Function, Item, Outline, outline, without_comments
from poem.tasks.scan.analyzer.ownership import STANDARD_ALLOCATORS, Handover, allocation_edits, handovers_in
from poem.tasks.scan.analyzer.switches import Switches, switches_in


class Reading(NamedTuple):
    outline: Outline
    edits: Sequence[Edit]  # in order
    switches: Switches
    handovers: Sequence[Handover]


def read(text: bytes, *, is_cpp: bool) -> Reading:
    found, code = outline(text, is_cpp=is_cpp)
    plain = without_comments(text)
    aliases, edits = aliases_in(plain), list[Edit]()
    for function in found.functions:
        body = function.body, function.end
        checks = list(buffer_checks(plain, code, body, aliases, is_cpp=is_cpp))
        edits += boundary_edits(plain, code, body, [edit.access.call for edit in checks if edit.access])
        edits += [*checks, *loop_edits(plain, code, body)]
        edits += allocation_edits(plain, code, body, STANDARD_ALLOCATORS)
    handovers = [handover for function in found.functions for handover in handovers_in(code, function)]
    return Reading(found, sorted(edits, key=lambda edit: edit.start), switches_in(code, found), handovers)


@dataclass(eq=False)
class File:
    job: Job
    source: Source
    reading: Reading

    @property
    def path(self) -> str:
        return self.job.path or ""

    @property
    def items(self) -> Sequence[Item]:
        return self.reading.outline.items

    @property
    def functions(self) -> Sequence[Function]:
        return self.reading.outline.functions

    @cached_property
    def real_path(self) -> str:
        return os.path.realpath(self.path)

    @cached_property
    def words(self) -> frozenset[bytes]:
        return frozenset[bytes]().union(*(item.words for item in self.items))

    @cached_property
    def scopes(self) -> frozenset[bytes]:
        """The namespaces and classes in which it may call something."""
        if self.job.language == "c":
            return frozenset()
        return self.words.union(*(item.owners for item in self.items))

    @cached_property
    def declaring(self) -> dict[bytes, list[Item]]:
        """By the names that they declare."""
        found: dict[bytes, list[Item]] = {}
        for item in self.items:
            for name in item.names:
                found.setdefault(name, []).append(item)
        return found

    def function_at(self, offset: int) -> Function | None:
        return next((function for function in self.functions if function.start <= offset < function.end), None)
