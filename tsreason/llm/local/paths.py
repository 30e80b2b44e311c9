"""Choosing the fastest path that is right for a model: by its config, and then by trying the path on it."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch

from tsreason.llm.local.forked import Alone, EncoderDecoder, Forked
from tsreason.llm.local.hardware import is_out_of_memory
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
    if model.config.is_encoder_decoder:
        return EncoderDecoder(model)
    config = model.config.get_text_config(decoder=True)
    candidates: list[Engine] = []
    if not _rotates_by_length(config):
        if images is None and model.is_backend_compatible() and _attends_in_full(config):
            candidates.append(Packed(model))
        candidates.append(Forked(model))
    plain = Alone(model, cached=False)
    # The checked prompt comes second in token order, so that it would see a neighbour that a path failed to hide.
    prompts = sorted([sample, np.concatenate([sample[:-6], sample[-10:-6], sample[-1:]])], key=np.ndarray.tolist)
    expected = _logits(plain, [np.append(prompts[1], prompts[1][-2])], images, 1)
    for engine in [*candidates, Alone(model)]:
        try:
            found = _logits(engine, prompts, images, 2)
        except Exception as error:  # an architecture that cannot take a path may fail in any way
            if is_out_of_memory(error):
                raise
            log.info("The %s path does not suit this model: %r", engine.name, error)
            continue
        if (error_size := float((found - expected).std() / expected.std())) <= TOLERANCE.get(
            model.dtype, TOLERANCE[torch.bfloat16]
        ):
            return engine
        log.info("The %s path does not suit this model: its logits are off by %.2g", engine.name, error_size)
    return plain


def _logits(engine: Engine, prompts: Sequence[Tokens], images: Images | None, steps: int) -> torch.Tensor:
    trials = [_Trial(prompt, steps, images) for prompt in prompts]
    list(engine.run(trials, TRIAL_TOKENS))
    return trials[-1].seen[-1].clamp(min=-1e4)  # some models rule tokens out with -inf


def _attends_in_full(config: Any) -> bool:
    """A window is wider than any trial, so it has to be found in the config."""
    if kinds := getattr(config, "layer_types", None):
        return set(kinds) == {"full_attention"}
    return not any(getattr(config, name, None) for name in ("sliding_window", "attention_chunk_size", "window_size"))


def _rotates_by_length(config: Any) -> bool:
    """LongRoPE encodes the first tokens differently once the whole prompt is long, so prompts cannot share them."""
    return "longrope" in str(getattr(config, "rope_parameters", ""))
