"""Which entries speak of a function, a field or an annotation."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple, TypeVar

from poem.program.java.jdk import jdk_class
from poem.tasks.scan.library.entries import Allocator, Check, Entry, Flow, LibraryType, Sanitiser, Sink, Source

ANY_OWNER = "?"
_JAVA_ROOT = "java.lang.Object"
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
        candidates: for a key and a member's name, the entries about it in any type, each with the name that it gives.
    """

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.weaknesses = sorted({entry.cwe for entry in entries if isinstance(entry, Sink)})
        self._named: dict[tuple[str, str], list[tuple[Name, Entry]]] = defaultdict(list)
        self._globbed: dict[tuple[str, str], list[tuple[Name, Entry]]] = defaultdict(list)  # by the letters before `*`
        self._subtypes: dict[str, list[tuple[str, LibraryType]]] = defaultdict(list)  # by simple name
        for entry in entries:
            for key in ("function", "field", "annotation", "parameter_of", "release"):
                for name in map(split_name, getattr(entry, key, ())):
                    start, star, _ = name.member.partition("*")
                    (self._globbed if star else self._named)[key, start].append((name, entry))
            if isinstance(entry, LibraryType):
                for subtype in entry.name:
                    self._subtypes[simple_name(subtype)].append((subtype, entry))
        self.candidates = cache(self._find_candidates)

    def rules(self, key: str, symbol: str, supertypes: Callable[[str], Iterable[str]]) -> Rules:
        """Those that name `symbol` under `key`. `supertypes` gives the direct ones of the program's own types."""
        name = split_name(symbol)
        if not (candidates := self.candidates(key, name.member)):
            return NO_RULES
        owners = [*self.ancestors(name.owner, supertypes), _JAVA_ROOT] if name.owner else []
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
            modelled = [
                parent
                for pattern, entry in self._subtypes.get(simple_name(current), ())
                if _owner_fits(pattern, [current])
                for parent in entry.supertypes
            ]
            found += [parent for parent in dict.fromkeys([*inherited, *modelled]) if parent not in found]
        return found

    def _find_candidates(self, key: str, member: str) -> list[tuple[Name, Entry]]:
        """The most exact come first."""
        starts = (self._globbed.get((key, member[:end]), ()) for end in range(len(member), -1, -1))
        globbed = [pair for pairs in starts for pair in pairs if fnmatchcase(member, pair[0].member)]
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
