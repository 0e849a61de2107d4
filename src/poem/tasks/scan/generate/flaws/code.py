"""One parsed C or Java function, with the queries that edits need, and the edits that plant a flaw in it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import NamedTuple

from poem.frontend.edits import edited
from poem.frontend.languages import grammar_of, walk_code
from poem.frontend.syntax.relations import last_uses
from poem.frontend.syntax.tree import MASKED

BLOCKS = ("compound_statement", "block", "constructor_body")
CALLS = ("call_expression", "method_invocation")
JUMPS = ("return_statement", "goto_statement", "break_statement", "continue_statement", "throw_statement")
_WRAPPERS = ("parenthesized_expression", "cast_expression")
HERE = "\0"  # stands on the flawed line while the changes are made


class Change(NamedTuple):
    start: int
    end: int
    text: str


class Code:
    def __init__(self, text: str, language: str) -> None:
        grammar = grammar_of(language)
        self.language = language
        self._bytes = text.encode()
        self._walk = walk_code(grammar, grammar.outline(self._bytes))
        self.tree = self._walk.tree
        self._by_kind: dict[str, list[int]] = {}
        for node, kind in enumerate(self.tree.kinds):
            self._by_kind.setdefault(kind, []).append(node)

    @property
    def is_plain(self) -> bool:
        """Parsed whole, and with no `#if`: only then is it sure what an edit does."""
        return not any(kind in ("ERROR", MASKED) or kind.startswith("preproc") for kind in self._by_kind)

    def changed(self, changes: Iterable[Change]) -> str:
        return edited(self._bytes, ((start, end, text.encode()) for start, end, text in changes)).decode()

    # Queries

    def find(self, *kinds: str, within: int = 0) -> list[int]:
        inside = self.subtree(within)
        return sorted(node for kind in kinds for node in self._by_kind.get(kind, ()) if node in inside)

    def subtree(self, node: int) -> range:
        return range(node, self.tree.last_token(node) + 1)

    def kind(self, node: int | None) -> str:
        return "" if node is None else self.tree.kinds[node]

    def text(self, node: int | None) -> str:
        return "" if node is None else self.tree.source(node)

    def field(self, node: int, name: str) -> int:
        """For a part that the grammar requires. A missing one is the node itself, which matches nothing."""
        found = self.tree.field(node, name)
        return node if found is None else found

    def bare(self, node: int) -> int:
        """Without parentheses and casts."""
        while self.tree.kinds[node] in _WRAPPERS and self.tree.parts[node]:
            node = self.tree.parts[node][-1]
        return node

    def operator(self, node: int) -> str:
        return self.text(self.tree.field(node, "operator"))

    def callee(self, node: int) -> str:
        """The name of the function that a node calls, or of the class that it makes."""
        name = {"call_expression": "function", "method_invocation": "name", "object_creation_expression": "type"}
        if self.kind(node) not in name:
            return ""
        return self.tree.labels[self.tree.last_token(self.field(node, name[self.kind(node)]))]

    def arguments(self, call: int) -> list[int]:
        return [self.bare(part) for part in self.tree.parts[self.field(call, "arguments")]]

    def occurrences(self, expression: int, nodes: Iterable[int]) -> list[int]:
        kind, text = self.kind(expression), self.text(expression)
        return [node for node in nodes if self.tree.kinds[node] == kind and self.text(node) == text]

    def statement_of(self, node: int) -> int:
        """The innermost statement around a node that stands in a block, or 0."""
        while node and self.tree.kinds[self.tree.parents[node]] not in BLOCKS:
            node = self.tree.parents[node]
        return node

    def statements(self) -> list[int]:
        return sorted(part for block in self.find(*BLOCKS) for part in self.tree.parts[block])

    def openings(self) -> list[int]:
        """Statements before which new code would run. The first may be a constructor's call to `super`."""
        labelled = ("case_statement", "labeled_statement")  # only a jump may reach these
        return [statement for statement in self.statements()[1:] if self.kind(statement) not in labelled]

    def preceding(self, statement: int) -> list[int]:
        """In the same block, nearest first."""
        return [part for part in reversed(self.tree.parts[self.tree.parents[statement]]) if part < statement]

    def following(self, statement: int) -> list[int]:
        return [part for part in self.tree.parts[self.tree.parents[statement]] if part > statement]

    def leaves(self, statement: int) -> bool:
        """Whether a statement or block ends in a jump."""
        while self.kind(statement) in BLOCKS and self.tree.parts[statement]:
            statement = self.tree.parts[statement][-1]
        return self.kind(statement) in JUMPS

    def assignments(self, within: int = 0) -> Iterator[tuple[int, int]]:
        """Each target with its bare value."""
        for node in self.find("assignment_expression", within=within):
            yield self.field(node, "left"), self.bare(self.field(node, "right"))
        for node in self.find("init_declarator", "variable_declarator", "resource", within=within):
            names, value = self.find("identifier", within=node), self.tree.field(node, "value")
            if names and value is not None:
                yield names[0], self.bare(value)

    def assigns(self, node: int, expression: int) -> bool:
        text = self.text(expression)
        return any(self.text(target) == text for target, _ in self.assignments(node)) or bool(
            re.search(rf"&\s*{re.escape(text)}\b", self.text(node))
        )

    def role(self, token: int) -> str | None:
        return self._walk.roles.get(token)

    @cached_property
    def last_uses(self) -> set[tuple[int, int]]:
        return {edge for body in self._walk.bodies for edge in last_uses(body)}

    # Changes

    def replace(self, node: int, text: str) -> Change:
        return Change(self.tree.starts[node], self.tree.ends[node], text)

    def prefix(self, node: int, text: str) -> Change:
        return Change(self.tree.starts[node], self.tree.starts[node], text)

    def insert_before(self, statement: int, *lines: str) -> Change:
        return self.prefix(statement, "".join(line + "\n" + self._indent(statement) for line in lines))

    def insert_after(self, statement: int, *lines: str) -> Change:
        end = self.tree.ends[statement]
        return Change(end, end, "".join("\n" + self._indent(statement) + line for line in lines))

    def remove(self, statement: int) -> Change:
        """With the line that it would leave empty, unless that ends a comment before it."""
        start, end = self.tree.starts[statement], self.tree.ends[statement]
        head = self._bytes[:start].rstrip(b" \t")
        alone = head.endswith(b"\n") and re.match(rb"[ \t]*\r?\n", self._bytes[end:])
        return Change(len(head), end + alone.end(), "") if alone else Change(start, end, "")

    def _indent(self, node: int) -> str:
        line = self._bytes[: self.tree.starts[node]].rpartition(b"\n")[2]
        return line[: len(line) - len(line.lstrip())].decode()


@dataclass(frozen=True)
class Flaw:
    cwe: str
    changes: Sequence[Change]  # one of them holds `HERE`
    twin_changes: Sequence[Change] = ()  # where the flaw needs code that the function lacks
    holds: Callable[[Code], bool] = lambda planted: True  # whether the changed function really has the flaw


Planter = Callable[[Code, Random], Iterator[Flaw]]
