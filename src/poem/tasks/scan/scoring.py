"""What a scanner makes of whole files, before any threshold or baseline."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from poem.frontend.garbled import is_garbled, is_garbled_file
from poem.frontend.pool import run_jobs
from poem.frontend.syntax.source import Source
from poem.frontend.syntax.unread import unread_code
from poem.graph.program import ProgramGraph
from poem.learn.model import Model
from poem.support.errors import OnError, PoemError, with_path
from poem.tasks.scan.baseline import fingerprints
from poem.tasks.scan.detector.network import NODES_AT_ONCE, Detector, verdicts
from poem.tasks.scan.file_scores import FileScores, FunctionScore
from poem.tasks.scan.suppressions import suppressions
from poem.tasks.scan.targets import Target


class _Function(NamedTuple):
    graph: ProgramGraph
    fingerprint: str
    suppressed: bool


class _ScannedFile(NamedTuple):
    target: Target
    content: bytes
    functions: list[_Function]
    garbled: list[str]


def score_targets(
    targets: Sequence[Target], model: Model, workers: int | None, on_error: OnError
) -> Iterator[tuple[Target, bytes, FileScores]]:
    """Each with the content that was read. Only a batch of graphs is held at a time."""
    batch: list[_ScannedFile] = []
    nodes = 0
    for file in _files(targets, workers, on_error):
        batch.append(file)
        nodes += sum(len(function.graph) for function in file.functions)
        if nodes >= NODES_AT_ONCE:
            yield from _scores(batch, model)
            batch, nodes = [], 0
    yield from _scores(batch, model)


def _files(targets: Sequence[Target], workers: int | None, on_error: OnError) -> Iterator[_ScannedFile]:
    jobs = [target.job for target in targets]
    for target, outcome in zip(targets, run_jobs(jobs, workers), strict=True):
        try:
            source = Source(content := target.job.read())
            if isinstance(outcome, PoemError) and source.text.strip():
                raise outcome
            if not outcome and is_garbled_file(source, target.language, is_header=target.path.suffix.lower() == ".h"):
                raise PoemError(f"cannot be parsed as {target.language}")
        except (PoemError, OSError) as error:
            on_error(with_path(target.path, error))
            continue
        yield _ScannedFile(target, content, *_functions(target, source, outcome if isinstance(outcome, list) else []))


def _functions(target: Target, source: Source, graphs: Sequence[ProgramGraph]) -> tuple[list[_Function], list[str]]:
    ignored, earlier = suppressions(source), b" ".join(target.earlier.split())
    unread = unread_code(source, target.language, graphs)
    misread = {code.graph: code for code in unread}
    functions, garbled = [], [str(code) for code in unread if code.graph is None and code.line not in ignored]
    for index, (graph, fingerprint) in enumerate(zip(graphs, fingerprints(target.name, graphs), strict=True)):
        start, end = graph.spans[0].tolist()
        first, last = source.lines_at([start, end - 1])
        if earlier and b" ".join(source.text[start:end].split()) in earlier:
            continue
        suppressed = bisect_left(ignored, first) < bisect_right(ignored, last)
        if index in misread and not suppressed:
            garbled.append(str(misread[index]))
        elif is_garbled(graph) and not suppressed:
            garbled.append(f"{first}: {graph.function} cannot be parsed as {target.language}")
        else:
            functions.append(_Function(graph, fingerprint, suppressed))
    return functions, garbled


def _scores(files: Sequence[_ScannedFile], model: Model) -> Iterator[tuple[Target, bytes, FileScores]]:
    assert isinstance(model.network, Detector)
    found = iter(verdicts(model.network, [function.graph for file in files for function in file.functions]))
    for file in files:
        text = Source(file.content).text.split(b"\n")
        scored = [
            FunctionScore(
                str(function.graph.function),
                int(function.graph.lines[0]),
                round(verdict.score, 4),
                verdict.cwe,
                verdict.evidence,
                [text[line - 1].decode(errors="replace").strip() for line in verdict.evidence],
                function.fingerprint,
                function.suppressed,
            )
            for function, verdict in zip(file.functions, found, strict=False)
        ]
        yield file.target, file.content, FileScores(scored, file.garbled, model.training["threshold"])
