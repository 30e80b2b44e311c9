"""Putting a LoRA adapter on its base model, through peft."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from tsreason.errors import InputError
from tsreason.llm.local.source import Source

WEIGHT_FILES = ("adapter_model.safetensors", "adapter_model.bin")
PEFT_PREFIX = "base_model.model."  # before the name of every weight in an adapter's file
SPARE_COPIES = (".modules_to_save.weight", ".original_module.weight")  # peft saves a trained table more than once


def _shapes(source: Source) -> dict[str, tuple[int, ...]]:
    """The shape of each weight that the adapter holds."""
    if not (file := next(filter(None, map(source.file, WEIGHT_FILES)), None)):
        raise InputError(f"Cannot load hf:{source.name}: it has no {WEIGHT_FILES[0]}.")
    return _read_shapes(file.parent, source.version)


@lru_cache(maxsize=8)
def _read_shapes(folder: Path, version: str) -> dict[str, tuple[int, ...]]:
    """Reads every weight, so it is done once for each `version` of the folder's content."""
    from peft import load_peft_weights

    weights = load_peft_weights(str(folder), device="cpu")
    return {name.removeprefix(PEFT_PREFIX): tuple(weight.shape) for name, weight in weights.items()}


def is_for_text_alone(source: Source) -> bool:
    """Whether it was trained on a vision model that was loaded without its eyes, which renames every layer."""
    return any(name.startswith("model.layers.") for name in _shapes(source))


def attach(source: Source, network: Any) -> Any:
    """The network with the adapter's layers in it. They are not merged: bfloat16 would round small changes away."""
    from peft import LoraConfig, PeftModel

    _make_room_for_added_tokens(source, network)
    revision = source.options.get("revision")
    adapted = PeftModel(network, LoraConfig.from_pretrained(source.name, revision=revision))
    found = adapted.load_adapter(
        source.name,
        "default",
        revision=revision,
        torch_device="cpu",
        key_mapping=getattr(network, "_checkpoint_conversion_mapping", None),  # for layers that transformers renamed
        strict_adapter_check="ignore",  # refused below. peft would warn, and the base model would be scored
    )
    unused = [name for name in found.unexpected_keys if not name.endswith(SPARE_COPIES)]
    if unused:
        raise InputError(f"Cannot load hf:{source.name}: its base has no place for weights such as {unused[0]}.")
    if found.missing_keys:
        raise InputError(f"Cannot load hf:{source.name}: its files lack weights such as {found.missing_keys[0]}.")
    return adapted.get_base_model()


def _make_room_for_added_tokens(source: Source, network: Any) -> None:
    """An adapter that was trained with added tokens holds the whole, longer table of embeddings."""
    table = network.get_input_embeddings()
    name = next(name for name, module in network.named_modules() if module is table)
    shapes = _shapes(source)
    stored = shapes.get(f"{name}.weight") or shapes.get(f"{name}.base_layer.weight")
    if stored and stored[0] != len(table.weight):
        network.resize_token_embeddings(stored[0], mean_resizing=False)
