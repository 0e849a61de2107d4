"""The control-flow graph of one function, which the AST relations and the `source` route share."""

from collections.abc import Hashable, Sequence
from functools import cached_property

from poem.graph.reaching import Event, Reaching

ENTRY, EXIT = 0, 1


class Body:
    """Steps are instructions (listed in `blocks`), reads of variables, constants and parameters."""

    def __init__(self, name: str | None, node: int, arity: int = 0, owner: str | None = None) -> None:
        self.name = name
        self.node = node
        self.arity = arity
        self.owner = owner  # the type that it is a method of

        # By step:
        self.labels: list[str] = []
        self.nodes: list[int] = []
        self.operands: list[Sequence[int | None]] = []
        self.reads: dict[int, Hashable] = {}
        self.constants: set[int] = set()
        self.callees: dict[int, tuple[str, int, str | None]] = {}  # name, arity and owner, if the graph defines it

        # By block:
        self.blocks: list[list[int]] = [[], []]
        self.successors: list[list[int]] = [[], []]
        self.accesses: list[list[Event]] = [[], []]  # of tokens, for LastUse
        self.definitions: list[list[Event]] = [[], []]  # of steps, for DataFlow
        self.raises: dict[int, int] = {}  # where an exception goes
        self.conditions: dict[int, list[int]] = {}  # the variable tokens that its branch depends on
        self.switches: dict[int, int | None] = {}  # the step whose value picks one of its successors

        self.statements: list[tuple[int, int]] = []  # each with the block where it starts

    def add_block(self) -> int:
        self.blocks.append([])
        self.successors.append([])
        self.accesses.append([])
        self.definitions.append([])
        return len(self.blocks) - 1

    def add_step(self, label: str, node: int, operands: Sequence[int | None] = ()) -> int:
        self.labels.append(label)
        self.nodes.append(node)
        self.operands.append(operands)
        return len(self.labels) - 1

    @cached_property
    def all_successors(self) -> list[list[int]]:
        """With the exception edges, and no edge twice."""
        successors = self.successors.copy()
        for block, target in self.raises.items():
            successors[block] = [*successors[block], target]
        return [[*dict.fromkeys(targets)] if len(targets) > 1 else targets for targets in successors]

    @cached_property
    def reaching(self) -> Reaching:
        return Reaching(self.all_successors)
