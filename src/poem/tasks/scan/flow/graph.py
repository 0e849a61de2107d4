"""The value-flow graph of one procedure. It knows nothing of any callee's body, so it is cached with its file.

A node is one state of one object. What travels along the edges is a path, which says where inside the object the
untrusted part lies, and a label, which says how far it has been made safe.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from poem.program.storage import pack, reducers_of, unpack

# Steps are `.field`, `[key]`, `[$i]` for the index in a variable, and `[]` for any element.
Path: TypeAlias = tuple[str, ...]
Edge: TypeAlias = tuple[int, int, Any]  # the node that it leads to, an operation, and the operation's argument

(
    COPY,
    MARK,  # (flags, bound): a check has passed
    DERIVE,  # (way, flags): something is made from it
    ARITHMETIC,  # (operator, the other operand if that is constant)
    PUSH,  # path: it is stored there
    POP,  # path: that part is read
    REACH,  # path: a pointer to a record is read there, which untrusted bytes cannot hold
    KILL,  # path: that part is overwritten
    SHIFT,  # index: that element is removed
    ITEM,  # its elements if it has any, or else itself
    BYPASS,  # call: what the callee leaves of an argument, if the callee cannot be followed
    PICK,  # it is the index by which an element is chosen
    CALL,  # position; it leads to the call's node
    RETURN,  # (position, outcomes, only what the callee changed); it leaves the call's node
    EXIT,  # (position, outcomes); it leads to the node of a return statement
    GLOBAL,  # name
    SINK,  # SinkSite
) = range(17)

RESULT, EVERY_PARAMETER = -1, -2  # positions
NEGATIVE, ZERO, POSITIVE = 1, 2, 4  # outcomes: the signs that a result may have
TRUE, ANY_OUTCOME = NEGATIVE | POSITIVE, NEGATIVE | ZERO | POSITIVE
THE_CALL_ITSELF = "the call"  # the kind of source of a sink without an argument
EMPTY = -1  # the capacity of a sink whose number must not be zero
WEAK_RANDOM = "weak-random"  # the kind of source that makes what it picks predictable too
PROBE = 0  # the weakness of a sink that only asks whether a mark arrives


class SinkSite(NamedTuple):
    cwe: int
    kinds: tuple[str, ...]
    confidence: float
    what: str
    subject: str
    capacity: int | None = None  # the largest value that is safe
    matches: str | None = None
    requires: tuple[int, ...] = ()  # the nodes of probes
    voided_by: int = 0  # of a probe: the flags of the sanitisers that take its mark away


class SourceSite(NamedTuple):
    node: int
    kind: str
    what: str


class FlowGraph(NamedTuple):
    path: str
    function: str
    language: str
    spots: Sequence[tuple[int, int, int, str]]
    names: Mapping[int, str]  # of the variables that hold nodes
    edges: Mapping[int, Sequence[Edge]]
    marks: Mapping[int, tuple[int, int]]  # the flags and the bound that whatever arrives at a node gets
    parameters: Sequence[int]
    variadic: int | None  # the node of the arguments after those
    globals: Mapping[str, int]
    targets: Mapping[int, Sequence[str]]  # by the node of a call
    constants: Mapping[int, str]


class Summary(NamedTuple):
    """What a search needs to know of a procedure before it unpacks the graph."""

    sources: Sequence[SourceSite]
    reads: Sequence[str]  # globals
    writes: Sequence[str]
    calls: Sequence[str]
    owner: str  # the type of its receiver
    has_constant_sinks: bool
    packed: bytes

    def graph(self) -> FlowGraph:
        graph: FlowGraph = unpack(self.packed, _CLASSES)
        return graph


_CLASSES: dict[tuple[str, str], type] = {(__name__, kind.__name__): kind for kind in (FlowGraph, SinkSite)}
_REDUCERS = reducers_of(_CLASSES.values())


def packed(graph: FlowGraph) -> bytes:
    return pack(graph, _REDUCERS)


def is_element(step: str) -> bool:
    return step[0] == "["


def is_any_element(step: str) -> bool:
    return step == "[]" or step.startswith("[$")
