"""`hf:` models, run in this process through transformers."""

from tsreason.errors import InputError, require_known
from tsreason.llm.local.source import find
from tsreason.llm.protocol import LanguageModel

DTYPES = ("float32", "bfloat16", "float16")
_SHORT_DTYPES = {"fp32": "float32", "bf16": "bfloat16", "fp16": "float16"}


def load(
    name: str,
    device: str | None = None,
    dtype: str | None = None,
    revision: str | None = None,
    trust_remote_code: bool = False,
    batch_tokens: int | None = None,
    context: int | None = None,
    thinking: bool | None = None,
) -> LanguageModel:
    """The model or LoRA adapter with this hub id, or in this folder. It is loaded when first asked something.

    `device` is "cpu", "mps", "cuda:N", or "auto" to spread the model over every GPU. `batch_tokens` bounds the tokens
    whose keys and values are held at once. `context` overrides the length that the model's config states. `thinking`
    is passed to chat templates that have such a switch.
    """
    dtype = _SHORT_DTYPES.get(dtype or "", dtype)
    if dtype is not None:
        require_known("dtype", dtype, DTYPES)
    for option, value in (("batch_tokens", batch_tokens), ("context", context)):
        if value is not None and value < 1:
            raise InputError(f"{option} must be at least 1, not {value}.")
    source = find(name.removeprefix("hf:"), revision, trust_remote_code)

    from tsreason.llm.local.model import LocalModel  # after `find`, so that a wrong name does not wait for torch

    return LocalModel(source, device, dtype, batch_tokens, context, thinking)
