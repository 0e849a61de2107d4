"""What a Java file declares. Types are as they are written, and nothing here depends on a method's body."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from poem.frontend.java.language import GRAMMAR
from poem.frontend.java.outline import parse_pieces
from poem.frontend.java.repair import without_unicode_escapes
from poem.frontend.syntax.tree import Tree
from poem.program.java.types import OBJECT, UNKNOWN, JavaType, array_of
from poem.program.literals import number_value, string_value

CONSTRUCTOR = "<init>"
CLASSES = {f"{kind}_declaration": kind for kind in ("class", "interface", "enum", "record")}
CLASSES["annotation_type_declaration"] = "interface"
CONSTRUCTORS = ("constructor_declaration", "compact_constructor_declaration")
METHODS = ("method_declaration", "annotation_type_element_declaration", *CONSTRUCTORS)
FIELDS = ("field_declaration", "constant_declaration", "local_variable_declaration")
ANNOTATIONS = ("annotation", "marker_annotation")
_DEEPEST_TYPE = 16

TypeParameters: TypeAlias = Sequence[tuple[str, Sequence[JavaType]]]  # each with its bounds


class Imports(NamedTuple):
    package: str = ""
    names: Mapping[str, Sequence[str]] = {}  # by simple name; static members too
    wildcards: Sequence[str] = ()
    static_wildcards: Sequence[str] = ()


class FieldDeclaration(NamedTuple):
    type: JavaType
    is_static: bool
    constant: int | float | str | None = None  # of a final field that is set to a literal


class MethodDeclaration(NamedTuple):
    name: str
    modifiers: Sequence[str]  # the implied ones too, and `variadic`
    type_parameters: TypeParameters
    parameters: Sequence[JavaType]
    result: JavaType


class ClassDeclaration(NamedTuple):
    name: str
    kind: str  # class, interface, enum or record
    modifiers: Sequence[str]
    outer: str
    type_parameters: TypeParameters
    supertypes: Sequence[JavaType]  # the superclass comes first
    fields: Mapping[str, FieldDeclaration]
    methods: Mapping[str, Sequence[MethodDeclaration]]
    member_classes: Sequence[str]
    imports: Imports


def declarations_in(text: bytes) -> Iterator[tuple[str, ClassDeclaration | None]]:
    """The classes that other files can name. `package.*` says that the program has this package."""
    pieces = parse_pieces(text := without_unicode_escapes(text))
    # A body is much less work as one token, but then what is masked in it would land in the next member.
    bodies = () if any(piece.masked for piece in pieces) else ("block", "constructor_body")
    tree = Tree(text, GRAMMAR.root, pieces, (*GRAMMAR.constants, *bodies), GRAMMAR.comments)
    imports = read_imports(tree)
    yield f"{imports.package}.*", None
    pending = [(node, "") for node in members_of(tree, 0)]
    for node, outer in pending:
        if tree.kinds[node] in CLASSES:
            name = qualified(outer or imports.package, name_of(tree, node))
            yield name, read_class(tree, node, name, outer, imports)
            pending += [(member, name) for member in members_of(tree, node)]


def qualified(owner: str, name: str) -> str:
    return f"{owner}.{name}" if owner else name


def name_of(tree: Tree, node: int) -> str:
    name = tree.field(node, "name")
    return "" if name is None else dotted(tree, name)


def dotted(tree: Tree, node: int) -> str:
    return "".join(tree.labels[token] for token in range(node, tree.last_token(node) + 1) if not tree.children[token])


def read_imports(tree: Tree) -> Imports:
    package, names, wildcards, static_wildcards = "", dict[str, list[str]](), list[str](), list[str]()
    for node in members_of(tree, 0):
        if tree.kinds[node] in ("package_declaration", "import_declaration"):
            name = "".join(dotted(tree, part) for part in tree.of_kind(node, "identifier", "scoped_identifier"))
            if tree.kinds[node] == "package_declaration":
                package = name
            elif tree.of_kind(node, "asterisk"):
                (static_wildcards if tree.of_kind(node, "static") else wildcards).append(name)
            else:
                names.setdefault(name.rpartition(".")[2], []).append(name)
    return Imports(package, names, wildcards, static_wildcards)


def members_of(tree: Tree, node: int) -> Iterator[int]:
    """Of a class's declaration, an anonymous class's body, or the file."""
    body = tree.field(node, "body") if tree.kinds[node] in CLASSES else node
    pending = [] if body is None else tree.parts[body][::-1]
    while pending:
        if tree.kinds[member := pending.pop()] in ("ERROR", "enum_body_declarations"):
            pending += reversed(tree.parts[member])
        else:
            yield member


def modifiers_of(tree: Tree, node: int) -> list[str]:
    listed = tree.first_of_kind(node, "modifiers")
    return [] if listed is None else [tree.labels[word] for word in tree.children[listed] if not tree.children[word]]


def written_type(tree: Tree, node: int | None, depth: int = _DEEPEST_TYPE) -> JavaType:
    if node is None or not depth:
        return UNKNOWN
    kind = tree.kinds[node]
    if not tree.children[node] or kind in ("integral_type", "floating_point_type"):
        return JavaType(tree.labels[tree.last_token(node)])
    parts = [part for part in tree.parts[node] if tree.kinds[part] not in ANNOTATIONS]
    if not parts:
        return UNKNOWN
    if kind == "array_type":
        return array_of(written_type(tree, parts[0], depth - 1), dimensions_of(tree, node))
    if kind == "generic_type":
        arguments = tuple(written_type(tree, argument, depth - 1) for argument in tree.parts[parts[-1]])
        return JavaType(written_type(tree, parts[0], depth - 1).name, arguments)
    if kind in ("scoped_type_identifier", "field_access"):
        return JavaType(f"{written_type(tree, parts[0], depth - 1).name}.{tree.labels[parts[-1]]}")
    return written_type(tree, parts[-1], depth - 1)


def dimensions_of(tree: Tree, node: int) -> int:
    return min(sum(len(tree.of_kind(part, "[")) for part in tree.all_in_field(node, "dimensions")), _DEEPEST_TYPE)


def declared_type(tree: Tree, node: int) -> JavaType:
    """Of the variable or method whose name is a child of this node, or of the array that it creates."""
    holder = tree.parents[node] if tree.kinds[node] == "variable_declarator" else node
    written = tree.field(holder, "right" if tree.kinds[holder] == "instanceof_expression" else "type")
    if written is None:
        written = next((part for part in tree.parts[holder] if tree.kinds[part] != "modifiers"), None)
    is_spread = tree.kinds[holder] == "spread_parameter"
    return array_of(written_type(tree, written), dimensions_of(tree, node) + is_spread)


def parameter_tokens(tree: Tree, node: int) -> list[int]:
    """The names of a method's or lambda's parameters, or of a record's components."""
    if tree.kinds[node] == "compact_constructor_declaration":
        node = max(tree.parents[tree.parents[node]], 0)
    if (listed := tree.field(node, "parameters")) is None:
        return []
    tokens = []
    for parameter in [listed] if tree.kinds[listed] == "identifier" else tree.parts[listed]:
        declarator = tree.first_of_kind(parameter, "variable_declarator") or parameter
        token = parameter if tree.kinds[parameter] == "identifier" else tree.field(declarator, "name")
        if token is not None and tree.labels[token] != "this":
            tokens.append(token)
    return tokens


def type_parameters_of(tree: Tree, node: int) -> TypeParameters:
    listed = tree.field(node, "type_parameters")
    return [
        (
            tree.labels[name],
            [written_type(tree, part) for bound in tree.of_kind(one, "type_bound") for part in tree.parts[bound]],
        )
        for one in ([] if listed is None else tree.parts[listed])
        for name in tree.of_kind(one, "type_identifier")
    ]


def read_method(tree: Tree, node: int, owner_kind: str) -> MethodDeclaration:
    """A record's declaration gives its canonical constructor."""
    modifiers, tokens = modifiers_of(tree, node), parameter_tokens(tree, node)
    if owner_kind == "interface" and "private" not in modifiers:
        modifiers += ["public"] if tree.field(node, "body") else ["public", "abstract"]
    if tokens and tree.kinds[tree.parents[tree.parents[tokens[-1]]]] == "spread_parameter":
        modifiers.append("variadic")
    parameters = [declared_type(tree, tree.parents[token]) for token in tokens]
    if tree.kinds[node] == "record_declaration":
        return MethodDeclaration(
            CONSTRUCTOR, ["public", *{"variadic"}.intersection(modifiers)], [], parameters, UNKNOWN
        )
    if tree.kinds[node] in CONSTRUCTORS:
        return MethodDeclaration(CONSTRUCTOR, modifiers, type_parameters_of(tree, node), parameters, UNKNOWN)
    result = declared_type(tree, node)
    return MethodDeclaration(name_of(tree, node), modifiers, type_parameters_of(tree, node), parameters, result)


def read_class(tree: Tree, node: int, name: str, outer: str, imports: Imports) -> ClassDeclaration:
    kind, members = CLASSES.get(tree.kinds[node], "class"), list(members_of(tree, node))
    fields = dict(_fields(tree, members, JavaType(name), kind))
    for token in parameter_tokens(tree, node):
        fields[tree.labels[token]] = FieldDeclaration(declared_type(tree, tree.parents[token]), is_static=False)
    methods: dict[str, list[MethodDeclaration]] = {}
    declared = [read_method(tree, member, kind) for member in members if tree.kinds[member] in METHODS]
    for method in (*declared, *implicit_methods(tree, node, declared).values(), *_enum_methods(name, kind)):
        methods.setdefault(method.name, []).append(method)
    return ClassDeclaration(
        name,
        kind,
        modifiers_of(tree, node),
        outer,
        type_parameters_of(tree, node),
        _supertypes(tree, node, name),
        fields,
        methods,
        [name_of(tree, member) for member in members if tree.kinds[member] in CLASSES],
        imports,
    )


def implicit_methods(tree: Tree, node: int, declared: Sequence[MethodDeclaration]) -> dict[int, MethodDeclaration]:
    """A default or canonical constructor and a record's accessors, each by the token that it is named after."""
    name, kind = tree.field(node, "name"), CLASSES.get(tree.kinds[node])
    if name is None or kind in (None, "interface"):
        return {}
    if kind != "record":
        has_own = any(method.name == CONSTRUCTOR for method in declared)
        return {} if has_own else {name: MethodDeclaration(CONSTRUCTOR, ["public"], [], [], UNKNOWN)}
    implied = {name: read_method(tree, node, kind)}
    for token, result in zip(parameter_tokens(tree, node), implied[name].parameters, strict=True):
        implied[token] = MethodDeclaration(tree.labels[token], ["public"], [], [], result)
    taken = [(method.name, method.parameters) for method in declared]
    return {token: method for token, method in implied.items() if (method.name, method.parameters) not in taken}


def _enum_methods(name: str, kind: str) -> Iterator[MethodDeclaration]:
    if kind == "enum":
        yield MethodDeclaration("values", ["public", "static"], [], [], array_of(JavaType(name)))
        yield MethodDeclaration("valueOf", ["public", "static"], [], [JavaType("java.lang.String")], JavaType(name))


def _supertypes(tree: Tree, node: int, name: str) -> list[JavaType]:
    kind, parent = tree.kinds[node], tree.parents[node]
    if kind == "class_body":
        is_constant = tree.kinds[parent] == "enum_constant"
        enum = name_of(tree, max(tree.parents[tree.parents[parent]], 0)) if is_constant else ""
        return [JavaType(enum) if enum else written_type(tree, tree.field(parent, "type"))]
    superclass = written_type(tree, tree.field(node, "superclass"))
    if kind == "enum_declaration":
        superclass = JavaType("java.lang.Enum", (JavaType(name),))
    elif superclass == UNKNOWN:
        superclass = JavaType("java.lang.Record") if kind == "record_declaration" else OBJECT
    clauses = tree.of_kind(node, "super_interfaces", "extends_interfaces")
    listed = [one for clause in clauses for names in tree.parts[clause] for one in tree.parts[names]]
    return [superclass, *(written_type(tree, one) for one in listed)]


def is_static_field(tree: Tree, node: int) -> bool:
    return tree.kinds[node] == "constant_declaration" or "static" in modifiers_of(tree, node)


def _fields(tree: Tree, members: Sequence[int], owner: JavaType, kind: str) -> Iterator[tuple[str, FieldDeclaration]]:
    for member in members:
        if tree.kinds[member] == "enum_constant":
            yield name_of(tree, member), FieldDeclaration(owner, is_static=True)
        elif tree.kinds[member] in FIELDS:
            is_final = kind == "interface" or "final" in modifiers_of(tree, member)
            for declarator in tree.all_in_field(member, "declarator"):
                constant = _literal(tree, tree.field(declarator, "value")) if is_final else None
                field = FieldDeclaration(declared_type(tree, declarator), is_static_field(tree, member), constant)
                yield name_of(tree, declarator), field


def _literal(tree: Tree, node: int | None) -> int | float | str | None:
    kind = None if node is None else GRAMMAR.constants.get(tree.kinds[node])
    if node is None or kind not in ("string", "bool", "int", "float"):
        return None
    text = tree.source(node)
    return string_value(text) if kind == "string" else int(text == "true") if kind == "bool" else number_value(text)
