"""Which functions differ between two versions of a file, by more than layout and comments."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from poem.frontend.syntax.grammar import FunctionSpan, Grammar
from poem.frontend.syntax.source import Source
from poem.frontend.syntax.walk import Walk


@dataclass(frozen=True)
class Version:
    """A function as it is on one side of a commit."""

    grammar: Grammar[Walk]
    text: bytes
    function: FunctionSpan
    code: str

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        grammar = self.grammar
        tree = grammar.tree(self.text, [self.function.parse()])
        return tuple(label for label, children in zip(tree.labels, tree.children, strict=True) if not children)

    @property
    def signature(self) -> tuple[str, ...]:
        return self.tokens[: self.tokens.index("{")] if "{" in self.tokens else ()


_Change = tuple[Version | None, Version | None]


def changes(grammar: Grammar[Walk], old: bytes | None, new: bytes | None) -> Iterator[_Change]:
    """None stands for a file that is not there, and opposite a function that was added or removed."""
    before, after = ({} if content is None else _versions(grammar, Source(content).text) for content in (old, new))
    for name in before | after:
        yield from _changes(before.get(name, []), after.get(name, []))


def _versions(grammar: Grammar[Walk], text: bytes) -> dict[str, list[Version]]:
    """By name. A function inside another is a part of that one."""
    outline = grammar.outline(text)
    versions: dict[str, list[Version]] = defaultdict(list)
    end = 0
    for function in sorted(outline.functions, key=lambda function: function.start):
        if function.start >= end:
            end = function.end
            code = text[function.start : end].decode(errors="replace").replace("\r\n", "\n")
            versions[function.name].append(Version(grammar, outline.text, function, code))
    return versions


def _changes(before: Sequence[Version], after: Sequence[Version]) -> list[_Change]:
    """Among the functions of one name."""
    is_overloaded = len(before) > 1 or len(after) > 1
    for sameness in ("code", "tokens"):  # the first spares parsing nearly all
        before, after = _unmatched(before, after, sameness), _unmatched(after, before, sameness)
    sides: dict[tuple[str, ...], tuple[list[Version], list[Version]]] = defaultdict(lambda: ([], []))
    for side, versions in enumerate((before, after)):
        for version in versions:
            sides[version.signature if is_overloaded else ()][side].append(version)
    found: list[_Change] = []
    for old, new in sides.values():
        if len(old) == len(new):
            found += zip(old, new, strict=True)
        else:
            found += [(version, None) for version in old] + [(None, version) for version in new]
    return found


def _unmatched(versions: Sequence[Version], others: Sequence[Version], sameness: str) -> list[Version]:
    spare = Counter(getattr(other, sameness) for other in others)
    left = []
    for version in versions:
        spare[getattr(version, sameness)] -= 1
        if spare[getattr(version, sameness)] < 0:
            left.append(version)
    return left
