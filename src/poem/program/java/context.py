"""What the procedures of one Java file share: its classes and scopes, and the types of its variables and lambdas."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from poem.frontend.syntax.tree import Tree
from poem.program.declarations import FileDeclarations
from poem.program.java import declarations
from poem.program.java.classes import Classes, JavaClass, Method
from poem.program.java.declarations import CLASSES, METHODS, name_of, qualified
from poem.program.java.scopes import FileScope, Scope
from poem.program.java.types import JavaType
from poem.program.places import Place

FRAGMENT = "Fragment"  # the class of members that stand outside any


class Reference(NamedTuple):
    """What stands before the `::` of a method reference. `bound` holds it if it is a value."""

    type: JavaType
    bound: Place | None


class JavaContext:
    """Attributes:
    targets: the type that each lambda or method reference is given, by its node.
    initialised: the classes whose objects have initialisers of fields.
    """

    def __init__(self, tree: Tree, others: FileDeclarations) -> None:
        self.tree = tree
        self.classes = Classes(others)
        self.own_classes: dict[int, JavaClass] = {}
        self.variable_types: dict[Hashable, JavaType] = {}
        self.targets: dict[int, JavaType] = {}
        self.references: dict[int, Reference] = {}
        self.initialised: set[JavaClass] = set()
        self._file = FileScope(self.classes, declarations.read_imports(tree))
        self._numbers: Counter[str] = Counter()
        fragment = declarations.read_class(tree, 0, FRAGMENT, "", self._file.imports)
        self._scopes: dict[int, Scope] = {0: JavaClass(fragment, self._file, is_library=False)}
        if fragment.methods or fragment.fields:
            self._scopes[0] = self.classes.add(fragment, self._file)
        for node in tree.find({*CLASSES, "class_body"}):
            if tree.kinds[node] in CLASSES or tree.kinds[tree.parents[node]] not in CLASSES:
                self._scopes[node] = self.own_classes[node] = self._declare(node)

    def scope_at(self, node: int) -> Scope:
        tree = self.tree
        while node not in self._scopes and tree.kinds[node] not in METHODS:
            node = tree.parents[node]
        if node not in self._scopes:
            owner = self.class_at(tree.parents[node])
            self._scopes[node] = Method(owner, declarations.read_method(tree, node, owner.declaration.kind))
        return self._scopes[node]

    def class_at(self, node: int) -> JavaClass:
        found = self.scope_at(node).enclosing_class
        assert found
        return found

    def annotations(self, node: int) -> list[str]:
        """The qualified names of those on a declaration."""
        tree = self.tree
        listed = tree.of_kind(node, "modifiers")
        names = [name_of(tree, one) for part in listed for one in tree.of_kind(part, *declarations.ANNOTATIONS)]
        return [self.scope_at(node).resolve(JavaType(name)).name for name in names if name]

    def _declare(self, node: int) -> JavaClass:
        """A local class is named as javac names it: `Outer$1`, or `Outer$1Local`."""
        tree, imports = self.tree, self._file.imports
        holder = tree.parents[node]
        while tree.kinds[holder] in ("ERROR", "enum_body_declarations"):
            holder = tree.parents[holder]
        simple, scope, outer = name_of(tree, node), self.scope_at(holder), self.class_at(holder).name
        if holder == 0:
            name, scope, outer = qualified(imports.package, simple), self._file, ""
        elif simple and (holder in self.own_classes or tree.parents[holder] in self.own_classes):
            name = f"{outer}.{simple}"
        else:
            self._numbers[f"{outer}${simple}"] += 1
            name = scope.local_classes[simple] = f"{outer}${self._numbers[f'{outer}${simple}']}{simple}"
        return self.classes.add(declarations.read_class(tree, node, name, outer, imports), scope)
