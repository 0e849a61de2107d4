"""The value-flow checker: one finding for each sink that a source or a constant reaches."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from poem.tasks.scan.engine.checker import Checker, WholeProgram
from poem.tasks.scan.findings import Finding, Gap, Step
from poem.tasks.scan.flow.builder import summarise
from poem.tasks.scan.flow.constants import ConstantHit, ConstantSearch
from poem.tasks.scan.flow.graph import PROBE, THE_CALL_ITSELF, SinkSite, SourceSite, Summary
from poem.tasks.scan.flow.graphs import Graphs
from poem.tasks.scan.flow.presumed import PRESUMED_KINDS
from poem.tasks.scan.flow.scoring import PRESUMED, SETTING, SURE, Verdict, judge, trust_after
from poem.tasks.scan.flow.search import Hit, Search, direct_way, history, meeting_place

_LONGEST_TRACE = 30
_SHORTEST_SHOWN = 3
_REPEAT = 0.7
_PATH = 22  # a path is made once, and then given to several calls
_FEW_READERS = 3
_STOPS = (369, 789)
_SECRETS = (259, 321, 798)


def _findings(summaries: Mapping[str, Summary], whole: WholeProgram) -> Iterator[Finding]:
    graphs = Graphs(summaries)
    best: dict[tuple[str, int], tuple[Verdict, Hit]] = {}
    marked, cut_short = set(), set()
    kinds = {source.kind for summary in summaries.values() for source in summary.sources}
    for kind in sorted(kinds.difference(PRESUMED_KINDS if whole.least_score > PRESUMED else ())):
        search = Search(graphs, kind)
        for hit in search.hits():
            key = hit.fact.entry.symbol, hit.node
            if hit.site.cwe == PROBE:
                if not hit.fact.label.flags & hit.site.voided_by:
                    marked.add(key)
                continue
            verdict = judge(hit.site, kind, hit.fact.label, hit.fact.entry.graph.language, hit.fact.distance)
            if verdict and (key not in best or best[key][0].score < verdict.score):
                best[key] = verdict, hit
        cut_short |= search.cut_short if kind not in PRESUMED_KINDS else set()
    proven = [
        pair for (symbol, _), pair in best.items() if all((symbol, one) in marked for one in pair[1].site.requires)
    ]
    for verdict, hit in _one_for_a_cause(proven):
        yield _from_source(graphs, hit, verdict)
    constants = set()
    for found in ConstantSearch(graphs).hits():
        if all((found.history[-1][0], probe) in marked for probe in found.site.requires):
            finding, cause = _from_constant(graphs, found), (found.site.cwe, found.history[0])
            yield finding._replace(score=round(finding.score * _REPEAT, 3)) if cause in constants else finding
            constants.add(cause)
    reason = "too many untrusted values reach it to follow them all"
    whole.gaps += [Gap(graphs[symbol].path, graphs[symbol].function, reason) for symbol in cut_short]


def _one_for_a_cause(found: Sequence[tuple[Verdict, Hit]]) -> Iterator[tuple[Verdict, Hit]]:
    """A value that is handed down to many sinks is one mistake, so the others that lie far from it rank lower.

    Where the source is only presumed, one look at a function or at a parameter settles all its findings.
    """
    causes, shown = set(), set[tuple[int, object]]()
    for verdict, hit in sorted(found, key=lambda pair: (-pair[0].score, pair[1].fact.distance)):
        cause = verdict.cwe, id(hit.fact.source), meeting_place(hit.fact)
        is_near = hit.fact.distance <= 1 and verdict.cwe != _PATH
        is_repeat = cause in causes and not is_near
        causes.add(cause)
        places = {(verdict.cwe, hit.fact.entry.symbol), (verdict.cwe, id(hit.fact.source))}
        if hit.fact.source.kind in PRESUMED_KINDS and not shown.isdisjoint(places):
            yield verdict._replace(score=verdict.score * _REPEAT**2), hit
            continue
        shown |= places
        yield verdict._replace(score=verdict.score * (_REPEAT if is_repeat else 1)), hit


def _from_source(graphs: Graphs, hit: Hit, verdict: Verdict) -> Finding:
    site, symbol = hit.site, hit.fact.entry.symbol
    nodes = [*history(hit.fact), (symbol, hit.node)]
    detours = {procedure for procedure, _ in nodes} - direct_way(hit.fact)
    score = round(verdict.score * trust_after(len(detours)) * (SETTING if _is_setting(graphs, hit, nodes) else 1), 3)
    if hit.fact.source.kind == THE_CALL_ITSELF:
        message = f"`{site.subject}` is unsafe: {site.what or 'see its documentation'}"
        return Finding(site.cwe, score, message, (graphs.step(symbol, hit.node, site.what),), site.subject)
    origin = graphs[nodes[0][0]].spots[nodes[0][1]][3]
    name = _last_name(graphs, nodes)
    message = f"`{name}` comes from {origin} and is" if name else f"{origin[:1].upper()}{origin[1:]} is"
    message += f" used as {_use(site)}" + (f", and {verdict.lack}" if verdict.lack else "")
    return Finding(verdict.cwe, score, message, _trace(graphs, nodes, f"{origin} enters here", site), site.subject)


def _is_setting(graphs: Graphs, hit: Hit, nodes: Sequence[tuple[str, int]]) -> bool:
    """Local input that one function fetches for many others is the program's configuration, and so is an amount on
    the command line: whoever gives a bad one only stops their own program.
    """
    if hit.site.cwe in _STOPS and hit.fact.source.what == "a command-line argument":
        return True
    reader = nodes[0][0]
    is_handed_up = meeting_place(hit.fact) != reader and len(graphs.callers.get(reader, ())) > _FEW_READERS
    return hit.fact.source.kind in ("local", "stored") and is_handed_up


def _from_constant(graphs: Graphs, hit: ConstantHit) -> Finding:
    """A secret is not repeated in the report."""
    shown = (
        "A constant"
        if hit.site.cwe in _SECRETS or not hit.site.matches or len(hit.text) < _SHORTEST_SHOWN
        else f"The constant {hit.text[:40]!r}"
    )
    name = _last_name(graphs, hit.history)
    message = f"{shown}{f' in `{name}`' if name else ''} is used as {_use(hit.site)}"
    trace = _trace(graphs, hit.history, "the constant is written here", hit.site)
    return Finding(hit.site.cwe, round(SURE * hit.site.confidence, 3), message, trace, hit.site.subject)


def _use(site: SinkSite) -> str:
    is_named = site.subject.isidentifier() and f"`{site.subject}`" not in site.what and site.cwe not in (190, 369)
    return (site.what or "an argument") + (f" in `{site.subject}`" if is_named and site.subject != "new" else "")


def _last_name(graphs: Graphs, nodes: Sequence[tuple[str, int]]) -> str:
    names = (graphs[symbol].names.get(node, "") for symbol, node in reversed(nodes) if symbol == nodes[-1][0])
    return next((name for name in names if name not in ("", "this", "self")), "")


def _trace(graphs: Graphs, nodes: Sequence[tuple[str, int]], first_note: str, site: SinkSite) -> tuple[Step, ...]:
    """One step for each line on the way."""
    first, last = graphs.step(*nodes[0], first_note), graphs.step(*nodes[-1], f"used as {_use(site)}")
    noted = [step for node in nodes[1:-1] if (step := graphs.step(*node)).note]
    lines = [list(steps)[-1] for _, steps in groupby(noted, key=lambda step: step[:2])]
    lines = lines[1:] if lines and lines[0][:2] == first[:2] and "`" not in lines[0].note else lines
    lines = lines[:-1] if lines and lines[-1][:2] == last[:2] else lines
    if len(lines) > _LONGEST_TRACE:
        lines = lines[: _LONGEST_TRACE // 2] + lines[-_LONGEST_TRACE // 2 :]
    return first, *lines, last


VALUE_FLOW = Checker("value flow", ("c", "java", "swift"), summarise, _findings, (Summary, SourceSite))
