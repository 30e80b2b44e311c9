"""Choosing the fastest path that is right for a model: by its config, and then by trying the path on it."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch

from tsreason.llm.local.forked import Alone, EncoderDecoder, Forked
from tsreason.llm.local.hardware import is_out_of_memory, layer_configs
from tsreason.llm.local.jobs import Engine, Images, Job, Tokens
from tsreason.llm.local.packed import Packed

log = logging.getLogger(__name__)

# How far logits may be from a plain pass's, as a share of their spread. Rounding stays well below this.
TOLERANCE = {torch.float32: 1e-3, torch.float16: 2e-2, torch.bfloat16: 1e-1}
TRIAL_TOKENS = 2**20


@dataclass(eq=False, kw_only=True)
class _Trial(Job):
    """Feeds fixed tokens and keeps the logits."""

    seen: list[torch.Tensor] = field(default_factory=list)

    def step(self, logits: torch.Tensor) -> int | None:
        self.seen.append(logits.float().cpu())
        return int(self.tokens[-2]) if len(self.seen) < self.steps else None


def choose_engine(model: Any, sample: Tokens, images: Images | None = None) -> Engine:
    """`sample` is a prompt to try the paths on, with at least 12 tokens of text at its end."""
    plain = Alone(model, cached=False)
    # The checked prompt comes second in token order, so that it would see a neighbour that a path failed to hide.
    prompts = sorted([sample, np.concatenate([sample[:-6], sample[-10:-6], sample[-1:]])], key=np.ndarray.tolist)
    expected = _logits(plain, prompts[1:], images, settled=False)
    tolerance = TOLERANCE.get(model.dtype, TOLERANCE[torch.bfloat16])
    for engine in _candidates(model, images):
        try:
            found = [_logits(engine, prompts, images, settled) for settled in (False, True)]
        except Exception as error:  # an architecture that cannot take a path may fail in any way
            if is_out_of_memory(error):
                raise
            log.info("The %s path does not suit this model: %r", engine.name, error)
            continue
        if (error_size := float((torch.stack(found) - expected).std((1, 2)).max() / expected.std())) <= tolerance:
            return engine
        log.info("The %s path does not suit this model: its logits are off by %.2g", engine.name, error_size)
    return plain


def _candidates(model: Any, images: Images | None) -> list[Engine]:
    """The paths that the config allows, fastest first."""
    if model.config.is_encoder_decoder:
        return [EncoderDecoder(model)]
    layers = layer_configs(model.config)
    if any(map(_rotates_by_length, layers)):
        return [Alone(model)]
    if images is None and model.is_backend_compatible() and all(map(_attends_in_full, layers)):
        return [Packed(model), Forked(model), Alone(model)]
    return [Forked(model), Alone(model)]


def _logits(engine: Engine, prompts: Sequence[Tokens], images: Images | None, settled: bool) -> torch.Tensor:
    """After the last prompt, and after one more token, which is written or else read as a label's would be."""
    trials = [_Trial(prompt, 2, images, ahead=(int(prompt[-2]),) if settled else ()) for prompt in prompts]
    list(engine.run(trials, TRIAL_TOKENS))
    return torch.stack(trials[-1].seen).clamp(min=-1e4)  # some models rule tokens out with -inf


def _attends_in_full(config: Any) -> bool:
    """A window is wider than any trial, so it has to be found in the config."""
    if kinds := getattr(config, "layer_types", None):
        return set(kinds) == {"full_attention"}
    return not any(getattr(config, name, None) for name in ("sliding_window", "attention_chunk_size", "window_size"))


def _rotates_by_length(config: Any) -> bool:
    """LongRoPE encodes the first tokens differently once the whole prompt is long, so prompts cannot share them."""
    return "longrope" in str(getattr(config, "rope_parameters", ""))
