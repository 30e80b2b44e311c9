"""Time `hf:` models beside lm-eval on the standard suite's QA prompts, with the same model, dtype and cores.

python benchmarks/local_models.py [--dtype bfloat16] [--series 4] [--only scoring]

Loading the model is not timed, and each side has answered one short prompt before its clock starts.
"""

import argparse
import time
from functools import cache
from itertools import groupby

import numpy as np
import torch
from tiny_models import load

from tsreason.api.suites import load_suite
from tsreason.llm.local import onednn
from tsreason.llm.local.tree import plant
from tsreason.llm.protocol import Request
from tsreason.options.evaluation import Style
from tsreason.records import Prompt
from tsreason.records.targets.choice import LETTERS
from tsreason.render.questions import Prompter

LENGTH = 192  # the middle one of the suite's three
WRITTEN = 32


@cache
def items_by_series(suite="standard", length=LENGTH):
    """The suite, and the QA items about the first series of this length in each family."""
    data, found = load_suite(suite), {}
    items = sorted((item for item in data.items if item.task == "qa"), key=lambda item: item.series_ids)
    for (name,), group in groupby(items, key=lambda item: item.series_ids):
        series = data.series[name]
        if len(series.values) == length and series.provenance.family not in found:
            found[series.provenance.family] = list(group)
    return data, list(found.values())


def questions_by_series(style, suite="standard", length=LENGTH):
    data, found = items_by_series(suite, length)
    prompter = Prompter(data, style)
    return [
        [
            Request(prompter.prompt(item, "series"), max_tokens=WRITTEN)
            if style.reasoning
            else Request(prompter.prompt(item, "series"), tuple(LETTERS[: len(item.target.options)]))
            for item in items
        ]
        for items in found
    ]


def timed(model, requests):
    started = time.perf_counter()
    replies = dict(model.ask(requests))
    return time.perf_counter() - started, [replies[place] for place in range(len(requests))]


def timed_peer(peer, requests, batch):
    from lm_eval.api.instance import Instance

    peer.batch_size_per_gpu = batch
    started = time.perf_counter()
    texts = [peer.apply_chat_template([{"role": "user", "content": request.prompt.text}]) for request in requests]
    if requests[0].labels:
        pairs = [(text, label) for text, request in zip(texts, requests, strict=True) for label in request.labels]
        scores = iter(peer.loglikelihood([Instance("loglikelihood", {}, pair, 0) for pair in pairs], disable_tqdm=True))
        results = [[next(scores)[0] for _ in request.labels] for request in requests]
    else:
        settings = {"max_gen_toks": WRITTEN, "do_sample": False, "until": []}
        instances = [Instance("generate_until", {}, (text, settings), 0) for text in texts]
        results = peer.generate_until(instances, disable_tqdm=True)
    return time.perf_counter() - started, results


def matmul_limit(dtype):
    """The best GFLOP/s of either library, on a product large enough to hide all overhead."""
    matrix, best = torch.randn(2048, 2048, dtype=dtype), np.inf
    for product in [torch.nn.functional.linear, *([onednn.linear] if onednn.suits(matrix) else [])] * 6:
        started = time.perf_counter()
        product(matrix, matrix)
        best = min(best, time.perf_counter() - started)
    return 2 * 2048**3 / best / 1e9


def needed_gflop(model, requests):
    """The products that no method can avoid: each distinct token through every layer, and its attention."""
    tree = plant(sorted((tokens for tokens, _, _ in model.codec.encode(requests)), key=np.ndarray.tolist))
    config = model.config.get_text_config()
    weights = model.network.num_parameters(exclude_embeddings=True)
    attention = 4 * config.num_hidden_layers * config.hidden_size * (tree.positions + 1).sum()
    return (2 * weights * len(tree.tokens) + attention) / 1e9


def agreement(replies, results):
    if replies[0].logprobs is None:
        same = sum(reply.text.strip() == text.strip() for reply, text in zip(replies, results, strict=True))
        return f"{same} of {len(replies)} texts the same, {sum(reply.tokens_out for reply in replies)} tokens written"
    # lm-eval also scores the newline before the letter, so compare among the letters.
    pairs = [
        [torch.tensor(scores).log_softmax(0) for scores in (reply.logprobs, result)]
        for reply, result in zip(replies, results, strict=True)
    ]
    same = sum(int(ours.argmax() == theirs.argmax()) for ours, theirs in pairs)
    return f"{same} of {len(pairs)} choices the same, within {max((a - b).abs().max() for a, b in pairs):.0e}"


def main():
    from lm_eval.models.huggingface import HFLM

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--dtype", default="float32")
    parser.add_argument("--series", type=int, default=1, help="how many series are asked all their questions")
    parser.add_argument("--peer-batch", type=int, default=1, help="lm-eval's batch for scoring; 1 is its best on a CPU")
    parser.add_argument("--only", choices=["scoring", "generation"])
    options = parser.parse_args()

    scored, written = questions_by_series(Style()), questions_by_series(Style(reasoning=True))
    count = options.series
    cases = {
        "scoring, all questions": [request for series in scored[:count] for request in series],
        "scoring, one question a series": [series[0] for series in scored[: 4 * count]],
        "generation, 8 questions a series": [request for series in written[:count] for request in series[:8]],
        "generation, one question a series": [series[0] for series in written[: 4 * count]],
    }
    model = load(options.model, device="cpu", dtype=options.dtype)
    peer = HFLM(options.model, device="cpu", dtype=options.dtype)
    for first in (Request(Prompt.of("Hello", ""), ("A", "B")), Request(Prompt.of("Say yes.", ""), max_tokens=2)):
        timed(model, [first])
        timed_peer(peer, [first], 1)
    limit = matmul_limit(model.network.dtype)
    print(f"{options.model}, {options.dtype}, {torch.get_num_threads()} threads, matmul limit {limit:.0f} GFLOP/s")

    for name, requests in cases.items():
        if options.only and not name.startswith(options.only):
            continue
        ours, replies = timed(model, requests)
        theirs, results = timed_peer(peer, requests, options.peer_batch if requests[0].labels else 8)
        print(f"{name}: {len(requests)} prompts of {np.mean([reply.tokens_in for reply in replies]):.0f} tokens")
        print(f"  tsreason {ours:.1f} s, lm-eval {theirs:.1f} s, {theirs / ours:.1f} times as fast")
        print(f"  {agreement(replies, results)}", flush=True)
        if requests[0].labels:
            rate = needed_gflop(model, requests) / ours
            print(f"  {rate:.0f} GFLOP/s, {rate / limit:.0%} of the limit", flush=True)


if __name__ == "__main__":
    main()
