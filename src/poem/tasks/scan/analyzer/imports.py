"""Which functions of other files a file is given, so that the analyzer can follow calls into them.

Clang's own analysis across files parses every file that is called into, once for each caller. An excerpt costs little,
and changes only when the functions in it do.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from heapq import heappop, heappush
from typing import NamedTuple

from poem.program.nearness import distance
from poem.tasks.scan.analyzer.edits import Edit
from poem.tasks.scan.analyzer.files import File
from poem.tasks.scan.analyzer.outline import Item, words_in
from poem.tasks.scan.analyzer.ownership import Handover

# Sizes are in bytes of code, without spaces and comments.
_LARGEST_FUNCTION = 1600
_LARGEST_EXCERPT = 4000  # for one function, with what it needs from its file
_MOST_IMPORTED = 10_000
_MOST_DONORS = 6
_DEEPEST_CALL = 5
_MEMORY_WORDS = frozenset(b"malloc calloc realloc strdup strndup free new delete fopen fclose".split())
_SMALL_TYPE = 60
_MEMBER = re.compile(rb"->\s*(\w+)")
_RETURNS_NOTHING = re.compile(rb"[\w\s]*\bvoid\s+\w")
_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tpp")


class Definition(NamedTuple):
    file: File
    item: Item


class Importer:
    def __init__(self, files: Sequence[File], modelled: Collection[bytes], releasing: Collection[Handover]) -> None:
        """A function that is `modelled` is never imported. Of a large one, only what is sure to be `releasing` is."""
        self._releasing = frozenset(releasing)
        self._definitions: dict[tuple[bytes, bytes], list[Definition]] = defaultdict(list)
        self._owners: dict[bytes, set[bytes]] = defaultdict(set)
        for file in files:
            for item in file.items if not file.path.lower().endswith(_HEADERS) else ():
                if item.kind == "function" and not item.is_static and item.names and item.names[0] not in modelled:
                    name, owner = item.names[0], item.owners[-1] if item.owners else b""
                    self._definitions[name, owner].append(Definition(file, item))
                    self._owners[name].add(owner)
        self._needs = cache(self._find_needs)
        self._types = cache(lambda file: [item for item in file.items if item.is_type and item.names])
        self._handles_memory = cache(self._find_handles_memory)

    def imports(self, host: File) -> dict[File, list[Item]]:
        """Functions that allocate or release come first, then those that are called more directly, then the small."""
        chosen: dict[File, set[Item]] = {}
        queue: list[tuple[bool, int, int, str, int, Definition]] = []
        seen: set[Definition] = set()

        def consider(caller: File, words: frozenset[bytes], depth: int) -> None:
            for callee in self._callees(caller, words):
                file, item = callee
                is_readable = host.job.language == "cpp" or file.job.language == "c"
                if callee not in seen and file is not host and is_readable and self._needs(callee):
                    seen.add(callee)
                    rank = not self._handles_memory(callee, 2), depth, item.size, file.real_path, item.start
                    heappush(queue, (*rank, callee))

        consider(host, host.words, 1)
        room = _MOST_IMPORTED
        while queue:
            _, depth, *_, callee = heappop(queue)
            new = [item for item in self._needs(callee) if item not in chosen.get(callee.file, ())]
            size = sum(item.size for item in new)
            if size <= room and (callee.file in chosen or len(chosen) < _MOST_DONORS):
                room -= size
                chosen.setdefault(callee.file, set()).update(new)
                if depth < _DEEPEST_CALL:
                    consider(callee.file, frozenset[bytes]().union(*(item.words for item in new)), depth + 1)
        return {
            file: sorted(items, key=lambda item: (item.start, bool(item.stand_in))) for file, items in chosen.items()
        }

    def _callees(self, caller: File, words: frozenset[bytes]) -> Iterator[Definition]:
        """A name with several definitions means the nearest, or none if two are as near."""
        for name in words & self._owners.keys():
            own = {item.owners[-1:] for item in caller.declaring.get(name, ()) if item.kind == "function"}
            owners = self._owners[name]
            for owner in owners & {b""} | owners & caller.scopes:
                if ((owner,) if owner else ()) in own:
                    continue
                found = [one for one in self._definitions[name, owner] if caller.scopes.issuperset(one.item.owners)]
                nearness = {one.file: distance(caller.real_path, one.file.real_path) for one in found}
                least = min(nearness.values(), default=None)
                nearest = [file for file, how_near in nearness.items() if how_near == least]
                yield from (one for one in found if nearest == [one.file])

    def _find_handles_memory(self, definition: Definition, depth: int) -> bool:
        functions = [item for item in self._needs(definition) if item.kind == "function"]
        words = frozenset[bytes]().union(*(item.words for item in functions))
        if not words.isdisjoint(_MEMORY_WORDS) or any(item.stand_in for item in functions):
            return True
        return depth > 0 and any(self._handles_memory(one, depth - 1) for one in self._callees(definition.file, words))

    def _find_needs(self, definition: Definition) -> Sequence[Item]:
        """Empty if even its summary is too much."""
        file, function = definition
        needed = self._closure(file, function) if function.size <= _LARGEST_FUNCTION else []
        return needed or ((summary := self._summary(file, function)) and self._closure(file, summary)) or ()

    def _closure(self, file: File, function: Item) -> list[Item]:
        """With all of its own file that it names, and the types whose members it may use."""
        needed = [function]
        seen, size = set(needed), 0
        for item in needed:
            size += item.size
            if size > _LARGEST_EXCERPT:
                return []
            words = item.words - {*item.names} if item.stand_in else item.words
            new = {one for word in words & file.declaring.keys() for one in file.declaring[word]}
            if item.kind == "function" and not item.stand_in and self._types(file):
                members = _MEMBER.findall(file.source.text, item.start, item.end)
                new |= {one for one in self._types(file) if one.size < _SMALL_TYPE or not one.words.isdisjoint(members)}
            needed += new - seen
            seen |= new
        return needed

    def _summary(self, file: File, item: Item) -> Item | None:
        """A function that does nothing but release the same argument."""
        function = file.function_at(item.start)
        own = (one for one in file.reading.handovers if item.start < one.start < item.end and one in self._releasing)
        release = next(own, None)
        if not function or not release or function.is_old_style or function.is_qualified:
            return None
        head = file.source.text[item.start : function.body]
        if not _RETURNS_NOTHING.match(head):
            return None
        body = b"{ __poem_escape((void *)%s); __builtin_free((void *)%s); }" % (release.name, release.name)
        stand_in = Edit(function.body, body, function.end - function.body)
        return item._replace(words=words_in(head), size=len(head), stand_in=stand_in)
