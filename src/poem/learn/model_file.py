"""The model file: safetensors with JSON metadata, so opening one runs no code. See docs/formats.md."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path

import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from poem.catalogue import entries, included_models
from poem.learn.amounts import Scale
from poem.learn.blend import Blend
from poem.learn.forest import Forest
from poem.learn.migrations import Json, migrated
from poem.learn.model import Model
from poem.learn.model_checks import check_model, check_tensors, checked_header
from poem.learn.sparse_path import SparsePath
from poem.nn.backbone import Backbone
from poem.nn.classifier import Classifier
from poem.nn.header import Header
from poem.nn.headless import Headless
from poem.nn.vocabulary import Vocabulary
from poem.support.errors import PoemError
from poem.support.files import StrPath, write_atomically

FORMAT_VERSION = 5
_FOREST, _SPARSE = "forest.", "sparse."
_KEY = "poem"
_DAMAGE = (LookupError, TypeError, ValueError, OverflowError, RuntimeError)


def write_tensors(path: StrPath, tensors: Mapping[str, Tensor], header: Json) -> None:
    on_cpu = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    metadata = {_KEY: json.dumps({**header, "sha256": _checksum(on_cpu, header)})}
    write_atomically(path, safetensors.torch.save(on_cpu, metadata))


def read_tensors(path: StrPath, version: int) -> tuple[dict[str, Tensor], Json]:
    Path(path).open("rb").close()  # safetensors would not say why it cannot
    try:
        with safe_open(path, "pt") as file:
            header = json.loads(file.metadata()[_KEY])
            if header["format"] > version:
                raise PoemError(f"{path}: model format {header['format']} is newer than this poem reads; upgrade poem")
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118 (no dict)
        if header.pop("sha256") != _checksum(tensors, header):
            raise ValueError("checksum")
    except (SafetensorError, OSError, *_DAMAGE) as error:
        raise _damaged(path) from error
    return tensors, header


def _damaged(path: StrPath) -> PoemError:
    return PoemError(f"{path}: not a poem model, or a truncated or damaged one")


def _checksum(tensors: Mapping[str, Tensor], header: Json) -> str:
    digest = hashlib.sha256(json.dumps(header).encode())
    for name in sorted(tensors):
        digest.update(tensors[name].numpy().tobytes())
    return digest.hexdigest()


def describe_model(model: Model) -> Header:
    described: Header = {
        "format": FORMAT_VERSION,
        "kind": model.network.KIND,
        "classes": list(model.classes),
        "aux": list(model.aux_names),
        "languages": list(model.languages),
        "ir": model.ir,
        "relations": model.network.relations,
        "routes": list(model.routes),
        "front_end": model.front_end,
        "architecture": asdict(model.network.shape),
        "training": model.training.copy(),
        **model.network.own_header(),
    }
    if model.line:
        described["line"] = model.line
    if model.scale:
        described["scale"] = asdict(model.scale)
    if model.forest:
        described["trees"] = model.forest.count
    if model.blend:
        described["blend"] = asdict(model.blend) | {"shares": list(model.blend.shares)}
    return described


def save_model(model: Model, path: StrPath) -> None:
    """Write a model to one file. An interruption leaves any earlier file as it was."""
    vocabulary = model.network.vocabulary
    header = describe_model(model) | {"words": list(vocabulary.words), "pieces": list(vocabulary.pieces)}
    tensors = dict(model.network.state_dict())
    if model.forest:
        header["counted_words"] = list(model.forest.words)
        tensors |= {_FOREST + name: torch.from_numpy(getattr(model.forest, name)) for name in Forest.ARRAYS}
    if model.sparse:
        tensors |= {_SPARSE + name: torch.from_numpy(getattr(model.sparse, name)) for name in SparsePath.ARRAYS}
    write_tensors(path, tensors, header)


def load_model(path: StrPath) -> Model:
    """Read a model that `train` or `save_model` wrote, in this release or an earlier one.

    The names `scan-c`, `scan-java` and `scan-swift` give the included scanners, and `vectorize` the model of loops.
    """
    stored = read_tensors(included_models().get(str(path), path), FORMAT_VERSION)
    try:
        tensors, unchecked = migrated(*stored)
        header = checked_header(unchecked)
        vocabulary = Vocabulary(header["words"], header["pieces"])
        with torch.device("meta"):  # sizes in a damaged header must allocate nothing
            network = _network_class(header["kind"], path).from_header(header, vocabulary)
        forest = _take_forest(tensors, header) if "trees" in header else None
        sparse, blend = _take_sparse_path(tensors, header) if "blend" in header else (None, None)
        check_tensors(tensors, network)
        network.load_state_dict(tensors, assign=True)
        model = Model(
            network.eval(),
            classes=tuple(header["classes"]),
            aux_names=tuple(header["aux"]),
            languages=tuple(header["languages"]),
            ir=header["ir"],
            routes=tuple(header["routes"]),
            front_end=header["front_end"],
            training=header["training"],
            scale=Scale(**header["scale"]) if "scale" in header else None,
            forest=forest,
            sparse=sparse,
            blend=blend,
            line=header.get("line"),
        )
        check_model(model)
    except _DAMAGE as error:
        raise _damaged(path) from error
    return model


def as_model(model: Model | StrPath) -> Model:
    return model if isinstance(model, Model) else load_model(model)


def _take_forest(tensors: dict[str, Tensor], header: Header) -> Forest:
    arrays = {name: tensors.pop(_FOREST + name).numpy() for name in Forest.ARRAYS}
    forest = Forest(header["counted_words"], header["trees"], **arrays)
    forest.check(len(header["aux"]), len(header["classes"]))
    return forest


def _take_sparse_path(tensors: dict[str, Tensor], header: Header) -> tuple[SparsePath, Blend]:
    path = SparsePath(**{name: tensors.pop(_SPARSE + name).numpy() for name in SparsePath.ARRAYS})
    path.check(len(header["classes"]))
    blend = Blend(**header["blend"])
    return path, replace(blend, shares=tuple(blend.shares))


def _network_class(kind: str, path: StrPath) -> type[Backbone]:
    known = {Classifier.KIND: lambda: Classifier, Headless.KIND: lambda: Headless, **entries("networks")}
    if kind not in known:
        raise PoemError(f"{path}: this poem knows no model of the kind {kind!r}; upgrade poem")
    network: type[Backbone] = known[kind]()
    return network
