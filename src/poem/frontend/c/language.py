"""C's declarations and statements."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile

from poem.frontend.c.lexing import TYPE_WORDS
from poem.frontend.c.outline import outline
from poem.frontend.c.repair import restore_keywords
from poem.frontend.syntax import calls, control, expressions, jumps
from poem.frontend.syntax.grammar import Grammar, Visit, Work
from poem.frontend.syntax.tree import Tree
from poem.frontend.syntax.walk import Handler, Walk

EachRound = Callable[[Walk, int], None]  # it gets the head of a loop macro
_TYPE_KEYWORDS = {word.decode() for word in TYPE_WORDS} - {"bool"}  # which older code may use as a name
_WITHOUT_A_FIELD = (
    "parenthesized_declarator",
    "abstract_parenthesized_declarator",
    "attributed_declarator",
    "reference_declarator",
    "variadic_declarator",
)


def declarator_chain(tree: Tree, node: int | None) -> list[int]:
    """From a declarator inwards, down to the name if it has one."""
    chain = []
    while node is not None:
        chain.append(node)
        inner = tree.field(node, "declarator")
        if inner is None and tree.kinds[node] in _WITHOUT_A_FIELD:
            inner = next((part for part in tree.parts[node] if tree.kinds[part] != "ms_call_modifier"), None)
        node = inner
    return chain


def declared_name(tree: Tree, chain: list[int]) -> int | None:
    return chain[-1] if chain and tree.kinds[chain[-1]] == "identifier" else None


def _function_name(tree: Tree, node: int) -> int | None:
    return declared_name(tree, declarator_chain(tree, tree.field(node, "declarator")))


def named_parameters(tree: Tree, declarator: int, *, all_named: bool = False) -> Iterator[tuple[int, list[int]]]:
    """Each named parameter's token and declarator chain."""
    parameters = tree.field(declarator, "parameters")
    for parameter in tree.parts[parameters] if parameters is not None else ():
        declared = parameter if tree.kinds[parameter] == "identifier" else tree.field(parameter, "declarator")
        chain = declarator_chain(tree, declared)
        if (token := declared_name(tree, chain)) is not None:
            yield token, chain
        elif all_named and [tree.kinds[child] for child in tree.children[parameter]] == ["type_identifier"]:
            yield tree.children[parameter][0], []  # `f(p) {`, where the grammar takes p for a type


def sizes_and_prototypes(walk: Walk, chain: list[int]) -> Visit:
    """Evaluate array sizes, and give the parameters of function types their role."""
    tree, size = walk.tree, None
    for link in chain:
        if tree.kinds[link] == "array_declarator":
            size = yield tree.field(link, "size")
        elif tree.kinds[link] == "function_declarator":
            for token, inner in named_parameters(tree, link):
                walk.roles[token] = "param"
                yield sizes_and_prototypes(walk, [one for one in inner if tree.kinds[one] != "array_declarator"])
    return size


def _function_definition(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    chain = declarator_chain(tree, tree.field(node, "declarator"))
    name = declared_name(tree, chain)
    own = next((link for link in reversed(chain) if tree.kinds[link] == "function_declarator"), None)
    parameters = [] if own is None else list(named_parameters(tree, own, all_named=True))

    def content() -> Visit:
        for token, inner in parameters:
            yield sizes_and_prototypes(walk, inner)
            walk.parameter(token)
        for old_style in tree.of_kind(node, "declaration"):
            for declarator in tree.all_in_field(old_style, "declarator"):
                if (named := declared_name(tree, declarator_chain(tree, declarator))) is not None:
                    walk.read(named, walk.resolve(named))
        return (yield tree.field(node, "body"))

    return control.function(walk, node, None if name is None else tree.labels[name], content(), len(parameters))


def _declaration(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    external = "extern" in map(tree.source, tree.of_kind(node, "storage_class_specifier"))
    for part in tree.parts[node]:
        if tree.fields[part] != "declarator":
            yield part
            continue
        chain = declarator_chain(tree, part)
        size = yield from sizes_and_prototypes(walk, chain)
        token, source = declared_name(tree, chain), tree.field(part, "value")
        if token is None:
            yield source
        elif len(chain) > 1 and tree.kinds[chain[-2]] == "function_declarator":
            if tree.labels[token] in walk.functions:
                walk.roles[token] = "function"
        elif not external:
            yield from expressions.declaration(walk, token, walk.declare(token, again=True), source, size)
    return None


def _member_or_typedef(walk: Walk, node: int) -> Visit:
    for declarator in walk.tree.all_in_field(node, "declarator"):
        yield sizes_and_prototypes(walk, declarator_chain(walk.tree, declarator))
    return (yield walk.tree.field(node, "type"))


def _call(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    arguments = tree.field(node, "arguments")
    callee, parts = tree.field(node, "function"), tree.parts[arguments] if arguments is not None else []
    # A macro's argument may be a type, which has no value.
    given = [None if tree.labels[part] in _TYPE_KEYWORDS else part for part in parts]
    if callee is not None and tree.labels[callee] in ("va_arg", "__builtin_va_arg"):
        given = given[:1]
    return calls.call_expression(walk, node, callee, given)


def if_or_loop_macro(walk: Walk, node: int, each_round: EachRound = lambda walk, head: None) -> Visit:
    tree = walk.tree
    keyword = tree.first_of_kind(node, "if")
    head = tree.field(node, "condition")
    if keyword is None or head is None or tree.labels[keyword] == "if":
        return control.if_statement(walk, node)
    return _loop_macro(walk, node, tree.labels[keyword], head, each_round)


def _loop_macro(walk: Walk, node: int, name: str, head: int, each_round: EachRound) -> Visit:
    tree = walk.tree

    def run(yes: int, no: int, variables: list[int]) -> Visit:
        each_round(walk, head)
        step = walk.emit(f"call {name}", node, (yield head))
        control.branch(walk, node, step, yes, no, variables)
        return None

    body = control.statement(walk, tree.field(node, "consequence"))
    yield from control.loop(walk, control.Test([walk.unwrap(head)], run), body)
    return (yield tree.field(node, "alternative"))


def _switch(walk: Walk, node: int) -> Visit:
    return control.switch(walk, node, walk.tree.field(node, "condition"), walk.tree.field(node, "body"))


def _start_case(walk: Walk, *, is_default: bool) -> None:
    if (index := jumps.innermost(walk, "switch")) is not None:
        frame = walk.place.frames[index]
        frame.exhaustive |= is_default
        control.start_case(walk, frame)


def _case(walk: Walk, node: int) -> Visit:
    tree = walk.tree
    value = tree.field(node, "value")
    _start_case(walk, is_default=value is None)
    if value is not None:
        walk.emit("case", node, (yield value))
    return (yield from control.statements(walk, [part for part in tree.parts[node] if part != value]))


def _labelled(walk: Walk, node: int) -> Visit:
    label = walk.tree.field(node, "label")
    if label is not None and walk.tree.labels[label] in ("case", "default"):  # of a switch without braces
        _start_case(walk, is_default=walk.tree.labels[label] == "default")
    elif label is not None:
        walk.jump(target := jumps.goto_target(walk, label))
        walk.place.block = target
    return control.statements(walk, [part for part in walk.tree.parts[node] if part != label])


def _jump(walk: Walk, node: int) -> Visit:
    kind, operand = walk.tree.kinds[node], walk.tree.first_part(node)
    if kind == "return_statement":
        yield from jumps.return_from(walk, node, operand)
    elif kind != "goto_statement":
        jumps.break_or_continue(walk, None, again=kind == "continue_statement")
    elif operand is not None and walk.tree.labels[operand] != "*" and not walk.tree.of_kind(node, "ERROR"):
        walk.jump(jumps.goto_target(walk, operand))
    else:
        walk.jump(_any_label(walk))
    return None


def _any_label(walk: Walk) -> int:
    """Where `goto *address` goes: a block that leads to every label of the function."""
    tree, targets, function = walk.tree, walk.place.goto_targets, walk.place.body.node
    if "*" not in targets:
        targets["*"] = walk.new_block()
        for node in takewhile(lambda node: tree.starts[node] < tree.ends[function], range(function, len(tree.kinds))):
            if tree.fields[node] == "label" and tree.kinds[tree.parents[node]] == "labeled_statement":
                walk.link(targets["*"], jumps.goto_target(walk, node))
    return targets["*"]


def _generic(walk: Walk, node: int) -> Visit:
    """`_Generic` runs one of its arms."""
    arms = [part for part in walk.tree.parts[node][1:] if walk.tree.kinds[part] != "type_descriptor"]
    value = yield walk.tree.first_part(node)
    tests = [*(control.unknown_outcome(walk, arm, "has type", value) for arm in arms[:-1]), None]
    return (yield control.choose(walk, node, zip(tests, arms, strict=False), has_value=True))


def _conditional_compilation(walk: Walk, node: int) -> Visit:
    """Each branch of an `#if` is one way that the code can run."""
    tree = walk.tree

    def arms() -> Iterator[tuple[control.Test | None, Work]]:
        arm: int | None = node
        while arm is not None:
            test = None if tree.kinds[arm] == "preproc_else" else control.unknown_outcome(walk, arm, "#if", None)
            yield (test, control.statements(walk, [part for part in tree.parts[arm] if tree.fields[part] is None]))
            arm = tree.field(arm, "alternative")

    return control.choose(walk, node, arms())


_OPERATIONS = (
    *("binary_expression", "unary_expression", "pointer_expression", "cast_expression", "sizeof_expression"),
    *("subscript_expression", "field_expression", "initializer_list", "compound_literal_expression"),
    "gnu_asm_expression",
)
_HANDLERS: dict[str, Handler] = {
    "translation_unit": control.top_level,
    "function_definition": _function_definition,
    "declaration": _declaration,
    "field_declaration": _member_or_typedef,
    "type_definition": _member_or_typedef,
    "compound_statement": control.block,
    "if_statement": if_or_loop_macro,
    "while_statement": control.while_statement,
    "do_statement": control.while_statement,
    "for_statement": control.for_statement,
    "switch_statement": _switch,
    "case_statement": _case,
    "labeled_statement": _labelled,
    "preproc_if": _conditional_compilation,
    "preproc_ifdef": _conditional_compilation,
    "conditional_expression": control.conditional,
    "generic_expression": _generic,
    "call_expression": _call,
    "assignment_expression": partial(expressions.assignment, target_first=False),
    "update_expression": expressions.assignment,
    **dict.fromkeys(("return_statement", "break_statement", "continue_statement", "goto_statement"), _jump),
    **dict.fromkeys(_OPERATIONS, expressions.operation),
}

GRAMMAR = Grammar(
    root="translation_unit",
    outline=outline,
    handlers=_HANDLERS,
    function_name=_function_name,
    never_return={
        *("exit", "_exit", "_Exit", "quick_exit", "abort", "longjmp", "_longjmp", "siglongjmp", "pthread_exit"),
        *("thrd_exit", "errx", "verrx", "__assert_fail", "__builtin_unreachable", "__builtin_trap"),
    },
    functions={"function_definition"},
    variables={"identifier"},
    constants={
        "number_literal": "number",
        "string_literal": "string",
        "char_literal": "char",
        "true": "bool",
        "false": "bool",
        "null": "null",
    },
    wrappers={"parenthesized_expression"},
    blocks={"compound_statement", "case_statement", "labeled_statement", "preproc_if", "preproc_ifdef"},
    opaque={
        *("preproc_def", "preproc_function_def", "preproc_include", "preproc_call"),
        *("attribute_specifier", "attribute_declaration", "ms_declspec_modifier", "enumerator_list"),
    },
    comments={"comment"},
    # Without declarations to go by, the grammar reads `(n) - 1` as a cast.
    mistaken_variables={"type_identifier"},
    member_fields={"name"},  # a struct's tag
    mend=restore_keywords,
)
