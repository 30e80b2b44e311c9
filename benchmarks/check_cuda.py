"""Check every path that `hf:` models take on a GPU, and training. It exits with 1 if a check fails.

python benchmarks/check_cuda.py [--model Qwen/Qwen3-8B] [--series 16]
python benchmarks/check_cuda.py --device mps     # or cpu, which tries the script itself

The checks use small models, against float32 on the CPU, one prompt at a time. `--model` is the one that is timed,
unless `--series` is 0.
"""

import argparse
import subprocess
import sys
import tempfile
import traceback
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import architectures
import numpy as np
import pandas as pd
import peft
import torch
import transformers
from local_models import questions_by_series, timed
from tiny_models import load, save_tiny
from torch.nn.functional import scaled_dot_product_attention

import tsreason
from tsreason.llm.local import hardware
from tsreason.llm.local.forked import Alone, Forked
from tsreason.llm.protocol import Request
from tsreason.options.evaluation import Style
from tsreason.records import Prompt

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
VISION = "HuggingFaceTB/SmolVLM-256M-Instruct"
TOLERANCE = {"float32": 1e-3, "bfloat16": 0.75}  # of a log-probability; between devices, the kernels differ too
NUMBERS = Request(
    Prompt.of("52,47,61,58,43,", ""), max_tokens=40, raw=True, alphabet="0123456789,", stop_after=(",", 6)
)


@cache
def sample(rendering="values"):
    """Three questions about each of two series."""
    groups = questions_by_series(Style(rendering), "quick", 64)
    return [request for series in groups[:2] for request in series[:3]]


@cache
def expected(name, rendering="values"):
    model = load(name, device="cpu", context=4096)
    return [timed(model, [request])[1][0] for request in sample(rendering)]


def require(condition, message):
    if not condition:
        raise AssertionError(message)
    return message


def close(replies, reference, dtype="float32"):
    gap = max(np.abs(np.subtract(a.logprobs, b.logprobs)).max() for a, b in zip(replies, reference, strict=True))
    return require(gap <= TOLERANCE[dtype], f"log-probabilities within {gap:.0e}")


def check_scores(device, name, dtype="float32", path="packed", rendering="values"):
    model = load(name, device=device, dtype=dtype, context=4096)
    if path == "forked":
        model.engine = Forked(model.network)
    require(model.engine.name == path, f"took the {model.engine.name} path")
    return close(timed(model, sample(rendering))[1], expected(name, rendering), dtype)


def check_generation(device):
    model, reference = load(SMALL, device=device, dtype="float32"), load(SMALL, device="cpu")
    greedy = [NUMBERS, *(Request(request.prompt, max_tokens=6) for request in sample()[2:4])]
    require(timed(model, greedy)[1] == timed(reference, greedy)[1], "greedy text against the CPU's")
    drawn = [replace(NUMBERS, temperature=1.0, sample=number) for number in range(12)]
    return require(timed(model, drawn)[1][5:6] == timed(model, drawn[5:6])[1], "a sample against itself in a batch")


def check_attention(device):
    """Before torch 2.13, MPS let half-precision queries see later keys, and misread 1,024 keys or more."""
    torch.manual_seed(0)
    gaps = []
    for queries, keys in ((64, 64), (1, 2048)):
        inputs = [torch.randn(1, heads, rows, 128).bfloat16() for heads, rows in ((32, queries), (2, keys), (2, keys))]
        attend = partial(scaled_dot_product_attention, is_causal=queries == keys, enable_gqa=True)
        found = attend(*(part.to(device) for part in inputs)).cpu()
        gaps.append(float((found - attend(*(part.float() for part in inputs))).abs().max()))
    return require(all(gap < 0.05 for gap in gaps), f"within {max(gaps):.0e} of float32 on the CPU")


def check_gemma4(device):
    with tempfile.TemporaryDirectory() as folder:
        path, gap = architectures.compare(folder, save_tiny("gemma4", folder), device)
    return require(gap <= TOLERANCE["float32"], f"log-probabilities within {gap:.0e} on the {path} path")


def check_adapter(device):
    with tempfile.TemporaryDirectory() as base, tempfile.TemporaryDirectory() as folder:
        save_tiny("llama", base)
        lora = peft.LoraConfig(task_type="CAUSAL_LM", init_lora_weights=False)
        adapted = peft.get_peft_model(transformers.AutoModelForCausalLM.from_pretrained(base), lora).eval()
        adapted.save_pretrained(folder)
        gap = architectures.compare(folder, adapted, device)[1]
    return require(gap <= TOLERANCE["float32"], f"log-probabilities within {gap:.0e} of peft's")


def check_long_prefix(device):
    """gpt-oss has eager attention, whose scores for a whole prompt grow with its length squared."""
    part = hardware.PASS_TOKENS[hardware.kind_of(device)]
    request = Request(Prompt.of("1, 2, 3, " * (part // 8), "Peak? "), ("A", "B"))
    with tempfile.TemporaryDirectory() as folder:
        plain, widths = save_tiny("gpt_oss", folder), []
        model = load(folder, device=device, dtype="float32", batch_tokens=2**20)
        model.network.get_input_embeddings().register_forward_pre_hook(lambda _, ids: widths.append(ids[0].shape[1]))
        (reply,) = timed(model, [request])[1]
    require(max(widths) == part < reply.tokens_in, f"read {max(widths):,} of {reply.tokens_in:,} tokens at once")
    expected = replace(reply, logprobs=architectures.plain_scores(model, plain, request))
    return f"{close([reply], [expected])}, in parts of {part:,} tokens"


def check_refusal(device):
    """Each kind of device has its own words for a tensor that it cannot hold."""
    try:
        torch.empty(2**60, dtype=torch.uint8, device=device)
    except RuntimeError as error:
        return require(hardware.is_out_of_memory(error), repr(str(error)[:90]))
    raise AssertionError("an exbibyte was not refused")


def check_training(kind):
    """Training takes the machine's own accelerator, whatever `--device` is."""
    sales = pd.DataFrame({"day": pd.date_range("2020", periods=200), "y": np.sin(np.arange(200.0))})
    options = {"preset": "tiny", "batch": 64} if kind == "patch" else {"horizon": 7}
    with tempfile.TemporaryDirectory() as folder:
        tsreason.train(kind, sales, steps=12, out=folder, **options)
        losses = pd.read_csv(Path(folder, "loss.csv"))["loss"]
    device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
    return require(np.isfinite(losses).all(), f"{len(losses)} steps on {device}")


def check_memory(device):
    """Leaves PyTorch's allocator too little for the batch that is asked for."""
    model = load(SMALL, device=device, dtype="float32", batch_tokens=2**20)
    requests = [request for series in questions_by_series(Style())[:8] for request in series]
    roomy = timed(model, requests)[1]
    hardware.release_memory()
    share = (torch.cuda.memory_reserved(device) + 300 * 2**20) / torch.cuda.mem_get_info(device)[1]
    torch.cuda.set_per_process_memory_fraction(share, device)
    try:
        tight = timed(model, requests)[1]
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0, device)
    require(model.batch_tokens < 2**20, "memory ran out, as the check needs")
    return f"{close(tight, roomy)}, in batches of {model.batch_tokens:,} tokens"


def check_spread():
    model = load(SMALL, device="auto", dtype="float32")
    devices = {weight.device for weight in model.network.parameters()}
    require(len(devices) > 1 and model.engine.name == "packed", f"{len(devices)} GPUs, {model.engine.name} path")
    require(timed(model, [NUMBERS])[1] == timed(load(SMALL, device="cpu"), [NUMBERS])[1], "text against the CPU's")
    return f"{close(timed(model, sample())[1], expected(SMALL))}, on {len(devices)} GPUs"


def check_launch():
    command = ["-m", "tsreason", "eval", f"hf:{SMALL}", "--suite", "quick", "--tasks", "qa", "--dtype", "float32"]
    launcher = ["-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", "2"]
    with tempfile.TemporaryDirectory() as folder:
        scores = []
        for name, start in (("one", []), ("two", launcher)):
            subprocess.run([sys.executable, *start, *command, "--out", Path(folder, name)], check=True)
            scores.append(pd.read_csv(Path(folder, name, "scores.csv")))
    pd.testing.assert_frame_equal(*scores, atol=1e-4)
    return "the same scores.csv as one process"


def report_speed(name, device, count):
    model = load(name, device=device)
    scored = [request for series in questions_by_series(Style())[:count] for request in series]
    written = [request for series in questions_by_series(Style(reasoning=True))[:count] for request in series]
    timed(model, [scored[0], written[0]])
    print(f"{name} in {model.dtype}, {model.engine.name} path, batches of {model.batch_tokens:,} tokens")
    fast = model.engine
    for job, requests in (("scoring", scored), ("generation", written)):
        for engine, part in ((fast, requests), (Alone(model.network), requests[:count])):
            model.engine = engine
            seconds, replies = timed(model, part)
            tokens = sum(reply.tokens_out for reply in replies)
            rate = f"{tokens / seconds:,.1f} tokens" if tokens else f"{len(part) / seconds:,.1f} prompts"
            print(f"  {job}, {engine.name}: {rate} a second")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default=SMALL)
    parser.add_argument("--device", default="cuda:0")
    parser.add_argument("--series", type=int, default=16, help="how many series are timed")
    options = parser.parse_args()
    device, gpus = options.device, torch.cuda.device_count() if options.device.startswith("cuda") else 0
    if device.startswith("cuda") and not gpus:
        sys.exit("There is no CUDA GPU here. Try --device mps or --device cpu.")
    torch.backends.cudnn.allow_tf32 = False  # a vision model's first layer is a convolution

    scores = partial(check_scores, device)
    checks = {  # each with the GPUs that it needs
        "packed, float32": (0, partial(scores, SMALL)),
        "packed, bfloat16": (0, partial(scores, SMALL, "bfloat16")),
        "forked": (0, partial(scores, SMALL, path="forked")),
        "encoder-decoder": (0, partial(scores, "google/flan-t5-small", path="encoder-decoder")),
        "plots": (0, partial(scores, VISION, rendering="plot")),
        "generation": (0, partial(check_generation, device)),
        "attention in bfloat16": (0, partial(check_attention, device)),
        "Gemma 4": (0, partial(check_gemma4, device)),
        "LoRA adapter": (0, partial(check_adapter, device)),
        "a long prefix in parts": (0, partial(check_long_prefix, device)),
        **{f"training {kind}": (0, partial(check_training, kind)) for kind in ("patch", "tft", "timesnet")},
        "a refusal is seen as out of memory": (0, partial(check_refusal, device)),
        "out of memory": (1, partial(check_memory, device)),
        "one model on several GPUs": (2, check_spread),
        "accelerate launch": (2, check_launch),
    }
    failed = False
    for name, (needed, check) in checks.items():
        try:
            print(f"{name}: " + (f"ok, {check()}" if gpus >= needed else f"skipped, needs {needed} GPU(s)"), flush=True)
        except Exception:
            failed = True
            print(f"{name}: FAILED\n{traceback.format_exc()}", flush=True)
        hardware.release_memory()
    if options.series:
        report_speed(options.model, "auto" if gpus > 1 else device, options.series)
    sys.exit(int(failed))


if __name__ == "__main__":
    main()
