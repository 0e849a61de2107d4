"""A classifier's network up to its embedding, with no head."""

from typing import Self

from poem.nn.classifier import Architecture, Classifier
from poem.nn.header import Header
from poem.nn.vocabulary import Vocabulary


class Headless(Classifier):
    KIND, DESCRIPTION = "encoder", "an encoder, which knows no labels"

    def __init__(self, shape: Architecture, vocabulary: Vocabulary, relations: str = "paper") -> None:
        super().__init__(shape, vocabulary, 0, 1, relations)
        del self.embedding_scaler, self.aux_scaler, self.head

    @classmethod
    def from_header(cls, header: Header, vocabulary: Vocabulary) -> Self:
        return cls(Architecture(**header["architecture"]), vocabulary, header["relations"])

    @classmethod
    def of(cls, network: Classifier) -> Self:
        """With a copy of its weights."""
        made = cls(network.shape, network.vocabulary, network.relations)
        made.load_state_dict(network.state_dict(), strict=False)
        return made
