"""A SmolLM2 model's weights as a GGUF file, and llama.cpp's `llama-server` running on them."""

import json
import socket
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import gguf
import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

KINDS = {"float32": gguf.GGMLQuantizationType.F32, "bfloat16": gguf.GGMLQuantizationType.BF16}


def _json(model: str, name: str) -> Any:
    return json.loads(Path(hf_hub_download(model, name)).read_bytes())


def _paired_for_rotation(weights: np.ndarray, heads: int) -> np.ndarray:
    """transformers rotates the two halves of a head, and llama.cpp its neighbouring pairs."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).transpose(0, 2, 1, 3).reshape(weights.shape)


def _add_tokenizer(writer: gguf.GGUFWriter, model: str, config: Any) -> None:
    tokenizer = _json(model, "tokenizer.json")
    vocabulary, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if one in special else gguf.TokenType.NORMAL for one in tokens])
    writer.add_token_merges([one if isinstance(one, str) else " ".join(one) for one in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_json(model, "tokenizer_config.json")["chat_template"])


def write_gguf(model: str, path: Path, dtype: str = "float32") -> None:
    config, writer = _json(model, "config.json"), gguf.GGUFWriter(path, "llama")
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    _add_tokenizer(writer, model, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(hf_hub_download(model, "model.safetensors")).items():
        exact = dtype if tensor.ndim == 2 else "float32"  # llama.cpp takes the norms' weights in no other
        weights, layer = tensor.to(getattr(torch, exact)).view(torch.uint8).numpy(), name.split(".")[-2]
        weights = _paired_for_rotation(weights, heads[layer]) if layer in heads else weights
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), weights, raw_dtype=KINDS[exact])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def _is_ready(port: int) -> bool:
    with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
        return True
    return False


@contextmanager
def serving(program: str, weights: Path, port: int, options: str) -> Iterator[subprocess.Popen]:
    command = [program, "--model", str(weights), "--host", "127.0.0.1", "--port", str(port), *options.split()]
    with TemporaryFile() as log, subprocess.Popen(command, stdout=log, stderr=log) as server:
        try:
            while not _is_ready(port):
                if server.poll() is not None:
                    log.seek(0)
                    raise RuntimeError(f"{' '.join(command)} failed:\n{log.read().decode()[-2000:]}")
                time.sleep(0.1)
            yield server
        finally:
            server.terminate()
