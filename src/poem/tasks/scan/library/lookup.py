"""Which entries speak of a function, a field or an annotation."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple, TypeVar

from poem.program.java.jdk import jdk_class
from poem.tasks.scan.library.entries import Allocator, Check, Entry, Flow, LibraryType, Sanitiser, Sink, Source

ANY_OWNER = "?"
_Kind = TypeVar("_Kind", bound=Entry)


class Name(NamedTuple):
    owner: str  # empty for a free function
    member: str
    labels: str | None  # Swift's, as in `at:with:`


class Rules(NamedTuple):
    """The entries about one name. Their `when`, `unless` and `arguments` are still to be checked at each call."""

    sources: Sequence[Source] = ()
    sinks: Sequence[Sink] = ()
    sanitisers: Sequence[Sanitiser] = ()
    flows: Sequence[Flow] = ()
    checks: Sequence[Check] = ()
    allocators: Sequence[Allocator] = ()
    types: Sequence[LibraryType] = ()


NO_RULES = Rules()


@cache
def split_name(symbol: str) -> Name:
    """Without the file of a static function, or the types of a Java method's parameters."""
    head, parenthesis, inside = symbol.rpartition("(") if symbol.endswith(")") else (symbol, "", "")
    owner, _, member = head.rpartition(":")[2].rpartition(".")
    labels = inside[:-1]
    return Name(owner, member, labels if parenthesis and (not labels or labels.endswith((":", "*"))) else None)


def simple_name(name: str) -> str:
    return name.rpartition(".")[2].rpartition("$")[2]


class Library:
    """The models of one language, with the project's own.

    Attributes:
        entries: all of them.
        weaknesses: those that any sink reports, in order.
    """

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.weaknesses = sorted({entry.cwe for entry in entries if isinstance(entry, Sink)})
        self._named: dict[tuple[str, str], list[tuple[Name, Entry]]] = defaultdict(list)
        self._globbed: dict[str, list[tuple[Name, Entry]]] = defaultdict(list)
        self._supertypes: dict[str, list[str]] = defaultdict(list)
        for entry in entries:
            for key in ("function", "field", "annotation", "parameter_of", "release"):
                for name in map(split_name, getattr(entry, key, ())):
                    (self._globbed[key] if "*" in name.member else self._named[key, name.member]).append((name, entry))
            if isinstance(entry, LibraryType):
                for known_as in {spelt for full in entry.name for spelt in (full, simple_name(full))}:
                    self._supertypes[known_as] += entry.supertypes
        self._candidates = cache(self._find_candidates)

    def rules(self, key: str, symbol: str, supertypes: Callable[[str], Iterable[str]]) -> Rules:
        """Those that name `symbol` under `key`. `supertypes` gives the direct ones of the program's own types."""
        name = split_name(symbol)
        if not (candidates := self._candidates(key, name.member)):
            return NO_RULES
        owners = self.ancestors(name.owner, supertypes) if name.owner else []
        owners = owners[:1] if name.member == "<init>" else owners  # Java's constructors are not inherited
        found = {
            id(entry): entry
            for pattern, entry in candidates
            if key == "annotation" or (_owner_fits(pattern.owner, owners) and _labels_fit(pattern.labels, name.labels))
        }.values()
        if not found:
            return NO_RULES

        def only(kind: type[_Kind]) -> list[_Kind]:
            return [entry for entry in found if isinstance(entry, kind)]

        return Rules(
            only(Source), only(Sink), only(Sanitiser), only(Flow), only(Check), only(Allocator), only(LibraryType)
        )

    def ancestors(self, name: str, supertypes: Callable[[str], Iterable[str]]) -> list[str]:
        """The type comes first."""
        found = [name]
        for current in found:
            declared = jdk_class(current) if current.startswith(("java", "org.")) else None
            inherited = [parent.name for parent in declared.supertypes] if declared else supertypes(current)
            found += [
                parent
                for parent in dict.fromkeys([*inherited, *self._supertypes.get(current, ())])
                if parent not in found
            ]
        return found

    def _find_candidates(self, key: str, member: str) -> list[tuple[Name, Entry]]:
        globbed = [pair for pair in self._globbed[key] if fnmatchcase(member, pair[0].member)]
        return [*self._named.get((key, member), ()), *globbed]


def _owner_fits(pattern: str, owners: Sequence[str]) -> bool:
    """Where either side lacks its package, the rest decides."""
    if not pattern or not owners:
        return not pattern and not owners
    if pattern == ANY_OWNER:
        return True
    spellings = (owner.replace("$", ".") for owner in owners)
    return any(f".{owner}".endswith(f".{pattern}") or pattern.endswith(f".{owner}") for owner in spellings)


def _labels_fit(pattern: str | None, labels: str | None) -> bool:
    return pattern is None or fnmatchcase(labels or "", pattern)
