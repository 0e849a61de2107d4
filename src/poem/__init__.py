"""Program graphs from C, OpenCL, Java and Swift, and a graph network that learns from them.

The names here are the public interface. Each is imported on first use, so that graphs never wait for torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from poem.support.errors import CompileError, PoemError, PoemWarning
from poem.version import __version__

if TYPE_CHECKING:
    from poem.building.api import build_graph, build_graphs
    from poem.experiment.reproduce import reproduce
    from poem.graph.exports import to_dot, to_graphml, to_json, to_networkx, to_pyg, to_pyg_hetero
    from poem.graph.program import RELATIONS, ProgramGraph
    from poem.graph.store import load_graphs, save_graphs
    from poem.learn.model import Model
    from poem.learn.model_file import load_model, save_model
    from poem.report.viewer import to_html
    from poem.support.cluster import on_ray
    from poem.tasks.classify.evaluation import evaluate
    from poem.tasks.classify.prediction import embed, explain, predict
    from poem.tasks.classify.searching import search
    from poem.tasks.classify.training import info, train
    from poem.tasks.opencl.api import coarsen
    from poem.tasks.scan.api import scan
    from poem.tasks.scan.detector.api import train_scanner
    from poem.tasks.vectorize.api import vectorize
    from poem.tasks.vectorize.model.api import train_vectorizer

__all__ = [
    "RELATIONS",
    "CompileError",
    "Model",
    "PoemError",
    "PoemWarning",
    "ProgramGraph",
    "__version__",
    "build_graph",
    "build_graphs",
    "coarsen",
    "embed",
    "evaluate",
    "explain",
    "info",
    "load_graphs",
    "load_model",
    "on_ray",
    "predict",
    "reproduce",
    "save_graphs",
    "save_model",
    "scan",
    "search",
    "to_dot",
    "to_graphml",
    "to_html",
    "to_json",
    "to_networkx",
    "to_pyg",
    "to_pyg_hetero",
    "train",
    "train_scanner",
    "train_vectorizer",
    "vectorize",
]

_HOMES = {
    "tasks.opencl.api": ("coarsen",),
    "tasks.classify.evaluation": ("evaluate",),
    "building.api": ("build_graph", "build_graphs"),
    "tasks.classify.training": ("info", "train"),
    "tasks.classify.prediction": ("embed", "explain", "predict"),
    "tasks.scan.detector.api": ("train_scanner",),
    "tasks.scan.api": ("scan",),
    "tasks.classify.searching": ("search",),
    "experiment.reproduce": ("reproduce",),
    "tasks.vectorize.model.api": ("train_vectorizer",),
    "tasks.vectorize.api": ("vectorize",),
    "support.cluster": ("on_ray",),
    "graph.exports": ("to_dot", "to_graphml", "to_json", "to_networkx", "to_pyg", "to_pyg_hetero"),
    "graph.program": ("RELATIONS", "ProgramGraph"),
    "graph.store": ("load_graphs", "save_graphs"),
    "learn.model": ("Model",),
    "learn.model_file": ("load_model", "save_model"),
    "report.viewer": ("to_html",),
}


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return globals().setdefault(name, getattr(import_module(f"poem.{module}"), name))
    raise AttributeError(f"module 'poem' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
