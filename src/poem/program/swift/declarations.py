"""What a Swift file declares. Types are as they are written, and nothing here depends on a function's body."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from poem.frontend.swift.language import GRAMMAR
from poem.frontend.swift.outline import ACCESSORS, FUNCTIONS
from poem.frontend.syntax.tree import Tree
from poem.program.types import Array, Named, Signature, Type

TYPES = ("class_declaration", "protocol_declaration")
PROPERTIES = ("property_declaration", "protocol_property_declaration")
CALLABLES = (*FUNCTIONS, "protocol_function_declaration", "subscript_declaration")
LITERALS = {
    "integer_literal": "Int",
    "real_literal": "Double",
    "boolean_literal": "Bool",
    "line_string_literal": "String",
}
# By convention, such a static property has the type that it belongs to.
SINGLETONS = frozenset("shared default standard main current general processInfo".split())
_NAMES = {"init_declaration": "init", "deinit_declaration": "deinit", "subscript_declaration": "subscript"}
_WRAPPERS = ("optional_type", "existential_type", "opaque_type", "tuple_type", "tuple_type_item", "type_annotation")
_DEEPEST_TYPE = 16


class Parameter(NamedTuple):
    label: str  # `_` for none
    type: Type | None
    spelling: str  # of its type
    has_default: bool
    is_variadic: bool


class FunctionDeclaration(NamedTuple):
    name: str
    parameters: Sequence[Parameter]
    result: Type | None
    is_static: bool
    generics: Mapping[str, Type | None]  # each with its first constraint


class PropertyDeclaration(NamedTuple):
    type: Type | None
    is_static: bool
    accessors: Sequence[str] = ()  # get, set, willset and didset; `case` for that of an enum


class TypeDeclaration(NamedTuple):
    """A type or one extension of it. A global function or variable is the only member of one with no name."""

    name: str
    kind: str
    supertypes: Sequence[Type | None]
    generics: Mapping[str, Type | None]
    aliases: Mapping[str, Type | None]
    properties: Mapping[str, PropertyDeclaration]
    functions: Mapping[str, Sequence[FunctionDeclaration]]
    has_initial_values: bool = False


def declarations_in(text: bytes) -> Iterator[tuple[str, TypeDeclaration]]:
    outline = GRAMMAR.outline(text)
    tree = GRAMMAR.tree(outline.text, outline.parse())
    GRAMMAR.mend(tree)
    return read_declarations(tree, with_local=False)


def read_declarations(tree: Tree, *, with_local: bool) -> Iterator[tuple[str, TypeDeclaration]]:
    """By the type's name, by `.name` for what is global, and by `?.name` for the types that have such a member."""
    empty = TypeDeclaration("", "", (), {}, {}, {}, {})
    for node in tree.find(TYPES):
        if with_local or not any(tree.kinds[outer] == "statements" for outer in ancestors(tree, node)):
            yield (name := type_name(tree, node)), (declared := _read_type(tree, node, name))
            members = [*declared.functions, *(one for one, found in declared.properties.items() if found.accessors)]
            yield from ((f"?.{member}", empty._replace(name=name)) for member in members if member != "init")
    whole = _read_type(tree, 0, "")
    yield from ((f".{name}", empty._replace(aliases={name: one})) for name, one in whole.aliases.items())
    yield from ((f".{name}", empty._replace(properties={name: one})) for name, one in whole.properties.items())
    yield from ((f".{name}", empty._replace(functions={name: one})) for name, one in whole.functions.items())


def ancestors(tree: Tree, node: int) -> Iterator[int]:
    while (node := tree.parents[node]) > 0:
        yield node


def type_name(tree: Tree, node: int) -> str:
    """That of the innermost type at or around the node, with those around it. Empty if there is none."""
    names = []
    for outer in (node, *ancestors(tree, node)):
        if tree.kinds[outer] in TYPES and (name := tree.field(outer, "name")) is not None:
            written = written_type(tree, name)
            names.append(written.name if isinstance(written, Named) else "Array")
    return ".".join(reversed(names))


def members_of(tree: Tree, node: int) -> Iterator[int]:
    body = tree.field(node, "body") if node else node
    pending = [] if body is None else tree.parts[body][::-1]
    while pending:
        if tree.kinds[member := pending.pop()] == "ERROR":
            pending += reversed(tree.parts[member])
        else:
            yield member


def is_static(tree: Tree, node: int) -> bool:
    words = [tree.last_token(word) for listed in tree.of_kind(node, "modifiers") for word in tree.children[listed]]
    return any(tree.labels[word] in ("static", "class") for word in (*words, *tree.children[node]))


def plain(name: str) -> str:
    return name.strip("`")


def written_type(tree: Tree, node: int | None, depth: int = _DEEPEST_TYPE) -> Type | None:
    """An optional has the type that it wraps."""
    if node is None or not depth:
        return None
    kind = tree.kinds[node]
    if kind == "type_identifier":
        return Named(tree.labels[node])
    if kind == "user_type":
        listed = [part for arguments in tree.of_kind(node, "type_arguments")[-1:] for part in tree.parts[arguments]]
        name = ".".join(tree.labels[token] for token in tree.of_kind(node, "type_identifier"))
        return Named(name, tuple(written_type(tree, part, depth - 1) for part in listed))
    nodes = [part for part in tree.parts[node] if tree.kinds[part].endswith(("_type", "_type_item"))]
    if kind == "function_type" and nodes:
        given = tree.parts[nodes[0]] if tree.kinds[nodes[0]] == "tuple_type" else nodes[:-1]
        parameters = tuple(written_type(tree, part, depth - 1) for part in given)
        return Signature(written_type(tree, nodes[-1], depth - 1), parameters)
    parts = tuple(written_type(tree, part, depth - 1) for part in nodes)
    if kind == "dictionary_type":
        return Named("Dictionary", parts)
    if kind == "array_type" and parts:
        return Array(parts[0])
    return (
        parts[0] if parts and (kind == "protocol_composition_type" or (kind in _WRAPPERS and len(parts) == 1)) else None
    )


def type_within(tree: Tree, node: int) -> int | None:
    """The last child that is a type: a parameter's, a function's result, or what an alias stands for."""
    return next((part for part in reversed(tree.parts[node]) if tree.kinds[part].endswith("_type")), None)


def generics_of(tree: Tree, node: int) -> dict[str, Type | None]:
    listed = [one for parameters in tree.of_kind(node, "type_parameters") for one in tree.parts[parameters]]
    return {
        tree.labels[tree.children[one][0]]: written_type(tree, type_within(tree, one))
        for one in listed
        if tree.children[one]
    }


def read_function(tree: Tree, node: int) -> FunctionDeclaration:
    token = tree.field(node, "name")
    name = _NAMES.get(tree.kinds[node]) or ("" if token is None else plain(tree.labels[tree.last_token(token)]))
    children, parameters = tree.children[node], []
    for position, child in enumerate(children):
        if tree.kinds[child] == "parameter":
            following = tree.labels[children[position + 1]] if children[position + 1 :] else ""
            parameters.append(_read_parameter(tree, child, name, has_default=following == "="))
    result = written_type(tree, type_within(tree, node))
    return FunctionDeclaration(name, parameters, result, is_static(tree, node), generics_of(tree, node))


def _read_parameter(tree: Tree, node: int, function: str, *, has_default: bool) -> Parameter:
    names, written = tree.of_kind(node, "simple_identifier", "wildcard"), type_within(tree, node)
    has_label = len(names) > 1 or (names and function != "subscript")
    is_variadic = tree.labels[tree.children[node][-1]] == "..."
    spelling = "" if written is None else "".join(tree.source(written).split())
    label = plain(tree.labels[names[0]]) if has_label else "_"
    return Parameter(label, written_type(tree, written), spelling + "..." * is_variadic, has_default, is_variadic)


class Binding(NamedTuple):
    """One name of a `let` or `var`."""

    token: int
    annotation: int | None
    value: int | None


def bindings_of(tree: Tree, node: int) -> list[Binding]:
    found: list[Binding] = []
    for part in tree.parts[node]:
        if tree.fields[part] == "name":
            found.append(Binding(tree.last_token(part), None, None))
        elif found and tree.kinds[part] == "type_annotation":
            found[-1] = found[-1]._replace(annotation=part)
        elif found and tree.fields[part] == "value":
            found[-1] = found[-1]._replace(value=part)
    return found


def accessors_of(tree: Tree, node: int) -> dict[int, str]:
    """Those of a property or a subscript, by their nodes."""
    found: dict[int, str] = {}
    for block in tree.of_kind(node, "computed_property", "willset_didset_block"):
        listed = {one: ACCESSORS[tree.kinds[one]] for one in tree.of_kind(block, *ACCESSORS)}
        found |= listed or {block: "get"}
    return found


def _initial_type(tree: Tree, value: int | None) -> Type | None:
    """That of a literal, of `T(...)`, or of `T.shared`."""
    if value is None:
        return None
    if tree.kinds[value] == "dictionary_literal":
        return Named("Dictionary")
    if tree.kinds[value] == "try_expression":
        return _initial_type(tree, tree.children[value][-1])
    if tree.kinds[value] == "array_literal":
        first = tree.first_part(value)
        return Array(Named(LITERALS[tree.kinds[first]]) if first and tree.kinds[first] in LITERALS else None)
    if tree.kinds[value] == "navigation_expression":
        owner, _, name = tree.source(value).partition(".")
        return Named(owner) if owner[:1].isupper() and plain(name) in SINGLETONS else None
    if tree.kinds[value] not in ("call_expression", "constructor_expression"):
        return Named(LITERALS[tree.kinds[value]]) if tree.kinds[value] in LITERALS else None
    callee = tree.children[value][0]
    is_named = tree.kinds[callee] in ("simple_identifier", "navigation_expression")
    if is_named and tree.labels[tree.last_token(callee)].lstrip("_")[:1].isupper():
        return Named("".join(tree.source(callee).split()))
    return collection_type(tree, callee) or written_type(tree, callee)


def collection_type(tree: Tree, node: int) -> Type | None:
    """The grammar reads the type in `[UInt8](data)` as a literal."""
    if tree.kinds[node] not in ("array_literal", "dictionary_literal"):
        return None
    names = [tree.source(part).rstrip("?") for part in tree.parts[node]]
    parts = tuple(Named(name) if name.replace(".", "").isidentifier() else None for name in names)
    return Array(next(iter(parts), None)) if tree.kinds[node] == "array_literal" else Named("Dictionary", parts)


def _read_type(tree: Tree, node: int, name: str) -> TypeDeclaration:
    aliases, properties, functions = {}, {}, dict[str, list[FunctionDeclaration]]()
    has_initial_values = False
    for member in members_of(tree, node):
        kind = tree.kinds[member]
        if kind in CALLABLES:
            function = read_function(tree, member)
            functions.setdefault(function.name, []).append(function)
        elif kind in PROPERTIES:
            of_type, accessors = is_static(tree, member), [*accessors_of(tree, member).values()]
            for token, annotation, value in bindings_of(tree, member):
                type_ = _initial_type(tree, value) if annotation is None else written_type(tree, annotation)
                properties[plain(tree.labels[token])] = PropertyDeclaration(type_, of_type, accessors)
                has_initial_values |= value is not None and not of_type
        elif kind == "enum_entry":
            cases = (plain(tree.labels[token]) for token in tree.all_in_field(member, "name"))
            properties |= dict.fromkeys(cases, PropertyDeclaration(Named("Self"), True, ["case"]))
        elif kind in ("typealias_declaration", "associatedtype_declaration"):
            for token in tree.of_kind(member, "type_identifier"):
                aliases[tree.labels[token]] = written_type(tree, type_within(tree, member))
    word = tree.field(node, "declaration_kind")
    supertypes = [written_type(tree, type_within(tree, one)) for one in tree.of_kind(node, "inheritance_specifier")]
    kind = "" if word is None else tree.labels[word]
    generics = generics_of(tree, node)
    return TypeDeclaration(name, kind, supertypes, generics, aliases, properties, functions, has_initial_values)
