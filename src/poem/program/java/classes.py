"""Classes with their supertypes and members, as one file sees them. Each is worked out when it is first needed."""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from poem.program.declarations import FileDeclarations
from poem.program.java import types
from poem.program.java.declarations import CONSTRUCTOR, ClassDeclaration, MethodDeclaration, qualified
from poem.program.java.jdk import is_jdk_package, jdk_class
from poem.program.java.scopes import FileScope, Scope
from poem.program.java.types import ARRAY, OBJECT, UNKNOWN, JavaType, erasure, substituted, unbound, upper_bound
from poem.program.types import Array, Named, Type

_OF_EVERY_OBJECT = ("equals", "hashCode", "toString")


class Classes:
    """A name means a class of this file, or else of the program, or else of the JDK."""

    def __init__(self, others: FileDeclarations) -> None:
        self._others = others
        self._classes: dict[str, JavaClass | None] = {}
        self.statement_type = cache(self._statement_type)

    def add(self, declaration: ClassDeclaration, parent: Scope) -> "JavaClass":
        added = self._classes[declaration.name] = JavaClass(declaration, parent, is_library=False)
        return added

    def get(self, name: str) -> "JavaClass | None":
        if name not in self._classes:
            self._classes[name] = None
            own: ClassDeclaration | None = next(self._others.named(name), None)
            if declaration := own or jdk_class(name):
                outer = self.get(declaration.outer) if declaration.outer else None
                parent = outer or FileScope(self, declaration.imports)
                self._classes[name] = JavaClass(declaration, parent, is_library=own is None)
        return self._classes[name]

    def of(self, type_: JavaType) -> "JavaClass | None":
        name = upper_bound(type_).name
        return None if name in types.SCALARS or name == "?" else self.get(OBJECT.name if name == ARRAY else name)

    def member_name(self, owner: str, name: str) -> str | None:
        """That of a class in a package or in a class."""
        if self.get(direct := qualified(owner, name)):
            return direct
        outer = self.get(owner)
        return outer.member_class(name) if outer else None

    def is_known(self, owner: str) -> bool:
        return is_jdk_package(owner) or self._others.has(f"{owner}.*") or self.get(owner) is not None

    def is_qualified(self, name: str) -> bool:
        return (name[0].islower() or "$" in name) and self.get(name) is not None

    def view(self, type_: JavaType, ancestor: str) -> JavaType | None:
        """The type as one of its ancestors: `ArrayList<A>` is an `Iterable<A>`."""
        if type_.name == ancestor:
            return type_
        if type_.is_variable or type_.name == "?":
            return next(filter(None, (self.view(bound, ancestor) for bound in type_.arguments)), None)
        found = self.of(type_)
        if not found or ancestor not in found.ancestors:
            return None
        return substituted(found.ancestors[ancestor], found.bindings(type_))

    def bindings(self, receiver: JavaType, owner: "JavaClass") -> dict[str, JavaType]:
        """What the variables of the class that declares a member stand for, in this receiver."""
        return owner.bindings(self.view(receiver, owner.name) or UNKNOWN) if owner.variables else {}

    def _statement_type(self, type_: JavaType) -> Type | None:
        if type_.name in types.SCALARS:
            return types.SCALARS[type_.name]
        bound = upper_bound(type_)
        if bound.name == ARRAY:
            return Array(self.statement_type(bound.element))
        if bound.name in ("?", "null", types.FUNCTION, types.METHOD_REFERENCE.name):
            return None
        found = self.get(bound.name)
        is_functional = not found or found.functional_method is not None or (bound is not type_ and bound == OBJECT)
        return Named(bound.name, tuple(map(self.statement_type, bound.arguments)), is_functional)


class Method(Scope):
    def __init__(self, owner: "JavaClass", declaration: MethodDeclaration) -> None:
        super().__init__(owner.classes, owner, f"{owner.name}.{declaration.name}", declaration.type_parameters)
        self.owner = owner
        self.declaration = declaration
        self.modifiers = declaration.modifiers
        self.is_static = "static" in declaration.modifiers
        self.is_variadic = "variadic" in declaration.modifiers
        self.arity = len(declaration.parameters)

    @cached_property
    def parameters(self) -> tuple[JavaType, ...]:
        return tuple(map(self.resolve, self.declaration.parameters))

    @cached_property
    def result(self) -> JavaType:
        return self.resolve(self.declaration.result)

    @cached_property
    def signature(self) -> str:
        return f"{self.declaration.name}({','.join(map(erasure, self.parameters))})"

    @property
    def symbol(self) -> str:
        """A library's has no parameters, so that it is the same whether or not they are known."""
        return f"{self.owner.name}.{self.declaration.name if self.owner.is_library else self.signature}"


class ClassField(NamedTuple):
    owner: "JavaClass"
    type: JavaType
    is_static: bool
    constant: int | float | str | None


class JavaClass(Scope):
    def __init__(self, declaration: ClassDeclaration, parent: Scope, *, is_library: bool) -> None:
        super().__init__(parent.classes, parent, declaration.name, declaration.type_parameters)
        self.declaration = declaration
        self.name = declaration.name
        self.is_library = is_library
        self.outer, self.enclosing_class = parent.enclosing_class, self
        self._ancestors: dict[str, JavaType] | None = None
        self._declared: dict[str, list[Method]] = {}
        self._methods: dict[tuple[str, int | None], list[Method]] = {}
        self._found: dict[str, JavaType | None] = {}

    @cached_property
    def type(self) -> JavaType:
        return JavaType(self.name, self.variables)

    @property
    def is_interface(self) -> bool:
        return self.declaration.kind == "interface"

    @property
    def is_inner(self) -> bool:
        """Whether its objects may have an enclosing instance."""
        is_static = self.declaration.kind != "class" or "static" in self.declaration.modifiers
        return self.outer is not None and not is_static

    @cached_property
    def supertypes(self) -> list[JavaType]:
        return [self.resolve(written, self.find_in_header) for written in self.declaration.supertypes]

    @property
    def superclass(self) -> JavaType:
        first = self.supertypes[0] if self.supertypes else OBJECT
        found = self.classes.of(first)
        return OBJECT if found and found.is_interface else first

    @property
    def ancestors(self) -> dict[str, JavaType]:
        """Itself, its superclasses, its interfaces and Object, in which order members are looked up."""
        if self._ancestors is None:
            self._ancestors = {}  # a class that extends itself ends here
            found = {self.name: self.type}
            for supertype in self.supertypes:
                known = self.classes.of(supertype)
                bindings = known.bindings(supertype) if known else {}
                for name, ancestor in (known.ancestors if known else {supertype.name: supertype}).items():
                    found.pop(name, None)  # so that an interface follows all that extend it
                    found[name] = substituted(ancestor, bindings)
            self._ancestors = dict(sorted(found.items(), key=lambda item: self._rank(item[0])))
        return self._ancestors

    def _rank(self, ancestor: str) -> int:
        known = self.classes.get(ancestor)
        return 0 if known is self else 3 if ancestor == OBJECT.name else 2 if known and known.is_interface else 1

    def lineage(self) -> Iterator["JavaClass"]:
        return filter(None, map(self.classes.get, self.ancestors))

    @cached_property
    def unknown_ancestor(self) -> str | None:
        """The first whose members nothing declares."""
        return next((name for name in self.ancestors if not self.classes.get(name)), None)

    def bindings(self, type_: JavaType) -> dict[str, JavaType]:
        given = type_.arguments if len(type_.arguments) == len(self.variables) else [UNKNOWN] * len(self.variables)
        pairs = zip(self.variables, given, strict=True)
        return {variable.name: unbound(variable) if value == UNKNOWN else value for variable, value in pairs}

    def find(self, name: str) -> JavaType | None:
        if name not in self._found:
            member = None if name in self._bounds else self.member_class(name)
            self._found[name] = JavaType(member) if member else super().find(name)
        return self._found[name]

    def member_class(self, name: str) -> str | None:
        if name in self.declaration.member_classes:
            return f"{self.name}.{name}"
        return next(
            (f"{owner.name}.{name}" for owner in self.lineage() if name in owner.declaration.member_classes), None
        )

    def field(self, name: str) -> ClassField | None:
        for owner in self.lineage():
            if found := owner.declaration.fields.get(name):
                return ClassField(owner, owner.resolve(found.type), found.is_static, found.constant)
        return None

    def declared(self, name: str) -> list[Method]:
        if name not in self._declared:
            self._declared[name] = [Method(self, one) for one in self.declaration.methods.get(name, ())]
        return self._declared[name]

    def methods(self, name: str, arguments: int | None = None) -> list[Method]:
        """Its own and those that it inherits, if they can take so many arguments."""
        if (name, arguments) not in self._methods:
            fitting = [
                method
                for method in self._with_overridden(name)
                if arguments in (None, method.arity) or (method.is_variadic and (arguments or 0) >= method.arity - 1)
            ]
            if fitting and fitting[0].owner is not fitting[-1].owner:
                first: dict[tuple[str, ...], Method] = {}
                for method in fitting:
                    first.setdefault(self._parameters_here(method), method)
                fitting = list(first.values())
            self._methods[name, arguments] = fitting
        return self._methods[name, arguments]

    def overridden(self, method: Method) -> list[Method]:
        inherited = self._with_overridden(method.declaration.name)
        alike = [other for other in inherited if other.owner is not self and other.arity == method.arity]
        return [other for other in alike if self._parameters_here(other) == self._parameters_here(method)]

    def _with_overridden(self, name: str) -> Iterator[Method]:
        for owner in [self] if name == CONSTRUCTOR else self.lineage():
            if name in owner.declaration.methods:
                for method in owner.declared(name):
                    is_own_only = "private" in method.modifiers or (method.is_static and owner.is_interface)
                    if owner is self or not is_own_only:
                        yield method

    def _parameters_here(self, method: Method) -> tuple[str, ...]:
        bindings = self.classes.bindings(self.type, method.owner)
        return tuple(erasure(substituted(parameter, bindings)) for parameter in method.parameters)

    @cached_property
    def functional_method(self) -> Method | None:
        """The only abstract method of an interface."""
        if not self.is_interface:
            return None
        abstract: list[Method] = []
        for name in dict.fromkeys(name for owner in self.lineage() for name in owner.declaration.methods):
            if name not in _OF_EVERY_OBJECT:
                abstract += [method for method in self.methods(name) if "abstract" in method.modifiers]
            if len(abstract) > 1:
                return None
        return abstract[0] if abstract else None
