"""Keeping the logits of answer labels in float32, whatever the model's own number type."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch
from accelerate.utils import align_module_device


@contextmanager
def float32_logits(network: Any, tokens: Collection[int]) -> Iterator[None]:
    """Take the last projection for these tokens in float32.

    bfloat16 rounds a logit between 16 and 32 to an eighth, so two letters would often tie.
    """
    head, places = network.get_output_embeddings(), sorted(tokens)
    with ExitStack() as hooks:
        for layer in head.modules() if head is not None and places else ():  # an adapter wraps the layer in others
            if type(layer) is torch.nn.Linear and layer.weight.dtype in (torch.bfloat16, torch.float16):
                with align_module_device(layer):  # a model that outgrows its GPUs keeps some weights elsewhere
                    weight = layer.weight.detach()[places].float()
                    bias = None if layer.bias is None else layer.bias.detach()[places].float()
                hooks.enter_context(layer.register_forward_hook(partial(_recomputed, places, weight, bias)))
        yield


def _recomputed(
    places: list[int],
    weight: torch.Tensor,
    bias: torch.Tensor | None,
    layer: torch.nn.Module,
    inputs: tuple[torch.Tensor, ...],
    rounded: torch.Tensor,
) -> torch.Tensor:
    logits = rounded.float()
    states = inputs[0].to(weight.device, torch.float32)
    logits[..., places] = torch.nn.functional.linear(states, weight, bias).to(logits.device)
    return logits
