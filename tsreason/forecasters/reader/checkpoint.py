"""Opening a reader's checkpoint. One from before the reader was told of its series is migrated as it is read."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tsreason.errors import InputError
from tsreason.forecasters.reader.events import CHANGES, SHAPES
from tsreason.training import checkpoints

if TYPE_CHECKING:
    from torch import Tensor

    from tsreason.forecasters.reader.network import Network

KIND = "patch-text"

# The early layers, and those of transformers' BERT that each stood for.
_EARLY_ADAPTERS = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
}
_EARLY_NORMS = {"attended": "attention.output.LayerNorm", "fed": "output.LayerNorm"}
_EARLY_CHANGES = 12
_NEVER = -1e4


def _is_early(config: dict[str, Any]) -> bool:
    return "views" not in config


def read_design(folder: Path) -> dict[str, Any]:
    """The arguments of its `network`, and of its `reader`."""
    config = checkpoints.read_config(folder, KIND)
    try:
        network = config["network"]
        if _is_early(config):  # its adapter of attention had twice the rank of the others
            network = {"encoder": config["encoder"], "rank": 2 * network["rank"], "hidden": network["hidden"]}
        sizes = {"encoder": str(network["encoder"]), "rank": int(network["rank"]), "hidden": int(network["hidden"])}
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{folder / checkpoints.CONFIG} does not describe a patch-text network.") from error
    if _is_early(config):
        return {"network": sizes, "reader": {"views": ["text alone"], "sure": 0.8, "of_whole": False}}
    return {"network": sizes, "reader": {"views": config["views"], "sure": config.get("sure", 0.5)}}


def _migrated(early: dict[str, Tensor]) -> dict[str, Tensor]:
    """The same function under today's names. It never picks a change or a shape that it did not know."""
    import torch
    from torch.nn import functional

    rank, weights = len(early["layers.0.attend.down.weight"]), {}
    for name, weight in early.items():
        if not (found := re.fullmatch(r"layers\.(\d+)\.(\w+)\.(\w+).*", name)):
            weights[name.replace("embedded.", "encoder.embeddings.LayerNorm.")] = weight
            continue
        layer, part, last = f"encoder.encoder.layer.{found[1]}", found[2], found[3]
        if part in _EARLY_NORMS:
            weights[f"{layer}.{_EARLY_NORMS[part]}.{last}"] = weight
            continue
        for at, linear in enumerate(targets := _EARLY_ADAPTERS[part]):
            if last == "down":
                weights[f"{layer}.{linear}.lora_A.default.weight"] = functional.pad(
                    weight, (0, 0, 0, rank - len(weight))
                )
            else:
                up = weight.chunk(len(targets))[at]
                weights[f"{layer}.{linear}.lora_B.default.weight"] = functional.pad(up, (0, rank - up.shape[1]))
    for name, unknown in (("event.2.weight", 0.0), ("event.2.bias", _NEVER)):
        changes, rest = weights[name][:_EARLY_CHANGES], weights[name][_EARLY_CHANGES:]
        step, never = torch.zeros_like(changes[:1]), torch.full_like(changes[:1], unknown)
        new_changes, new_shapes = [never] * (len(CHANGES) - _EARLY_CHANGES), [never] * (len(SHAPES) - 1)
        weights[name] = torch.cat([changes, *new_changes, rest, step, *new_shapes])
    return weights


def load_network(folder: Path) -> Network:
    from tsreason.forecasters.reader.network import Network

    network = Network(**read_design(folder)["network"])
    checkpoints.load_weights(folder, network, _migrated if _is_early(checkpoints.read_config(folder, KIND)) else dict)
    return network.eval()
