"""Writes that C++ does not show with `=`: reading from a stream, and changes through a reference."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from poem.frontend.c.language import declarator_chain, named_parameters
from poem.frontend.cpp.names import function_name, unqualified
from poem.frontend.syntax import expressions
from poem.frontend.syntax.grammar import Visit
from poem.frontend.syntax.tree import Tree
from poem.frontend.syntax.walk import Walk

# The arguments that the standard library writes to, by position.
_WRITTEN_BY_LIBRARY = {"swap": (0, 1), "getline": (1,), "exchange": (0,), "advance": (0,), "tie": range(16)}


@dataclass
class _Declared:
    """What a tree declares outside its functions."""

    streams: set[str] = field(default_factory=lambda: {"cin", "wcin"})
    written: dict[str, set[int]] = field(default_factory=dict)  # each function's parameters that are references


_DECLARED: WeakKeyDictionary[Tree, _Declared] = WeakKeyDictionary()


def _declared(walk: Walk) -> _Declared:
    tree = walk.tree
    if tree not in _DECLARED:
        found = _DECLARED[tree] = _Declared()
        for node in tree.find({"function_definition", "declaration", "field_declaration"}):
            if tree.kinds[tree.parents[node]] in ("translation_unit", "declaration_list", "field_declaration_list"):
                declarators = tree.all_in_field(node, "declarator") if _has_stream_type(tree, node) else ()
                found.streams |= {tree.labels[declarator_chain(tree, one)[-1]] for one in declarators}
            if (name := function_name(tree, node)) is not None:
                for link in declarator_chain(tree, tree.field(node, "declarator")):
                    for _, chain in named_parameters(tree, link):
                        if _is_mutable_reference(tree, parameter := tree.parents[chain[0]], chain):
                            position = tree.parts[tree.parents[parameter]].index(parameter)
                            found.written.setdefault(tree.labels[name], set()).add(position)
    return _DECLARED[tree]


def _is_mutable_reference(tree: Tree, declaration: int, chain: list[int]) -> bool:
    is_reference = any(tree.labels[tree.children[link][0]] == "&" for link in chain[:-1])
    return is_reference and "const" not in map(tree.source, tree.of_kind(declaration, "type_qualifier"))


def bind_references(walk: Walk, declaration: int) -> None:
    """As with `&x` in C, whoever gets a reference to a variable may write to it."""
    tree = walk.tree
    for declarator in tree.of_kind(declaration, "init_declarator"):
        chain, target = declarator_chain(tree, declarator), tree.parts[declarator][-1]
        if target in walk.variable_of and _is_mutable_reference(tree, declaration, chain):
            step = walk.emit("reference", declarator, walk.read(target, walk.variable_of[target]))
            walk.define(walk.variable_of[target], step)


def write_arguments(walk: Walk, callee: int, arguments: Sequence[int], step: int) -> None:
    name = walk.tree.labels[callee]
    written = _declared(walk).written.get(name, () if name in walk.functions else _WRITTEN_BY_LIBRARY.get(name, ()))
    for position, argument in enumerate(arguments):
        if position in written and argument in walk.variable_of:
            walk.define(walk.variable_of[argument], step)


def binary_expression(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    if not _shifts_right(tree, node) or not _reads_a_stream(walk, node):
        return expressions.operation(walk, node)
    return _extract(walk, node)


def _extract(walk: Walk, node: int) -> Visit:
    """A whole chain at once, so that its cost is linear."""
    tree, chain = walk.tree, []
    while _shifts_right(tree, node):
        chain.append(node)
        node = walk.unwrap(tree.parts[node][0])
    inputs: list[int] = []
    stream = yield from expressions.right_side(walk, node, inputs)
    for link in reversed(chain):
        target = walk.unwrap(tree.parts[link][-1])
        stream = walk.emit("extract", link, stream)
        if plain := expressions.assigned_variable(walk, target):
            walk.write(*plain, walk.emit("assign", link, stream))
            walk.computed_from[plain[0]] = inputs
            continue
        first = len(walk.tokens)
        walk.emit("store", link, stream, (yield target))
        if first < len(walk.tokens):
            walk.computed_from[walk.tokens[first]] = inputs
    return stream


def _shifts_right(tree: Tree, node: int) -> bool:
    children = tree.children[node]
    return len(children) == 3 and tree.labels[children[1]] == ">>" and len(tree.parts[node]) == 2


def _reads_a_stream(walk: Walk, node: int) -> bool:
    tree = walk.tree
    if tree.kinds[tree.parents[node]] == "expression_statement":  # a shift would be in vain
        return True
    if _shifts_right(tree, tree.parents[node]) and tree.parts[tree.parents[node]][0] == node:
        return False  # the whole chain was judged
    while _shifts_right(tree, node):
        node = walk.unwrap(tree.parts[node][0])
    name = tree.labels[unqualified(tree, node)]
    binding = walk.scopes.visible.get(name)
    if binding is None or not isinstance(binding.variable, int):
        return name in _declared(walk).streams
    declaration = tree.parents[binding.variable]
    while tree.kinds[declaration].endswith("_declarator"):
        declaration = tree.parents[declaration]
    return _has_stream_type(tree, declaration)


def _has_stream_type(tree: Tree, declaration: int) -> bool:
    written = tree.field(declaration, "type")
    return written is not None and tree.labels[unqualified(tree, written)].lower().endswith("stream")
