"""The supported languages, and the way from source to a walked tree."""

import re
from functools import cache
from importlib import import_module

from poem.frontend.syntax import control
from poem.frontend.syntax.grammar import FunctionSpan, Grammar, Outline
from poem.frontend.syntax.walk import Walk

LANGUAGES = ("c", "cpp", "opencl", "java", "swift")
_CPP = re.compile(r"(?:(?:gnu|ms) )?(?:c\+\+|cpp|cxx|cplusplus|cc) ?\d*(?: ?\(.*\))?")


def language_named(name: str) -> str:
    """As tables spell it, such as `C++` or `GNU C++17 (64)`."""
    name = name.strip().lower()
    return "cpp" if _CPP.fullmatch(name) else name


@cache
def grammar_of(language: str) -> Grammar[Walk]:
    grammar: Grammar[Walk] = import_module(f"poem.frontend.{language}.language").GRAMMAR
    return grammar


def walk_code(grammar: Grammar[Walk], outline: Outline, function: FunctionSpan | None = None) -> Walk:
    """Parse and walk one function, or the whole file."""
    pieces = [function.parse()] if function else outline.parse()
    tree = grammar.tree(outline.text, pieces)
    grammar.mend(tree)
    names = {found.name for found in ([function] if function else outline.functions)}
    walk = Walk(tree, grammar, names, outline.never_return)
    for node in tree.find(grammar.functions):
        if (token := grammar.function_name(tree, node)) is not None:
            names.add(tree.labels[token])
            walk.roles[token] = "function"
    walk.run(grammar.handlers[grammar.root](walk, 0))
    if walk.place.body.labels or len(walk.bodies) == 1:
        control.finish(walk, 0)
    else:
        del walk.bodies[0]
    return walk
