"""The types that C's specifiers and declarators spell."""

import re
import zlib
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import lru_cache, partial

from poem.frontend.c.language import declarator_chain
from poem.frontend.syntax.tree import Tree
from poem.program.c.declarations import TAGGED, Declarations, Declared
from poem.program.c.initialisers import Initialisers, is_read_whole
from poem.program.c.records import Definition, Member, Records
from poem.program.c.scalars import BUILT_IN, INT, VOID, decayed, sized, target_of
from poem.program.types import Array, Named, Pointer, Scalar, Signature, Type

_MODIFIERS = ("signed", "unsigned", "short", "long")
_NAME = re.compile(r"\w+")
_WORD = re.compile(rb"\w+")
_TYPEOF = re.compile(r"_*(?:typeof\w*|Atomic)\s*\([\s(]*(\*?)[\s(]*(?:(?:struct|union|enum)\s+)?\w+[\s*)]*\)")
_OWN_LAYOUT = re.compile(rb"(?i)(?:packed|aligned|alignas)_*\b")
_OWN_SIZE = re.compile(rb"attribute_*\s*\(\(\s*_*(?:vector_size|ext_vector_type|mode)")
_PACK_PRAGMA = re.compile(rb"pragma\s*(?:\(\s*\")?pack")


@lru_cache(1)
def _has_pack_pragma(text: bytes) -> bool:
    return _PACK_PRAGMA.search(text) is not None


class TypeReader(ABC):
    """Reads one tree. `local` has what a function's body declares, and `variables` each token's variable."""

    def __init__(
        self, tree: Tree, file: Declarations, records: Records, reader_of: "Callable[[Tree], TypeReader]"
    ) -> None:
        self.tree = tree
        self.file = file
        self.local = Declarations()
        self.variables: Mapping[int, Hashable] = {}
        self.records = records
        self._reader_of = reader_of
        self._declared: dict[int, Type | None] = {}  # by declarator
        self._enumerators: dict[int, int | None] = {}

    @abstractmethod
    def integer(self, node: int | None) -> int | None:
        """The value of a constant expression."""

    @abstractmethod
    def type_of(self, node: int | None) -> Type | None:
        """The type of an expression."""

    @property
    def initialisers(self) -> Initialisers:
        """Not kept: with a cycle, the tree would wait for the collector."""
        return Initialisers(self.tree, self.records, self.integer, self.type_of)

    # Names

    def find(self, name: str) -> Declared | None:
        return self.local.names.get(name) or self.file.names.get(name)

    def name_type(self, name: str) -> Type | None:
        """Of a typedef, or of anything else that is no local variable."""
        declared = self.find(name)
        if declared is None:
            return BUILT_IN.get(name)
        if declared.declarator is None:
            return INT
        return self._reader(declared).declared_type(declared.node, declared.declarator)

    def variable_type(self, variable: Hashable) -> Type | None:
        if not isinstance(variable, int):
            return self.name_type(name) if self.find(name := str(variable)) else None
        tree, declarator = self.tree, variable
        while tree.kinds[tree.parents[declarator]].endswith("declarator"):
            declarator = tree.parents[declarator]
        holder = tree.parents[declarator]
        if tree.kinds[holder] == "parameter_list" or tree.fields[variable] == "type":
            return self._old_style_parameter(variable)
        type_ = self.declared_type(holder, declarator)
        return decayed(type_) if tree.kinds[holder] == "parameter_declaration" else type_

    def enumerator_value(self, declared: Declared) -> int | None:
        return self._reader(declared)._counted(declared.node)

    def _counted(self, enumerator: int) -> int | None:
        """From the nearest one before it whose value is given or known. An `#if` in between may hold more."""
        tree, known = self.tree, self._enumerators
        if enumerator in known:
            return known[enumerator]
        known[enumerator] = None  # in case it is defined by itself
        siblings, unknown, value = tree.children[tree.parents[enumerator]], [], None
        for position in range(bisect_left(siblings, enumerator), -1, -1):
            sibling = siblings[position]
            if tree.kinds[sibling] == ",":
                continue
            if tree.kinds[sibling] != "enumerator":
                value = -1 if tree.kinds[sibling] == "{" else None
            elif sibling != enumerator and sibling in known:
                value = known[sibling]
            elif (given := tree.field(sibling, "value")) is not None:
                value = known[sibling] = self.integer(given)
            elif is_read_whole(tree, sibling):
                unknown.append(sibling)
                continue
            break
        for distance, sibling in enumerate(reversed(unknown), 1):
            known[sibling] = None if value is None else value + distance
        return known[enumerator]

    def _reader(self, declared: Declared) -> "TypeReader":
        return self if declared.tree is self.tree else self._reader_of(declared.tree)

    def _old_style_parameter(self, token: int) -> Type | None:
        tree, function = self.tree, token
        while function and tree.kinds[function] != "function_definition":
            function = tree.parents[function]
        for declaration in tree.of_kind(function, "declaration"):
            for declarator in tree.all_in_field(declaration, "declarator"):
                if tree.labels[declarator_chain(tree, declarator)[-1]] == tree.labels[token]:
                    return decayed(self.declared_type(declaration, declarator))
        return INT

    # Declarators

    def declared_type(self, holder: int, declarator: int | None) -> Type | None:
        """`holder` is a declaration of any kind, and `declarator` one of its own."""
        key = declarator or holder
        if key not in self._declared:
            self._declared[key] = None  # in case it is defined by itself
            tree = self.tree
            is_typedef = tree.kinds[holder] == "type_definition"
            if not (is_typedef and _OWN_SIZE.search(tree.text, tree.starts[key], tree.ends[holder])):
                self._declared[key] = self._derived(self._specified(tree.field(holder, "type")), declarator)
        return self._declared[key]

    def descriptor_type(self, node: int | None) -> Type | None:
        """The type in a cast or a `sizeof`. A lone name is read from the text, as the parser may be shown another."""
        if node is None:
            return None
        if _NAME.fullmatch(text := self.tree.source(node)) and self.find(text):
            return self.variable_type(self.variables.get(self.tree.last_token(node), text))
        return self.declared_type(node, self.tree.field(node, "declarator"))

    def _derived(self, type_: Type | None, declarator: int | None) -> Type | None:
        tree = self.tree
        for link in declarator_chain(tree, declarator):
            kind = tree.kinds[link].removeprefix("abstract_")
            if kind == "pointer_declarator":
                type_ = Pointer(type_)
            elif kind == "array_declarator":
                length = self.integer(tree.field(link, "size"))
                type_ = Array(type_, None if length is None or length < 0 else length)
            elif kind == "function_declarator":
                type_ = self._signature(type_, tree.field(link, "parameters"))
        return self.completed(type_, None if declarator is None else tree.field(declarator, "value"))

    def completed(self, type_: Type | None, initialiser: int | None) -> Type | None:
        if isinstance(type_, Array) and type_.length is None and initialiser is not None:
            return Array(type_.element, self.initialisers.length(type_, initialiser))
        return type_

    def _signature(self, result: Type | None, listed: int | None) -> Signature:
        tree = self.tree
        parts = [] if listed is None else tree.parts[listed]
        parameters = tuple(
            decayed(self.declared_type(part, tree.field(part, "declarator")))
            for part in parts
            if tree.kinds[part] != "variadic_parameter"
        )
        return Signature(result, () if parameters == (VOID,) else parameters, len(parameters) < len(parts))

    # Specifiers

    def _specified(self, node: int | None) -> Type | None:
        if node is None:
            return None
        tree, kind = self.tree, self.tree.kinds[node]
        if kind in TAGGED:
            return self._tagged(node)
        if kind == "sized_type_specifier":
            base = tree.field(node, "type")
            modifiers = [tree.kinds[child] for child in tree.children[node] if tree.kinds[child] in _MODIFIERS]
            return sized(modifiers, "int" if base is None else tree.labels[base])
        if kind == "macro_type_specifier" and (form := _TYPEOF.fullmatch(tree.source(node))):
            inner = tree.field(node, "type")
            variable = None if inner is None else self.variables.get(tree.last_token(inner))
            type_ = self.variable_type(variable) if isinstance(variable, int) else self.descriptor_type(inner)
            return target_of(type_) if form[1] else type_
        if kind == "primitive_type" and (word := _WORD.match(tree.text, tree.starts[node])):  # it may be a disguise
            return self.name_type(word[0].decode())
        return self.name_type(tree.labels[node])

    def _tagged(self, node: int) -> Type:
        tree, keyword = self.tree, TAGGED[self.tree.kinds[node]]
        tag, has_body = tree.field(node, "name"), tree.field(node, "body") is not None
        name = f"{keyword} {self._stand_in_tag(node) if tag is None else tree.labels[tag]}"
        if keyword == "enum":
            underlying = self._specified(tree.field(node, "underlying_type"))
            return underlying or Scalar(name, INT.bits, is_signed=True)
        if name in self.local.tags:
            node, has_body = node if has_body else self.local.tags[name].node, True
            name = f"{name} ({self._checksum(node)})"
        if has_body:
            self.records.readers[name] = partial(self.definition, node)
        return Named(name)

    def _stand_in_tag(self, node: int) -> str:
        """The same in each file that includes it: the first name that is declared with it, and a checksum."""
        tree = self.tree
        chain = declarator_chain(tree, tree.field(tree.parents[node], "declarator"))
        return f"({tree.labels[chain[-1]] if chain else 'unnamed'} {self._checksum(node)})"

    def _checksum(self, node: int) -> str:
        return f"{zlib.crc32(' '.join(self.tree.labels[node : self.tree.last_token(node)]).encode()):08x}"

    def definition(self, node: int) -> Definition:
        tree, members = self.tree, list[Member]()
        is_plain = is_read_whole(tree, node) and not _has_pack_pragma(tree.text)
        for name, type_, width in self._members(tree.field(node, "body") or node):
            bits = self.integer(width)
            is_plain &= width is None or bits is not None
            members.append(Member(name or f"<{len(members)}>", type_, bits))
        end = tree.text.find(b";", tree.ends[node])
        is_plain &= not _OWN_LAYOUT.search(tree.text, tree.starts[node], max(end, tree.ends[node]))
        return Definition(members, tree.kinds[node] == "union_specifier", is_plain)

    def _members(self, body: int) -> Iterator[tuple[str | None, Type | None, int | None]]:
        """Each with the node of its width."""
        tree = self.tree
        for declaration in tree.parts[body]:
            if tree.kinds[declaration] != "field_declaration":
                if tree.kinds[declaration].startswith("preproc_"):
                    yield from self._members(declaration)
                continue
            found: list[tuple[str | None, Type | None, int | None]] = []
            for part in tree.parts[declaration]:
                if tree.fields[part] == "declarator":
                    name = tree.labels[declarator_chain(tree, part)[-1]]
                    found.append((name, self.declared_type(declaration, part), None))
                elif tree.kinds[part] == "bitfield_clause":
                    is_named = bool(found) and found[-1][2] is None and tree.labels[part - 1] != ","
                    member = found.pop()[:2] if is_named else (None, self.declared_type(declaration, None))
                    found.append((*member, tree.first_part(part)))
            yield from found or [(None, self.declared_type(declaration, None), None)]
