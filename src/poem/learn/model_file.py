"""The model file: safetensors with JSON metadata, so opening one runs no code. See docs/formats.md."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from poem.data.amounts import Scale
from poem.errors import PoemError
from poem.files import StrPath, write_atomically
from poem.learn.batches import AnyNetwork
from poem.learn.forest import Forest
from poem.learn.model import Model
from poem.learn.model_checks import check_header, check_model, check_tensors
from poem.nn.detector import Detector, DetectorShape
from poem.nn.loop_network import LoopNetwork, LoopShape
from poem.nn.network import Architecture, Network
from poem.nn.vocabulary import Vocabulary

FORMAT_VERSION = 3
_FOREST = "forest."
_KEY = "poem"
_OF_ONE_CHANNEL = re.compile(r"(.+\.messages)\.(\d+)(?:\.(\d+))?\.(weight|bias)")
_DAMAGE = (LookupError, TypeError, ValueError, OverflowError, RuntimeError)
_INCLUDED = Path(__file__).parents[1] / "models"


def write_tensors(path: StrPath, tensors: Mapping[str, Tensor], header: Mapping[str, Any]) -> None:
    on_cpu = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    metadata = {_KEY: json.dumps({**header, "sha256": _checksum(on_cpu, header)})}
    write_atomically(path, safetensors.torch.save(on_cpu, metadata))


def read_tensors(path: StrPath, version: int) -> tuple[dict[str, Tensor], dict[str, Any]]:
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


def _checksum(tensors: Mapping[str, Tensor], header: Mapping[str, Any]) -> str:
    digest = hashlib.sha256(json.dumps(header).encode())
    for name in sorted(tensors):
        digest.update(tensors[name].numpy().tobytes())
    return digest.hexdigest()


def describe_model(model: Model) -> dict[str, Any]:
    described = {
        "format": FORMAT_VERSION,
        "classes": list(model.classes),
        "aux": list(model.aux_names),
        "languages": list(model.languages),
        "ir": model.ir,
        "routes": list(model.routes),
        "front_end": model.front_end,
        "architecture": asdict(model.network.shape),
        "training": dict(model.training),
    }
    if isinstance(model.network, Detector):
        described["weaknesses"] = list(model.network.weaknesses)
    if model.scale:
        described["scale"] = asdict(model.scale)
    if model.forest:
        described["trees"] = model.forest.count
    return described


def save_model(model: Model, path: StrPath) -> None:
    """Write a model to one file. An interruption leaves any earlier file as it was."""
    vocabulary = model.network.vocabulary
    header = describe_model(model) | {"words": vocabulary.words, "pieces": vocabulary.pieces}
    tensors = dict(model.network.state_dict())
    if model.forest:
        header["counted_words"] = list(model.forest.words)
        tensors |= {_FOREST + name: torch.from_numpy(getattr(model.forest, name)) for name in Forest.ARRAYS}
    write_tensors(path, tensors, header)


def load_model(path: StrPath) -> Model:
    """Read a model that `train` or `save_model` wrote, in this release or an earlier one.

    The names `scan-c`, `scan-java` and `scan-swift` give the included scanners, and `vectorize` the model of loops.
    """
    included = {file.stem: file for file in _INCLUDED.glob("*.poem")}
    tensors, header = read_tensors(included.get(str(path), path), FORMAT_VERSION)
    try:
        check_header(header)
        with torch.device("meta"):  # sizes in a damaged header must allocate nothing
            network = _empty_network(header)
        forest = _take_forest(tensors, header) if "trees" in header else None
        state = _with_stacked_channels(tensors) if header["format"] < 3 else tensors
        check_tensors(state, network)
        network.load_state_dict(state, assign=True)
        model = Model(
            network.eval(),
            aux_names=tuple(header["aux"]),
            ir=header["ir"],
            front_end=header["front_end"],
            training=header["training"],
            scale=Scale(**header["scale"]) if "scale" in header else None,
            forest=forest,
            **{key: tuple(header[key]) for key in ("classes", "languages", "routes")},
        )
        check_model(model)
    except _DAMAGE as error:
        raise _damaged(path) from error
    return model


def _with_stacked_channels(tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Before version 3, each layer of each channel's MLP had tensors of its own."""
    matches = [match for name in tensors if (match := _OF_ONE_CHANNEL.fullmatch(name))]
    stacks: dict[str, dict[str, list[Tensor]]] = {}
    for match in sorted(matches, key=lambda match: (int(match[2]), int(match[3] or 0))):
        stacks.setdefault(f"{match[1]}.{match[4]}", {}).setdefault(match[2], []).append(tensors[match[0]])
    stacked = {name: torch.stack(list(map(torch.stack, channels.values()))) for name, channels in stacks.items()}
    return {name: one for name, one in tensors.items() if not _OF_ONE_CHANNEL.fullmatch(name)} | stacked


def _take_forest(tensors: dict[str, Tensor], header: Mapping[str, Any]) -> Forest:
    arrays = {name: tensors.pop(_FOREST + name).numpy() for name in Forest.ARRAYS}
    forest = Forest(header["counted_words"], header["trees"], **arrays)
    forest.check(len(header["aux"]), len(header["classes"]))
    return forest


def _empty_network(header: Mapping[str, Any]) -> AnyNetwork:
    sizes, vocabulary = header["architecture"], Vocabulary(header["words"], header["pieces"])
    if "measured_on" in header["training"]:
        return LoopNetwork(LoopShape(**sizes), vocabulary)
    if "weaknesses" in header:
        return Detector(DetectorShape(**sizes), vocabulary, header["weaknesses"])
    return Network(Architecture(**sizes), vocabulary, len(header["aux"]), len(header["classes"]))
