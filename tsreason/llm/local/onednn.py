"""Matrix products through oneDNN. PyTorch sends float32 to MKL, which leaves AVX-512 unused on AMD processors."""

import math
from functools import cache, partial
from typing import Any

import numpy as np
import psutil
import torch
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.pytorch_utils import Conv1D

SPARE_BYTES = 2**31  # the most that second copies of weights may take
TYPICAL_ROWS = 512
IMAGE_ATTENTION = "tsreason_image"
IMAGE_BLOCK = 256
KNOWN_FAMILIES = ("Llama", "Mistral", "Qwen2", "Qwen3")
GATED_LAYERS = [f"{family}MLP" for family in KNOWN_FAMILIES]  # known to be `_gated` and nothing more
ONLY_CALLERS = [*GATED_LAYERS, *(f"{family}Attention" for family in KNOWN_FAMILIES)]  # they never read a weight


@cache
def _dtypes() -> tuple[torch.dtype, ...]:
    if not torch.backends.mkldnn.is_available() or torch.backends.cpu.get_cpu_capability() != "AVX512":
        return ()
    return (torch.float32, torch.bfloat16) if torch.ops.mkldnn._is_mkldnn_bf16_supported() else (torch.float32,)


def suits(tensor: torch.Tensor) -> bool:
    return tensor.device.type == "cpu" and tensor.dtype in _dtypes()


def linear(inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> torch.Tensor:
    if not inputs.numel():
        return inputs.new_empty(*inputs.shape[:-1], weight.shape[0])
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")


class Heads:
    """A matrix for each head, (heads, outputs, inputs), that is laid out once and multiplied many times.

    PyTorch has no batched product through oneDNN in float32. A grouped convolution of width 1 is the same thing. Its
    layout depends on the number of rows, and the wrong one is 30 times as slow. So the first product settles that
    number, and later ones, which may not have more rows, are padded to it.
    """

    def __init__(self, matrices: torch.Tensor) -> None:
        self.settings = [0, 0], [1, 1], [1, 1], len(matrices)  # padding, stride, dilation and groups
        self.weight = matrices.flatten(0, 1).contiguous()[..., None, None]
        self.rows = 0

    def times(self, inputs: torch.Tensor) -> torch.Tensor:
        """From (rows, heads, inputs) to (rows, heads, outputs)."""
        rows, heads, size = inputs.shape
        if not self.rows:
            self.rows, shape = rows, [1, heads * size, rows, 1]
            self.weight = torch.ops.mkldnn._reorder_convolution_weight(self.weight, *self.settings, shape)
        padded = inputs if rows == self.rows else torch.cat([inputs, inputs.new_zeros(self.rows - rows, heads, size)])
        image = padded.contiguous().view(1, self.rows, 1, -1).permute(0, 3, 1, 2)
        output = torch.ops.mkldnn._convolution_pointwise(image, self.weight, None, *self.settings, "none", [], "")
        return output.permute(0, 2, 3, 1).reshape(self.rows, heads, -1)[:rows]


def zeros(like: torch.Tensor, *shape: int) -> torch.Tensor:
    """From NumPy, which takes memory only as it is written, and in huge pages, which are much quicker to take."""
    return torch.from_numpy(np.zeros(math.prod(shape) * like.itemsize, np.uint8)).view(like.dtype).view(shape)


def speed_up(model: Any) -> None:
    """Route the model's plain linear layers through `linear`."""
    # Once glibc has freed a block of this size, it keeps smaller ones for reuse. Until then it hands every layer's
    # activations back to the system, and faulting them in again takes a sixth of the time.
    torch.empty(31 * 2**20, dtype=torch.uint8)
    _route_linear_layers(model)
    for module in model.modules():
        if type(module).__name__ in GATED_LAYERS and type(module.act_fn).__name__ in ("SiLU", "SiLUActivation"):
            gate, up = (getattr(part.forward, "keywords", None) for part in (module.gate_proj, module.up_proj))
            if gate and up:
                module.forward = partial(_gated, gate=gate, up=up, down=module.down_proj)
    vision = getattr(model.config, "vision_config", None)
    if vision is not None and vision._attn_implementation == "sdpa" and model.dtype in _dtypes():
        vision._attn_implementation = IMAGE_ATTENTION


def _route_linear_layers(model: Any) -> None:
    """Weights that are laid out for the kernel halve the time of a small batch.

    They replace the usual ones where no code reads those. Elsewhere they are a second copy, if that is small.
    """
    layers = [one for one in model.modules() if type(one) in (torch.nn.Linear, Conv1D) and suits(one.weight)]
    replaced = set()
    if model.get_memory_footprint() < 2 / 3 * psutil.virtual_memory().total:  # or else they may be paged from disk
        replaced = {part for one in model.modules() if type(one).__name__ in ONLY_CALLERS for part in one.children()}
    copies_fit = sum(layer.weight.nbytes for layer in layers if layer not in replaced) <= SPARE_BYTES
    for layer in layers:
        weight = layer.weight.detach().T if isinstance(layer, Conv1D) else layer.weight.detach()
        if layer in replaced or copies_fit:
            weight = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), TYPICAL_ROWS)
        if layer in replaced:
            layer.weight = torch.nn.Parameter(weight, requires_grad=False)
        layer.forward = partial(linear, weight=weight, bias=layer.bias)


def _gated(inputs: torch.Tensor, gate: dict[str, Any], up: dict[str, Any], down: torch.nn.Module) -> torch.Tensor:
    """`down(silu(gate(x)) * up(x))`, with the activation and the product done while each tile is still in the cache."""
    gates = torch.ops.mkldnn._linear_pointwise(inputs, gate["weight"], gate["bias"], "swish", [], "")
    return down(torch.ops.mkldnn._linear_pointwise.binary(inputs, gates, up["weight"], up["bias"], "mul"))


def attend(
    query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, mask: torch.Tensor | None, scale: float
) -> torch.Tensor:
    """Attention on (heads, tokens, size). `mask` is added to the scores of the last keys, as many as it has columns."""
    heads, tokens, size = query.shape
    outputs = []
    for rows, keys, values in zip((query * scale).reshape(len(key), -1, size), key, value, strict=True):
        scores = linear(rows, keys)
        if mask is not None:
            scores.view(-1, tokens, len(keys))[..., -mask.shape[1] :] += mask
        outputs.append(linear(torch.softmax(scores, -1, out=scores), values.T))
    return torch.stack(outputs).view(heads, tokens, -1)


def _image_attention(
    module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: torch.Tensor | None,
    **options: Any,
) -> tuple[torch.Tensor, None]:
    """For an image encoder, where every patch sees every other. Anything else is left to transformers."""
    causal = getattr(module, "is_causal", True) or options.get("is_causal")
    if causal or attention_mask is not None or options.get("position_bias") is not None or query.shape != key.shape:
        return AttentionInterface()["sdpa"](module, query, key, value, attention_mask, **options)
    scale = options.get("scaling") or query.shape[-1] ** -0.5
    tiles = [
        torch.cat([attend(block, keys, values, None, scale) for block in queries.split(IMAGE_BLOCK, 1)], 1)
        for queries, keys, values in zip(query, key.contiguous(), value.contiguous(), strict=True)
    ]
    return torch.stack([tile.transpose(0, 1) for tile in tiles]), None


AttentionInterface.register(IMAGE_ATTENTION, _image_attention)
AttentionMaskInterface.register(IMAGE_ATTENTION, AttentionMaskInterface()["sdpa"])
