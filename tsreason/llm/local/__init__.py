"""`hf:` models, run in this process through transformers."""

from dataclasses import replace

from tsreason.errors import require_known
from tsreason.llm.local.source import find
from tsreason.llm.protocol import Model
from tsreason.options.evaluation import Backend

DTYPES = ("float32", "bfloat16", "float16")
_SHORT_DTYPES = {"fp32": "float32", "bf16": "bfloat16", "fp16": "float16"}


def load(name: str, backend: Backend) -> Model:
    """The model or LoRA adapter with this hub id, or in this folder. It is loaded when first asked something."""
    dtype = _SHORT_DTYPES.get(backend.dtype or "", backend.dtype)
    if dtype is not None:
        require_known("dtype", dtype, DTYPES)
    source = find(name, backend.revision, backend.trust_remote_code)
    from tsreason.llm.local.model import LocalModel  # after `find`, so that a wrong name does not wait for torch

    return LocalModel(source, replace(backend, dtype=dtype))
