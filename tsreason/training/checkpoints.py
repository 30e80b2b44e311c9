"""A checkpoint: a folder with config.json and model.safetensors, for every kind of trained model."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Mapping
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tsreason.errors import InputError
from tsreason.io.files import read_manifest_file, replacing

if TYPE_CHECKING:
    from torch import Tensor, nn

FORMAT = 2
CONFIG = "config.json"
WEIGHTS = "model.safetensors"
# What a model was trained on: our scenarios, and marks of a user's series. Version 1 left out either when it was empty.
_SEEN_NOTHING: dict[str, Any] = {"trained_on": [], "training_series": {}}


def bundled(kind: str) -> Path:
    """The folder of the weights that ship with the package."""
    return Path(str(files("tsreason_data") / kind))


def save(folder: Path, kind: str, config: Mapping[str, Any], weights: Mapping[str, Tensor]) -> None:
    """Write both files in full before either takes the place of an older one."""
    from safetensors.torch import save as to_bytes

    text = json.dumps({"format": FORMAT, "kind": kind, **_SEEN_NOTHING, **config}, indent=2) + "\n"
    with replacing(folder / CONFIG) as config_draft, replacing(folder / WEIGHTS) as weights_draft:
        weights_draft.write_bytes(to_bytes({name: value.cpu().contiguous() for name, value in weights.items()}))
        config_draft.write_text(text, encoding="utf-8")


def read_config(folder: Path, kind: str) -> dict[str, Any]:
    """The checked contents of config.json. A checkpoint of another kind is refused."""
    config = read_manifest_file("checkpoint", folder / CONFIG, FORMAT, {"trained_on": list, "training_series": dict})
    if not (folder / WEIGHTS).is_file():
        raise InputError(f"{folder} is not a tsreason checkpoint: it has no {WEIGHTS}.")
    if config.get("kind") != kind:
        raise InputError(f"{folder} holds a {config.get('kind')} model, not a {kind} model.")
    return _SEEN_NOTHING | config


def load_weights(folder: Path, model: nn.Module, migrate: Callable[[Any], Mapping[str, Tensor]] = dict) -> None:
    """Fill `model` from the checkpoint. `migrate` brings an earlier release's weights up to date."""
    from safetensors import SafetensorError
    from safetensors.torch import load_file

    try:
        model.load_state_dict(migrate(load_file(folder / WEIGHTS)))
    except SafetensorError as error:
        raise InputError(f"{folder / WEIGHTS} is damaged: {error}.") from error
    except (RuntimeError, KeyError) as error:
        raise InputError(f"The weights in {folder} do not fit the model that its {CONFIG} describes.") from error


def digest(folder: Path) -> str:
    """A hash of the weights and their configuration."""
    whole = hashlib.sha256()
    for name in (CONFIG, WEIGHTS):
        with (folder / name).open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:16]
