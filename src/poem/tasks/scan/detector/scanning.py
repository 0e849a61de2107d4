"""The findings of a trained scanner, which judges each function alone."""

from collections.abc import Iterable, Iterator, Sequence

from poem.frontend.garbled import is_garbled
from poem.frontend.job import Job
from poem.frontend.pool import run_jobs
from poem.graph.program import ProgramGraph
from poem.learn.model import Model, network_of, warn_of_front_end
from poem.learn.model_file import as_model
from poem.support.errors import OnError, PoemError, with_path
from poem.support.files import StrPath
from poem.tasks.scan.detector.network import NODES_AT_ONCE, Detector, verdicts
from poem.tasks.scan.files.targets import Target
from poem.tasks.scan.findings import Finding, Step
from poem.tasks.scan.triage.flaws import Flaw

_MESSAGE = "A trained model finds this function like flawed ones, which is no proof."


def scanners_by_language(models: Iterable[Model | StrPath]) -> dict[str, Model]:
    by_language: dict[str, Model] = {}
    for model in map(as_model, models):
        network_of(model, Detector)
        by_language |= dict.fromkeys(model.languages, model)
    return by_language


def detected(
    targets: Sequence[Target], model: Model, threshold: float | None, workers: int | None, on_error: OnError
) -> Iterator[Flaw]:
    """One for each function, whatever its score. Only a batch of graphs is held at a time."""
    if targets:
        warn_of_front_end(model)
    network = network_of(model, Detector)
    least = model.training["threshold"] if threshold is None else threshold
    for batch in _batches(_graphs(targets, workers, on_error)):
        for (target, graph), verdict in zip(batch, verdicts(network, [graph for _, graph in batch]), strict=True):
            name, lines = str(graph.function), reversed(verdict.evidence)
            trace = tuple(Step(str(target.path), line, name, "this line drove the score") for line in lines)
            finding = Finding(int(verdict.cwe.removeprefix("CWE-")), round(verdict.score, 4), _MESSAGE, trace, "")
            yield Flaw(target, [finding], least)


def _graphs(targets: Sequence[Target], workers: int | None, on_error: OnError) -> Iterator[tuple[Target, ProgramGraph]]:
    jobs = [Job(target.language, str(target.path), ir="source", per="function") for target in targets]
    for target, outcome in zip(targets, run_jobs(jobs, workers), strict=True):
        if isinstance(outcome, PoemError):
            on_error(with_path(target.path, outcome))
            continue
        for graph in outcome:
            if is_garbled(graph):
                place = f"{target.path}:{graph.lines[0]}"
                on_error(PoemError(f"{place}: {graph.function} cannot be parsed as {target.language}"))
            else:
                yield target, graph


def _batches(graphs: Iterable[tuple[Target, ProgramGraph]]) -> Iterator[list[tuple[Target, ProgramGraph]]]:
    batch, nodes = [], 0
    for target, graph in graphs:
        batch.append((target, graph))
        if (nodes := nodes + len(graph)) >= NODES_AT_ONCE:
            yield batch
            batch, nodes = [], 0
    if batch:
        yield batch
