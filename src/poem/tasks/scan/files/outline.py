"""A file's functions, with their places and comments. This module is also the child process that finds them."""

import json
import re
from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from poem.frontend.build import Builder
from poem.frontend.child import answer
from poem.frontend.garbled import is_garbled_file
from poem.frontend.job import Job
from poem.frontend.languages import grammar_of
from poem.frontend.syntax.source import Source
from poem.frontend.syntax.unread import unread_in
from poem.graph.program import ProgramGraph
from poem.support.errors import PoemError
from poem.support.worker import serve
from poem.tasks.scan.files.suppressions import Suppression, suppressions

WITH_OVERLOADS = ("java", "swift")


class ListedFunction(NamedTuple):
    name: str
    start: int  # bytes
    end: int
    line: int
    last_line: int
    parameter_types: Sequence[str]  # empty unless they were asked for
    is_misread: bool


class FileOutline(NamedTuple):
    functions: Sequence[ListedFunction]
    suppressions: Sequence[Suppression]
    unread: Sequence[str]  # the line and name of each piece of code that could not be parsed

    @classmethod
    def from_json(cls, text: bytes) -> "FileOutline":
        functions, ignored, unread = json.loads(text)
        return cls([*map(ListedFunction._make, functions)], [*map(Suppression._make, ignored)], unread)


def _outline(job: Job) -> bytes:
    """A job that is `per` function also gets the types of parameters, which cost a graph each."""
    source = Source(content := job.read())
    spans = grammar_of(job.language).outline(source.text).functions
    is_ours = job.language != "cpp"  # Clang alone reads C++, and says itself what it could not
    is_header = str(job.path).lower().endswith(".h")
    if is_ours and not spans and is_garbled_file(source, job.language, is_header=is_header):
        raise PoemError(f"cannot be parsed as {job.language}")
    types = [*map(_parameter_types, Builder(job, content).graphs())] if spans and job.by_function else []
    ignored = suppressions(source)
    silenced = {one.line for one in ignored if not one.weaknesses}
    unread = unread_in(source, job.language, [span[:3] for span in spans]) if is_ours else []
    lines = [(source.line_at(span.start), source.line_at(span.end - 1)) for span in spans]

    def is_silenced(first: int, last: int) -> bool:
        return not silenced.isdisjoint(range(first, last + 1))

    unread = [one for one in unread if not is_silenced(*((one.line,) * 2 if one.graph is None else lines[one.graph]))]
    misread = {one.graph for one in unread}
    functions = [
        ListedFunction(*span[:3], *lines[number], types[number] if types else [], number in misread)
        for number, span in enumerate(spans)
    ]
    return json.dumps(FileOutline(functions, ignored, list(map(str, unread)))).encode()


def _parameter_types(graph: ProgramGraph) -> list[str]:
    """What tells overloads apart. Stored baselines hold a hash of it, so it must not change."""
    inner = set(graph.edges["ASTChild"][:, 0].tolist())
    tokens = [label for node, label in enumerate(graph.labels[: graph.ast_size]) if node not in inner]
    head = takewhile(lambda token: token != "{", tokens[tokens.index("function") if "function" in tokens else 0 :])
    return [
        token for token in takewhile(lambda token: token != ")", head) if re.match(r"\w|\[", token) and token != "final"
    ]


if __name__ == "__main__":
    serve(partial(answer, _outline))
