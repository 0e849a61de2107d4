"""The settings that `--preset` names: a built-in set, or those of a model file."""

from dataclasses import replace
from pathlib import Path

from poem.learn.model import network_of
from poem.learn.model_file import load_model
from poem.learn.settings import PRESETS, Settings, check_run
from poem.nn.classifier import Classifier
from poem.support.errors import PoemError
from poem.support.files import StrPath


def settings_of(preset: StrPath, epochs: int | None, seed: int) -> Settings:
    check_run("epochs", epochs, seed)
    if str(preset) in PRESETS:
        settings = PRESETS[str(preset)]
    elif not Path(preset).is_file():
        raise PoemError(f"unknown preset {str(preset)!r}; choose from {', '.join(PRESETS)}, or name a model file")
    else:
        model = load_model(preset)
        recorded = model.training.get("settings", {})
        if "patience" not in recorded:
            raise PoemError(f"{preset} is not from `train` or `search`, so it has no settings to use")
        settings = Settings(network_of(model, Classifier).shape, **{"sparse": False} | recorded)
    return replace(settings, epochs=epochs or settings.epochs, seed=seed)
