"""Choosing the device, the number type and the size of a batch."""

import gc
import os
from typing import Any

import psutil
import torch

from tsreason.errors import InputError

# Tokens in one forward pass. A CPU is fastest when the activations stay in its cache; a GPU needs more to be busy.
PASS_TOKENS = {"cpu": 1024, "mps": 2048, "cuda": 8192}
MOST_LOGITS = 512  # tokens in one pass that get logits, each over the whole vocabulary
CPU_CACHE_BYTES = 2**31  # more keys and values than this, or than the weights, make a CPU little faster
TYPICAL_CACHED_NUMBERS = 2**16  # those of an 8B Llama, for a config that states no sizes
# Only CUDA's own allocator has an exception for running out of memory. The rest say so in these words.
OUT_OF_MEMORY_WORDS = (
    "out of memory",
    "can't allocate memory",  # the CPU, on Linux and macOS
    "not enough memory",  # the CPU, on Windows
    "bad_alloc",
    "alloc_failed",  # cuBLAS and its kin, as in CUBLAS_STATUS_ALLOC_FAILED
    "allocation_failed",  # cuDNN
    "invalid buffer size",  # MPS, of one tensor that is larger than any that it can hold
    "insufficient memory",  # Metal
)


def choose_device(wanted: str | None) -> str:
    """A torch device, or "auto" for every GPU. Under `accelerate launch`, each process takes a GPU of its own."""
    gpus = torch.cuda.device_count()
    launched = int(os.environ.get("WORLD_SIZE", "1")) > 1
    if wanted in (None, "auto", "cuda") and gpus and os.environ.get("ACCELERATE_USE_CPU", "").lower() != "true":
        if launched:
            return f"cuda:{int(os.environ.get('LOCAL_RANK', '0')) % gpus}"
        return "auto" if gpus > 1 and wanted != "cuda" else "cuda:0"
    if wanted is None or wanted == "auto":
        return "mps" if torch.backends.mps.is_available() and not launched else "cpu"
    present = ["cpu", *(["mps"] if torch.backends.mps.is_available() else []), *(f"cuda:{n}" for n in range(gpus))]
    if wanted not in present:
        raise InputError(f"This machine has no device {wanted!r}. Choose from: auto, {', '.join(present)}.")
    return wanted


def kind_of(device: str) -> str:
    return "cuda" if device == "auto" else device.partition(":")[0]


def choose_dtype(device: str) -> str:
    """float16 is never a default: models that were trained in bfloat16 can overflow it."""
    if kind_of(device) == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return "bfloat16"
    return "bfloat16" if device == "mps" and torch.backends.mps.is_macos_or_newer(14, 0) else "float32"


def affordable_tokens(model: Any) -> int:
    """How many tokens' keys and values fit in about a third of the memory that the weights left free."""
    devices = {weight.device for weight in model.parameters()}
    if gpus := [device for device in devices if device.type == "cuda"]:
        room = len(gpus) * min(torch.cuda.mem_get_info(gpu)[0] for gpu in gpus) // 3
    elif model.device.type == "mps":
        room = (torch.mps.recommended_max_memory() - torch.mps.driver_allocated_memory()) // 3
    else:
        room = min(psutil.virtual_memory().available // 3, max(CPU_CACHE_BYTES, model.get_memory_footprint()))
    return max(room // (cached_numbers(model.config) * model.dtype.itemsize), 1024)


def cached_numbers(config: Any) -> int:
    """About how many numbers one token's keys and values come to, over all layers."""
    total = 0
    for layer in layer_configs(config):
        heads = getattr(layer, "num_attention_heads", None) or 1
        head_size = getattr(layer, "head_dim", None) or getattr(layer, "hidden_size", 0) // heads
        total += 2 * (getattr(layer, "num_key_value_heads", None) or heads) * head_size
    return total or TYPICAL_CACHED_NUMBERS


def layer_configs(config: Any) -> list[Any]:
    """The settings of each layer of the text decoder. A setting that differs between layers can be read only there."""
    text = config.get_text_config(decoder=True)
    return list(text.per_layer_config) if getattr(text, "num_hidden_layers", None) else [text]


def is_out_of_memory(error: Exception) -> bool:
    message = str(error).lower()
    return isinstance(error, torch.OutOfMemoryError | MemoryError) or any(w in message for w in OUT_OF_MEMORY_WORDS)


def release_memory() -> None:
    gc.collect()
    if torch.cuda.is_available():
        torch.cuda.empty_cache()
    elif torch.backends.mps.is_available():
        torch.mps.empty_cache()
