"""What a language tells the shared scope, flow and relation code."""

from collections.abc import Callable, Collection, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from poem.frontend.syntax.tree import Piece, Tree

Value: TypeAlias = int | None  # the step that computes an expression
# Handlers yield a node or another visit to have it evaluated, in place of a recursive call.
Visit: TypeAlias = Generator["Work", Value, Value]
Work: TypeAlias = int | Visit | None
Walker = TypeVar("Walker")  # what a handler records its steps in


class FunctionSpan(NamedTuple):
    name: str
    start: int
    end: int
    parse: Callable[[], Piece]


class Outline(NamedTuple):
    """A source file's functions, and the means to parse any of them or the whole."""

    text: bytes  # the source, byte for byte in place, to read labels from
    functions: Sequence[FunctionSpan]
    parse: Callable[[], Iterable[Piece]]
    never_return: Collection[str] = ()  # functions that the file declares so


@dataclass(frozen=True)
class Grammar(Generic[Walker]):
    root: str
    outline: Callable[[bytes], Outline]
    handlers: Mapping[str, Callable[[Walker, int], Visit]]
    function_name: Callable[[Tree, int], int | None]  # the token that names a node of `functions`
    never_return: Collection[str]
    # The rest are node kinds.
    functions: Collection[str]
    variables: Collection[str]
    constants: Mapping[str, str]  # to the constant's type; kept as one token
    wrappers: Collection[str]  # such as parentheses: they stand for their only part
    blocks: Collection[str]
    opaque: Collection[str]  # hold no variables and do nothing
    comments: Collection[str]
    mistaken_variables: Collection[str] = ()  # tokens that are variables if one of their name is in scope
    types: Collection[str] = ()  # declarations that hold methods
    throwing: Collection[str] = ()  # operations that can raise an exception
    # Fields in which a token of a `variables` kind names something else, such as a member.
    member_fields: Collection[str] = ()
    functions_are_values: bool = True  # if not, a variable may share a function's name
    mend: Callable[[Tree], None] = lambda tree: None  # corrects what the parser always gets wrong

    def tree(self, text: bytes, pieces: Iterable[Piece]) -> Tree:
        return Tree(text, self.root, pieces, self.constants, self.comments)
