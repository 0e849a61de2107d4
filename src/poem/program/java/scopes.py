"""What the name of a type means in a file, a class or a method."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from poem.program.java.declarations import Imports, TypeParameters, qualified
from poem.program.java.types import ARRAY, OBJECT, SCALARS, UNKNOWN, JavaType

if TYPE_CHECKING:
    from poem.program.java.classes import Classes, JavaClass


class Scope:
    """This one has the type parameters of a class or a method, and a method's local classes."""

    def __init__(self, classes: "Classes", parent: "Scope | None", owner: str, parameters: TypeParameters) -> None:
        self.classes = classes
        self.parent = parent
        self.file: FileScope = parent.file if parent else self  # type: ignore[assignment]
        self.enclosing_class: JavaClass | None = parent.enclosing_class if parent else None
        self.local_classes: dict[str, str] = {}
        self._owner = owner
        self._bounds = dict(parameters)
        self._variables: dict[str, JavaType] = {}

    @cached_property
    def variables(self) -> tuple[JavaType, ...]:
        return tuple(map(self._variable, self._bounds))

    def find(self, name: str) -> JavaType | None:
        return self.find_in_header(name)

    def find_in_header(self, name: str) -> JavaType | None:
        """A class's own members are not in scope in its bounds and supertypes."""
        if name in self._bounds:
            return self._variable(name)
        if name in self.local_classes:
            return JavaType(self.local_classes[name])
        return self.parent.find(name) if self.parent else None

    def resolve(self, written: JavaType, find: Callable[[str], JavaType | None] | None = None) -> JavaType:
        name = written.name
        if name in SCALARS or name == "?":
            return written
        if name != ARRAY:
            first, *rest = name.split(".")
            found = None if rest and self.classes.is_qualified(name) else (find or self.find)(first)
            if found and found.is_variable:
                return found
            name = found.name if found else first if rest and first[:1].islower() else self.file.assumed(first)
            for part in rest:
                name = self.classes.member_name(name, part) or f"{name}.{part}"
        return JavaType(name, tuple([self.resolve(argument, find) for argument in written.arguments]))

    def _variable(self, name: str) -> JavaType:
        if name not in self._variables:
            self._variables[name] = UNKNOWN  # within its own bound, as in `T extends Comparable<T>`
            bounds = tuple(self.resolve(bound, self.find_in_header) for bound in self._bounds[name]) or (OBJECT,)
            self._variables[name] = JavaType(f"{self._owner}#{name}", bounds)
        return self._variables[name]


class FileScope(Scope):
    def __init__(self, classes: "Classes", imports: Imports) -> None:
        super().__init__(classes, None, "", ())
        self.imports = imports
        self._found: dict[str, JavaType | None] = {}

    def find(self, name: str) -> JavaType | None:
        if name not in self._found:
            found = self._search(name)
            self._found[name] = JavaType(found) if found else None
        return self._found[name]

    def _search(self, name: str) -> str | None:
        imports, classes = self.imports, self.classes
        for imported in imports.names.get(name, ()):
            owner = imported.rpartition(".")[0]
            is_library_type = name[0].isupper() and not classes.get(owner)
            if found := classes.member_name(owner, name) or (imported if is_library_type else None):
                return found
        owners = (imports.package, *imports.wildcards, *imports.static_wildcards, "java.lang")
        return next(filter(None, (classes.member_name(owner, name) for owner in owners)), None)

    def assumed(self, name: str) -> str:
        """A type that nothing declares. If several wildcards could have imported it, it keeps its simple name."""
        unknown = [owner for owner in self.imports.wildcards if not self.classes.is_known(owner)]
        return name if len(unknown) > 1 else qualified(unknown[0] if unknown else self.imports.package, name)

    def static_owners(self, member: str) -> list[str]:
        """The classes from which a static member of this name may be imported."""
        named = [imported.rpartition(".")[0] for imported in self.imports.names.get(member, ())]
        return [*named, *self.imports.static_wildcards]
