"""What a function does with its local variables: which escape, and which live within one iteration of a loop."""

from collections import defaultdict
from itertools import pairwise

from poem.tasks.vectorize.restructure.syntax import Node

_LABELS = ("LabelStmt", "CaseStmt", "DefaultStmt")


class Variables:
    def __init__(self, function: Node) -> None:
        self.declarations: dict[str, Node] = {}
        self.uses: dict[str, list[Node]] = defaultdict(list)
        for node in function.walk():
            if node.variable and node.kind == "DeclRefExpr":
                self.uses[node.variable].append(node)
            elif node.variable and node.fields.get("storageClass") not in ("static", "extern"):
                self.declarations[node.variable] = node

    def is_in_register(self, variable: str | None) -> bool:
        """Whether it is a local scalar that no pointer or reference can reach."""
        declaration = self.declarations.get(variable or "")
        if not variable or not declaration or "volatile" in declaration.type:
            return False
        type_ = declaration.type
        if not (type_.is_integer or type_.is_float or type_.is_pointer):
            return False
        return (type_.startswith("const ") and not type_.is_pointer) or all(map(_stays, self.uses[variable]))

    def writes(self, variable: str, within: Node | None = None) -> list[Node]:
        """Its assignments, and its declaration if that lies within."""
        users = (_user(use) for use in self.uses[variable])
        found = [user for user, operand in users if user.is_update and user.children[0] is operand]
        if within is None:
            return found
        return [node for node in (*found, self.declarations.get(variable)) if node and within.holds(node)]

    def is_private(self, variable: str, region: Node) -> bool:
        """Whether no value of it enters or leaves the region."""
        if region.holds(self.declarations[variable]):
            return True
        reads = (use for use in self.uses[variable] if _user(use)[0].operator != "=")
        return all(self._is_covered(read, variable, region) for read in reads)

    def _is_covered(self, read: Node, variable: str, region: Node) -> bool:
        """Whether an assignment surely precedes it, with no boundary of the region between them."""
        is_inside = region.holds(read)
        for child, parent in pairwise([read, *read.ancestors()]):
            if child is region or (not is_inside and child.holds(region)):
                return False
            earlier = parent.children[: parent.children.index(child)]
            before = {"CompoundStmt": earlier, "ForStmt": earlier[:1]}.get(parent.kind, [])
            if parent.kind == "ForStmt" and not is_inside and parent.holds(region):
                return False
            for index in reversed(range(len(before))):
                if before[index].holds(region):
                    return False
                if _assigns(before[index], variable):
                    skipping = parent.children[index + 1 : len(earlier) + 1] if earlier == before else []
                    entered = [*skipping, *(parent.children if parent.kind == "ForStmt" else ())]
                    return not any(node.kind in _LABELS for part in entered for node in part.walk())
        return False


def _user(use: Node) -> tuple[Node, Node]:
    """What takes the variable as an operand, and that operand with its parentheses."""
    return next((parent, child) for child, parent in pairwise([use, *use.ancestors()]) if parent.kind != "ParenExpr")


def _stays(use: Node) -> bool:
    user, operand = _user(use)
    if user.is_update and user.children[0] is operand:
        # In C++ an assignment is itself a variable, which a reference can take.
        taker = _user(user)[0]
        is_taken = taker.operator == "&" or taker.kind == "VarDecl" or taker.kind.endswith("CallExpr")
        return user.fields.get("valueCategory") != "lvalue" or not is_taken
    return user.operator in ("LValueToRValue", "ToVoid") or user.kind == "UnaryExprOrTypeTraitExpr"


def _assigns(statement: Node, variable: str) -> bool:
    node = statement.bare
    if node.operator == ",":
        return any(_assigns(child, variable) for child in node.children)
    if node.operator == "=":
        return node.children[0].bare.variable == variable or _assigns(node.children[1].uncast, variable)
    return node.kind == "DeclStmt" and any(child.variable == variable and child.initializer for child in node.children)
