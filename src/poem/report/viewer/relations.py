"""The page's switch for each relation."""

from collections.abc import Collection

from poem.graph.exports import COLOURS
from poem.graph.program import RELATION_SETS

_OFF_AT_FIRST = ("NextToken", "GuardedBy", "Jump", "LastLexicalUse")
_MEANINGS = {
    "ASTChild": "From a piece of syntax to each of its parts.",
    "NextToken": "From a token to the next one in the text.",
    "ComputedFrom": "From an assigned variable to each variable that its value is made of.",
    "GuardedBy": "From a variable to each condition that it stands under.",
    "Jump": "From a variable in a condition to each statement whose running that condition decides.",
    "LastUse": "From a variable to each place where it can last have been read or written.",
    "LastLexicalUse": "From a variable to where it last stands in the text.",
    "SequentialIR": "From an instruction to the next one in its block.",
    "DataFlow": "From a value to each instruction that uses it.",
    "ControlFlow": "From the end of a block to each block that can run next, and from a call to its callee.",
    "Memory": "From a store to each load that can see it, and from a release to each later use.",
    "Call": "From an argument to its parameter, and from a return to the call.",
    "TrueBranch": "From a condition to what runs first if it holds.",
    "FalseBranch": "From a condition to what runs first if it does not hold.",
    "Origin": "From an instruction to the syntax that it came from. Both ends are marked, and no line is drawn.",
}


def switches(present: Collection[str]) -> list[dict[str, object]]:
    return [
        {"name": name, "colour": COLOURS[name], "meaning": _MEANINGS[name], "on": name not in _OFF_AT_FIRST}
        for name in RELATION_SETS["extended"]
        if name in present
    ]
