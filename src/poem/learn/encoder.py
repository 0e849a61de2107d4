"""`Encoder`: a model's graph network as a torch module, for a head and a training loop of one's own."""

from collections.abc import Iterable

from torch import Tensor, nn

from poem.graph.program import ProgramGraph
from poem.learn.model import Model, network_of
from poem.learn.model_file import as_model
from poem.nn.classifier import Classifier
from poem.nn.headless import Headless
from poem.support.errors import PoemError
from poem.support.files import StrPath


class Encoder(nn.Module):
    """Maps graphs to (graphs, `size`) embeddings, the same that `embed` gives, and with gradients.

    Args:
        model: the included `code`, or a model from `train`. Its weights are copied.

    Attributes:
        size: of an embedding.
        ir, relations: how to build graphs like those that it learned from.
    """

    def __init__(self, model: Model | StrPath = "code") -> None:
        super().__init__()
        model = as_model(model)
        self.network = Headless.of(network_of(model, Classifier))
        self.size, self.ir, self.relations = self.network.shape.embedding_size, model.ir, self.network.relations

    def forward(self, graphs: Iterable[ProgramGraph]) -> Tensor:
        graphs = list(graphs) if isinstance(graphs, Iterable) else [graphs]
        if not all(isinstance(graph, ProgramGraph) for graph in graphs):
            raise PoemError("an encoder takes a list of graphs, such as those of build_graphs")
        if other := next((graph.relations for graph in graphs if graph.relations != self.relations), None):
            raise PoemError(f"a graph has the {other} relations, but the encoder reads the {self.relations}")
        if not graphs:
            return self.network.vectors.new_empty(0, self.size)
        return self.network.embed(self.network.plan(graphs))
