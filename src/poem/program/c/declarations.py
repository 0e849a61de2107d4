"""Where each name is declared. Types are worked out later, and only for the names that are used."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from poem.frontend.c.language import declarator_chain
from poem.frontend.syntax.tree import Tree

TAGGED = {"struct_specifier": "struct", "union_specifier": "union", "enum_specifier": "enum"}
_DECLARING = frozenset(("declaration", "type_definition", "function_definition", "enumerator", *TAGGED))
_WRAPPERS = ("parenthesized_declarator", "attributed_declarator")
_NO_RETURN = re.compile(rb"(?i)no_?return(?:__)?\b|\b__dead2?\b")


class Declared(NamedTuple):
    tree: Tree
    node: int  # a declaration, a definition, an enumerator, or the specifier that has a tag's body
    declarator: int | None = None

    @property
    def kind(self) -> str:
        return self.tree.kinds[self.node]


@dataclass
class Declarations:
    """Those of a header, of a file with its headers, or of one function's body."""

    names: dict[str, Declared] = field(default_factory=dict)
    tags: dict[str, Declared] = field(default_factory=dict)  # such as `struct point`
    statics: set[str] = field(default_factory=set)
    never_return: set[str] = field(default_factory=set)

    def include(self, other: "Declarations") -> None:
        self.names |= other.names
        self.tags |= other.tags
        self.statics |= other.statics
        self.never_return |= other.never_return

    def is_typedef(self, name: str) -> bool:
        return name in self.names and self.names[name].kind == "type_definition"

    def add_outside_functions(self, tree: Tree) -> None:
        function_end = 0
        for node in tree.find(_DECLARING):
            if tree.starts[node] >= function_end:
                self._add(tree, node, has_variables=True)
                if tree.kinds[node] == "function_definition":
                    function_end = tree.ends[node]

    def add_inside_functions(self, tree: Tree) -> None:
        """Local variables are left to the walk, which knows their blocks."""
        for node in tree.find(_DECLARING):
            if tree.kinds[node] != "function_definition":
                self._add(tree, node, has_variables=has_storage(tree, node, "extern"))

    def _add(self, tree: Tree, node: int, *, has_variables: bool) -> None:
        kind, name = tree.kinds[node], tree.field(node, "name")
        if kind == "enumerator" and name is not None:
            self.names[tree.labels[name]] = Declared(tree, node)
        elif kind in TAGGED and name is not None and tree.field(node, "body") is not None:
            self.tags[f"{TAGGED[kind]} {tree.labels[name]}"] = Declared(tree, node)
        for declarator in tree.all_in_field(node, "declarator"):
            chain = declarator_chain(tree, declarator)
            function = _function_declarator(tree, chain)
            if tree.children[chain[-1]] or not (has_variables or function or kind == "type_definition"):
                continue
            declared = tree.labels[chain[-1]]
            self.names[declared] = Declared(tree, node, declarator)
            if has_storage(tree, node, "static"):
                self.statics.add(declared)
            if function and _is_marked_no_return(tree, node, function, chain[-1]):
                self.never_return.add(declared)


def has_storage(tree: Tree, node: int, word: str) -> bool:
    for part in tree.parts[node]:
        if tree.kinds[part] == "storage_class_specifier" and tree.labels[tree.last_token(part)] == word:
            return True
    return False


def _function_declarator(tree: Tree, chain: list[int]) -> int | None:
    """If the name is a function's, and not a pointer's."""
    nearest = next((link for link in chain[-2::-1] if tree.kinds[link] not in _WRAPPERS), None)
    return nearest if nearest is not None and tree.kinds[nearest] == "function_declarator" else None


def _is_marked_no_return(tree: Tree, node: int, function: int, name: int) -> bool:
    """A mark among the parameters is about one of them."""
    parameters, body = tree.field(function, "parameters") or function, tree.field(node, "body")
    before = _NO_RETURN.search(tree.text, tree.starts[node], tree.starts[name])
    return bool(
        before or _NO_RETURN.search(tree.text, tree.ends[parameters], tree.starts[body] if body else tree.ends[node])
    )
