"""The hosted back end against a real llama-server, beside the same weights run in this process.

python benchmarks/check_llama_server.py [--server PATH]

It needs llama.cpp's `llama-server` and the `gguf` package, and exits with 1 if a check fails.
"""

import argparse
import json
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

import tsreason

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ITEMS: dict[str, Any] = {"suite": "quick", "tasks": ["qa"], "limit": 32}


def _json(name: str) -> Any:
    return json.loads(Path(hf_hub_download(MODEL, name)).read_bytes())


def _paired_for_rotation(weights: np.ndarray, heads: int) -> np.ndarray:
    """transformers rotates the two halves of a head, and llama.cpp its neighbouring pairs."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).transpose(0, 2, 1, 3).reshape(weights.shape)


def _add_tokenizer(writer: gguf.GGUFWriter, config: Any) -> None:
    tokenizer = _json("tokenizer.json")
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
    writer.add_chat_template(_json("tokenizer_config.json")["chat_template"])


def write_gguf(path: Path) -> None:
    config, writer = _json("config.json"), gguf.GGUFWriter(path, "llama")
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    _add_tokenizer(writer, config)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(hf_hub_download(MODEL, "model.safetensors")).items():
        weights, layer = tensor.float().numpy(), name.split(".")[-2]
        weights = _paired_for_rotation(weights, heads[layer]) if layer in heads else weights
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@contextmanager
def serving(program: str, weights: Path, port: int, context: int) -> Iterator[None]:
    options = ["--model", weights, "--host", "127.0.0.1", "--port", port, "--ctx-size", context, "--parallel", 1]
    with subprocess.Popen(
        [program, *map(str, options)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            for _ in range(600):
                with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health"):
                    break
                time.sleep(0.1)
            yield
        finally:
            server.terminate()


def checks(program: str, scratch: Path) -> Iterator[tuple[bool, str]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    write_gguf(weights := scratch / "model.gguf")

    def hosted(out: str, **options: Any) -> Any:
        options |= {"base_url": f"http://127.0.0.1:{port}/v1", "temperature": 0, "concurrency": 1}
        return tsreason.evaluate("openai:smol", out=scratch / out, **ITEMS | options)

    scored = tsreason.evaluate(f"hf:{MODEL}", out=scratch / "scored", **ITEMS).answers
    written = tsreason.evaluate(f"hf:{MODEL}", out=scratch / "written", method="generate", **ITEMS).answers

    with serving(program, weights, port, context=256):
        report = hosted("small", max_tokens=256)
    lost = report.answers.query("condition == 'series'").status
    yield (lost == "too_long").all(), f"A context of 256: {(lost == 'too_long').sum()} of {len(lost)} prompts too long"
    yield set(report.verdicts.finding) == {"no verdict"}, f"Its verdict: {report.verdicts.reason[0]}"

    with serving(program, weights, port, context=4096):
        found = hosted("small", max_tokens=256).answers
        same = (found.reply.str.strip() == written.reply.str.strip()).mean()
        yield "too_long" not in set(found.status) and same > 0.9, f"Resumed at 4,096: {same:.0%} of texts as in-process"

        cut = hosted("cut", max_tokens=1)
        yield set(cut.verdicts.finding) == {"no verdict"}, f"With one token: {cut.verdicts.reason[0]}"
        raised = hosted("cut", max_tokens=256).answers
        yield (raised.status == found.status).all(), f"With the limit raised: {raised.status.value_counts().to_dict()}"

        found = hosted("logprob", method="logprob", max_tokens=256).answers
        led = hosted("led", method="logprob", params={"grammar": 'root ::= "Answer: " [A-D]'}).answers
    opens_with_letter = found.reply.str.match(r"[A-D]\b") & found.probabilities.notna()
    ours, theirs = (np.array(list(one.probabilities[opens_with_letter])) for one in (scored, found))
    gap = np.abs(ours - theirs).max() if len(ours) else np.nan
    yield (
        gap < 0.02,
        f"By log-probability: within {gap:.4f} of in-process, on {len(ours)} replies that open with a letter",
    )
    readable = raised.choice.notna()
    same = (found.choice == raised.choice)[readable]
    yield same.all(), f"Its choices are the written ones in {same.sum()} of {len(same)} readable replies"
    # Where the model would rather write a digit, the letters hold almost nothing, and the reply's text is read.
    as_written, scored_there = led.choice == led.reply.str[-1].map("ABCD".index), led.probabilities.notna()
    counts = f"read as X in {as_written.sum()} of {len(led)}, with probabilities in {scored_there.sum()}"
    yield as_written.all() and (led.choice[scored_there] > 0).any(), f'Made to write "Answer: X": {counts}'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--server", default="llama-server")
    program = parser.parse_args().server
    with tempfile.TemporaryDirectory() as scratch:
        results = list(checks(program, Path(scratch)))
    for passed, words in results:
        print("ok    " if passed else "FAILED", words)
    sys.exit(0 if all(passed for passed, _ in results) else 1)


if __name__ == "__main__":
    main()
