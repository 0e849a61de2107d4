"""Analysing a few snippets as one program."""

from pathlib import PurePath

from poem.analysis.bottom_up import ProgramAnalysis
from poem.analysis.facts import flow_facts
from poem.program.lowering import lower_source
from poem.program.program import Program


def program_of(files):
    """`files` is a dictionary of texts by name, or the text of a C file."""
    files = {"a.c": files} if isinstance(files, str) else files
    return Program.of(lower_source(text.encode(), PurePath(name).suffix[1:], name) for name, text in files.items())


def facts_of(files):
    return flow_facts(program_of(files), cache=False)


def summary_of(text, symbol="f"):
    return ProgramAnalysis(program_of(text), cache=False).analyses[symbol].summary


def quoted_edges(text, relation):
    """As the text at each end."""
    edges = [edge for edge in facts_of(text).edges["a.c"] if edge.relation == relation]
    return {tuple(text[site.location.start : site.location.end] for site in edge[1:]) for edge in edges}
