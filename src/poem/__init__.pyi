# The public interface, and where each name is defined. Type checkers and `__init__.py` both read this.
# isort: skip_file

from poem.experiment.reproduce import reproduce as reproduce
from poem.building.api import build_graph as build_graph, build_graphs as build_graphs
from poem.graph.exports import (
    to_dot as to_dot,
    to_graphml as to_graphml,
    to_json as to_json,
    to_networkx as to_networkx,
    to_pyg as to_pyg,
    to_pyg_hetero as to_pyg_hetero,
)
from poem.graph.program import RELATIONS as RELATIONS, ProgramGraph as ProgramGraph
from poem.graph.store import load_graphs as load_graphs, save_graphs as save_graphs
from poem.learn.encoder import Encoder as Encoder
from poem.learn.model import Model as Model
from poem.learn.model_file import load_model as load_model, save_model as save_model
from poem.report.viewer.page import to_html as to_html
from poem.support.cluster import on_ray as on_ray
from poem.support.errors import CompileError as CompileError, PoemError as PoemError, PoemWarning as PoemWarning
from poem.tasks.classify.estimators import Classifier as Classifier, Regressor as Regressor
from poem.tasks.classify.evaluation import evaluate as evaluate
from poem.tasks.classify.prediction import embed as embed, explain as explain, predict as predict
from poem.tasks.classify.searching import search as search
from poem.tasks.classify.similar import similar as similar
from poem.tasks.classify.training import info as info, train as train
from poem.tasks.opencl.api import coarsen as coarsen
from poem.tasks.scan.api import scan as scan
from poem.tasks.scan.detector.api import train_scanner as train_scanner
from poem.tasks.vectorize.api import vectorize as vectorize
from poem.tasks.vectorize.model.api import train_vectorizer as train_vectorizer
from poem.version import __version__ as __version__
