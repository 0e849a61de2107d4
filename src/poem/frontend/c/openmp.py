"""OpenMP directives as syntax, for extended graphs of C and C++.

The grammars keep a `#pragma` as plain text. Here it becomes an `omp_directive` of `omp_clause`s, whose names are the
variables in scope. An `omp_statement` holds a directive and the statement that it applies to.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from poem.frontend.syntax.grammar import Grammar, Visit
from poem.frontend.syntax.tree import MASKED, Span, Tree
from poem.frontend.syntax.walk import Walk

_PRAGMA = re.compile(rb"#\s*pragma[\s\\]+omp\b")
_TOKEN = re.compile(rb"#\s*pragma|[\w.]*\d\.\w*|\w+|->|::|&&|\|\||<<|>>|[<>=!]=|[^\s\\]")
_DIRECTIVE_WORDS = frozenset(
    """
    #pragma omp allocate assume atomic barrier begin cancel cancellation critical data declare depobj dispatch
    distribute do end enter error exit flush for interop loop mapper masked master metadirective nothing ordered
    parallel point requires scan scope section sections simd single target task taskgroup taskloop taskwait taskyield
    teams threadprivate tile unroll update variant
    """.split()
)
_WITHOUT_A_STATEMENT = frozenset(
    """
    allocate barrier begin cancel cancellation declare depobj end enter error exit flush interop nothing requires scan
    taskwait taskyield threadprivate
    """.split()
)
# In these clauses, keywords and names of other things stand before a `:` or a `,`, or throughout.
_KEYWORDS_UNTIL = {
    **dict.fromkeys(("reduction", "in_reduction", "task_reduction", "map", "depend", "to", "from", "if"), ":"),
    **dict.fromkeys(("lastprivate", "device", "grainsize", "num_tasks", "doacross"), ":"),
    **dict.fromkeys(("schedule", "dist_schedule"), ","),
    **dict.fromkeys(("default", "defaultmap", "proc_bind", "bind", "order", "critical", "device_type"), ")"),
}
_STATEMENTS = ("_statement", "for_range_loop")


def with_openmp(grammar: Grammar[Walk]) -> Grammar[Walk]:
    def mend(tree: Tree) -> None:
        grammar.mend(tree)
        _parse_directives(tree)

    handlers = {**grammar.handlers, "omp_directive": _directive, "omp_statement": _statement}
    return replace(grammar, mend=mend, handlers=handlers)


def _statement(walk: Walk, node: int) -> Visit:
    directive, statement = walk.tree.parts[node]
    yield directive
    return (yield walk.statement(statement))


def _directive(walk: Walk, node: int) -> Visit:
    """An instruction for each clause, and one for the directive, which uses them."""
    tree, clauses = walk.tree, []
    for clause in tree.parts[node]:
        operands = []
        for token in tree.parts[clause]:
            operands.append((yield token))
        clauses.append(walk.emit(f"omp {tree.labels[tree.children[clause][0]]}", clause, *operands))
    walk.emit(" ".join(_words(tree, node)), node, *clauses)
    return None


def _words(tree: Tree, directive: int) -> list[str]:
    return [tree.labels[token] for token in tree.of_kind(directive, "omp_keyword")][1:]


def _parse_directives(tree: Tree) -> None:
    pragmas = [node for node in tree.find({"preproc_call", MASKED}) if _PRAGMA.match(tree.text, tree.starts[node])]
    for node in reversed(pragmas):  # so that one before another applies to both that and its statement
        is_masked = tree.kinds[node] == MASKED
        _expand(tree, node)
        statement = _statement_around(tree, node) if is_masked else _statement_after(tree, node)
        if statement is not None and _has_a_statement(tree, node):
            _join(tree, node, statement)
    if pragmas:
        tree.renumber()


def _expand(tree: Tree, node: int) -> None:
    spans = [token.span() for token in _TOKEN.finditer(tree.text, tree.starts[node], tree.ends[node])]
    texts = ["#pragma", *(tree.text[start:end].decode(errors="replace") for start, end in spans[1:])]
    tree.kinds[node] = tree.labels[node] = "omp_directive"
    tree.children[node], tree.parts[node], tree.ends[node] = [], [], spans[-1][1]
    for first, last in _groups(texts):
        if (first + 1 == last and texts[first] in _DIRECTIVE_WORDS and not tree.parts[node]) or texts[first] == ",":
            tree.add("omp_keyword", texts[first], None, node, spans[first], is_part=False)
            continue
        clause = tree.add("omp_clause", "omp_clause", None, node, (spans[first][0], spans[last - 1][1]), is_part=True)
        for kind, text, span in zip(_kinds(texts[first:last]), texts[first:last], spans[first:last], strict=True):
            tree.add(kind, text, None, clause, span, is_part=kind != "omp_keyword")


def _groups(texts: list[str]) -> Iterator[Span]:
    """Each word, with the parentheses that follow it."""
    first = depth = 0
    for index, text in enumerate(texts, 1):
        depth += (text == "(") - (text == ")")
        if index == len(texts) or (depth <= 0 and texts[index] != "("):
            yield first, index
            first = index


def _kinds(clause: list[str]) -> Iterator[str]:
    mark = _KEYWORDS_UNTIL.get(clause[0])
    before_sections = clause[: clause.index("[")] if "[" in clause else clause  # such as `a[0:n]`
    keywords = before_sections.index(mark) if mark in before_sections else len(clause) * (mark == ",")
    for index, text in enumerate(clause):
        if text[0].isdigit():
            yield "number_literal"
        elif index > keywords and text.isidentifier() and clause[index - 1] not in (".", "->") and text != "sizeof":
            yield "identifier"
        else:
            yield "omp_keyword"


def _has_a_statement(tree: Tree, directive: int) -> bool:
    words = _words(tree, directive)[1:]
    if words[:1] == ["ordered"]:
        return not any(tree.source(clause).startswith(("depend", "doacross")) for clause in tree.parts[directive])
    names = [*words, *(tree.labels[tree.children[clause][0]] for clause in tree.parts[directive])][: len(words) or 1]
    return names != ["target", "update"] and _WITHOUT_A_STATEMENT.isdisjoint(names)


def _statement_after(tree: Tree, directive: int) -> int | None:
    siblings = tree.parts[tree.parents[directive]]
    following = siblings[siblings.index(directive) + 1 :][:1]
    return following[0] if following and tree.kinds[following[0]].endswith(_STATEMENTS) else None


def _statement_around(tree: Tree, directive: int) -> int | None:
    """A directive that the parser never saw lies just before the first token of its statement."""
    node = directive
    while node and not tree.kinds[node].endswith(_STATEMENTS):
        node = tree.parents[node]
    while node and tree.kinds[tree.parents[node]] == "omp_statement":
        node = tree.parents[node]
    before = tree.text[tree.starts[node] : tree.starts[directive]]
    return node if node and before.lstrip()[:1] in (b"", b"#") else None


def _join(tree: Tree, directive: int, statement: int) -> None:
    """Put an `omp_statement` of both in the statement's place."""
    node = tree.parents[directive]
    tree.children[node].remove(directive)
    tree.parts[node] = [part for part in tree.parts[node] if part != directive]
    while node != tree.parents[statement]:
        tree.starts[node] = tree.starts[tree.children[node][0]]
        node = tree.parents[node]
    span = tree.starts[directive], tree.ends[statement]
    joined = tree.add("omp_statement", "omp_statement", tree.fields[statement], node, span, is_part=True)
    for siblings in tree.children[node], tree.parts[node]:
        siblings.remove(joined)
        siblings[siblings.index(statement)] = joined
    tree.children[joined], tree.parts[joined] = [directive, statement], [directive, statement]
    tree.parents[directive] = tree.parents[statement] = joined
    tree.fields[statement] = None
