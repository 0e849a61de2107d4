"""What a Swift call names: a function, a method, an initialiser, an enum's case or a closure."""

from poem.program.places import Operand
from poem.program.swift import standard
from poem.program.swift.handlers import arguments_of
from poem.program.swift.members import MemberLowering, Storage
from poem.program.swift.module import name_of
from poem.program.types import Named, Signature


class CalleeLowering(MemberLowering):
    def on_apply(self, step: int, _: str) -> Operand:
        callee = self.operands[step][0]
        return self.call_value(step, self.value(callee), self.type_of(callee))

    def _call_storage(self, step: int, storage: Storage) -> Operand:
        """A property that holds a closure, or a case of an enum."""
        if "case" in storage.accessors:
            self.types[step] = storage.type
            return self.assign(step, "new", *self.known(self.operands[step][1:]), type_=storage.type)
        if storage.place:
            return self.call_value(step, self.fetch(step, storage.place), storage.type)
        assert storage.accessor
        return self.call_value(step, storage.accessor(step, "get", None), storage.type)

    def on_call(self, step: int, name: str) -> Operand | None:
        if result := self.call_by_name(step, name):
            return result
        if (storage := self.declared_property(step, name)) and _may_be_called(storage):
            return self._call_storage(step, storage)
        if type_ := self.named_type(name):
            return self.construct(step, type_)
        labels = [label for label, _ in arguments_of(self.tree, self.nodes[step])]
        if self.owner and self.module.kind(self.owner) == "extension" and not standard.is_free_function(name, labels):
            return self.call_library(step, self.owner, name, self.this())
        return self.call_library(step, "", name, None)

    def on_method(self, step: int, name: str) -> Operand | None:
        qualifier = self.operands[step][0]
        is_implicit = self.tree.kinds[self.tree.children[self.nodes[step]][0]] == "prefix_expression"
        if is_implicit:  # `.f()` is a static member of the type that is expected
            self.name_type(qualifier := step, self.expected_type(step))
        type_ = self.type_of(qualifier)
        if name == "append" and type_ == standard.STRING and self._append(step, qualifier):
            return None
        owner, receiver = name_of(type_), None if qualifier in self.type_names else self.argument(qualifier)
        storage = self.member(step, name, qualifier) if owner and not self.module.functions(owner, name) else None
        self.type_names.discard(step)
        if name == "init" and not receiver:
            return self.construct(step, type_)
        if owner and (result := self.call_member(step, owner, name, receiver, type_)):
            return result
        if storage and _may_be_called(storage):
            return self._call_storage(step, storage)
        if owner and not receiver and name[:1].isupper():
            return self.construct(step, self.resolved(Named(f"{owner}.{name}")))
        if not owner and receiver:
            return self.call_on_unknown(step, name, receiver)
        declaring = owner and (self.library_ancestor(owner) or owner)
        return self.call_library(step, declaring or "?", name, receiver, type_ if is_implicit else None)

    def _append(self, step: int, text: int | None) -> bool:
        """A string is a value, so `s.append(x)` is `s += x`."""
        storage, arguments = self.storages.get(text), self.arguments(step)
        if not storage or [one.label for one in arguments] not in (["_"], ["contentsOf"]):
            return False
        joined = self.assign(step, "+", self.value(text), arguments[0].value, type_=standard.STRING)
        self.write(step, storage, arguments[0]._replace(value=joined))
        return True


def _may_be_called(storage: Storage) -> bool:
    return "case" in storage.accessors or storage.type is None or isinstance(storage.type, Signature)
