"""Time `hf:` models beside llama.cpp's server on the standard suite's QA prompts, with the same weights and threads.

python benchmarks/llama_cpp.py [--server PATH] [--model 135M 1.7B] [--dtype float32] [--job letters text replies]

It needs `llama-server` and the `gguf` package. Build the server for the processor: some packaged ones use no AVX, and
are several times slower. Loading is not timed. The server is handed tokens, while tsreason's time includes tokenising.
"""

import argparse
import json
import tempfile
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from llama_server import free_port, serving, write_gguf
from local_models import items_by_series, timed
from tiny_models import load

from tsreason.llm.local import hardware
from tsreason.llm.local.jobs import common_length
from tsreason.llm.protocol import Request
from tsreason.options.evaluation import Style
from tsreason.records import Prompt
from tsreason.render.questions import Prompter
from tsreason.runs.entrants.language.trial import scoring_request

WRITTEN = 512
TOP_TOKENS = 40  # the server tells only the likeliest tokens' probabilities


@dataclass(frozen=True)
class Case:
    length: int  # of each series
    series: int
    questions: int  # about each
    slots: int  # that the server has for each series


CASES = {
    "135M": {"letters": Case(192, 1, 24, 1), "text": Case(192, 1, 24, 1), "replies": Case(192, 2, 4, 4)},
    "1.7B": {"letters": Case(96, 1, 24, 1), "text": Case(96, 1, 24, 12), "replies": Case(96, 1, 4, 4)},
}
CACHE_TYPES = {"float32": "f32", "bfloat16": "bf16"}


def requests_for(job, case):
    """A list for each series."""
    data, items = items_by_series(length=case.length)
    prompter = Prompter(data, Style(reasoning=job == "replies"))

    def request(item):
        if job == "replies":
            return Request(prompter.prompt(item, "series"), max_tokens=WRITTEN)
        return scoring_request(prompter, item, "series", by_text=job == "text")

    return [[request(item) for item in series[: case.questions]] for series in items[: case.series]]


def ask_tsreason(model, job, requests):
    """Seconds and replies. A reply is kept from ending, as the server's is, so that each has the same length."""
    ends = torch.tensor(sorted(model._end_tokens) if job == "replies" else [], dtype=torch.int64)
    head = model.network.get_output_embeddings()
    with head.register_forward_hook(lambda layer, states, logits: logits.index_fill_(-1, ends, -torch.inf)):
        return timed(model, requests)


class Server:
    def __init__(self, port, slots_a_series):
        self.port, self.slots_a_series = port, slots_a_series

    def post(self, path, **body):
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(f"http://127.0.0.1:{self.port}/{path}", json.dumps(body).encode(), headers)
        with urllib.request.urlopen(request) as response:
            return json.load(response)

    def complete(self, tokens, slot, **settings):
        greedy = {"samplers": ["top_k"], "top_k": 1, "n_predict": 1}
        return self.post("completion", prompt=tokens.tolist(), id_slot=slot, cache_prompt=True, **greedy | settings)

    def complete_all(self, prompts_by_series, **settings):
        """Every series at once, each in slots of its own."""
        with ThreadPoolExecutor(len(prompts_by_series)) as pool:
            parts = [pool.submit(self._series, *numbered, settings) for numbered in enumerate(prompts_by_series)]
        return [result for part in parts for result in part.result()]

    def _series(self, number, prompts, settings):
        """The series is read once and copied to its other slots. Like prompts follow each other, for the cache."""
        slots = range(number * self.slots_a_series, (number + 1) * self.slots_a_series)
        if len(slots) > 1:
            shared = reduce(lambda first, second: first[: common_length(first, second)], prompts)
            self.complete(shared, slots[0])
            self.post(f"slots/{slots[0]}?action=save", filename=f"series-{number}")
            for slot in slots[1:]:
                self.post(f"slots/{slot}?action=restore", filename=f"series-{number}")
        order, results = sorted(range(len(prompts)), key=lambda place: prompts[place].tolist()), {}

        def fill(slot, places):
            for place in places:
                results[place] = self.complete(prompts[place], slot, **settings)

        with ThreadPoolExecutor(len(slots)) as pool:
            list(pool.map(fill, slots, np.array_split(order, len(slots))))
        return [results[place] for place in range(len(prompts))]

    def logprob(self, prompt, label):
        """A request for each token, which is forced. The server reports its probability before the forcing."""
        total = 0.0
        for place, token in enumerate(label.tolist()):
            result = self.complete(np.append(prompt, label[:place]), 0, n_probs=1, logit_bias=[[token, 1000]])
            total += result["completion_probabilities"][0]["logprob"]
        return total


@contextmanager
def server_for(job, case, encoded, weights, dtype, options):
    longest = max(len(tokens) + max(map(len, labels), default=WRITTEN) for tokens, labels, _ in chain(*encoded))
    slots, port = case.series * case.slots, free_port()
    # Of the settings tried, these were its fastest. One cache for all slots was several times slower.
    flash, cache = "on" if dtype == "float32" and job != "replies" else "off", CACHE_TYPES[dtype]
    with tempfile.TemporaryDirectory() as saved:
        settings = (
            f"--threads {options.threads} --parallel {slots} --ctx-size {slots * (longest + 8)} --no-kv-unified "
            f"--threads-http {slots + 2} --cache-ram 0 --slot-save-path {saved} --flash-attn {flash} "
            f"--cache-type-k {cache} --cache-type-v {cache} {options.extra}"
        )
        with serving(options.server, weights, port, settings):
            server = Server(port, case.slots)
            server.complete(np.arange(1000, 1064), 0)  # which brings the weights into memory
            yield server


def ask_server(server, job, encoded, ends):
    if job == "text":
        # The server gives no probabilities for a prompt's tokens. This reads each label as if it did: a lower bound.
        texts = [[np.append(tokens, one[:-1]) for tokens, labels, _ in series for one in labels] for series in encoded]
        return server.complete_all(texts)
    prompts = [[tokens for tokens, _, _ in series] for series in encoded]
    if job == "letters":
        return server.complete_all(prompts, n_probs=TOP_TOKENS)
    never = [[token, False] for token in ends]
    return server.complete_all(prompts, n_predict=WRITTEN, logit_bias=never, ignore_eos=True, return_tokens=True)


def scores_agree(replies, theirs):
    """`theirs` has NaN for a label that the server did not report."""
    ours, theirs = np.array([reply.logprobs for reply in replies]), np.array(theirs)
    same = (ours.argmax(1) == np.nan_to_num(theirs, nan=-np.inf).argmax(1)).sum()
    return f"{same} of {len(ours)} choices, log-probabilities within {np.nanmax(np.abs(ours - theirs)):.1g}"


def agreement(server, job, encoded, replies, results, codec):
    if job == "text":
        checked = encoded[-2:]
        return scores_agree(
            replies[-2:], [[server.logprob(tokens, x) for x in labels] for tokens, labels, _ in checked]
        )
    if job == "letters":
        tops = [{x["id"]: x["logprob"] for x in one["completion_probabilities"][0]["top_logprobs"]} for one in results]
        theirs = [
            [top.get(x.item(), np.nan) for x in labels] for top, (_, labels, _) in zip(tops, encoded, strict=True)
        ]
        return scores_agree(replies, theirs)
    lengths = {reply.tokens_out for reply in replies} | {len(result["tokens"]) for result in results}
    if lengths != {WRITTEN}:
        raise RuntimeError(f"Replies should have {WRITTEN} tokens, and have {sorted(lengths)}.")
    texts = [codec.decode(result["tokens"]).strip() for result in results]
    return (
        f"{sum(reply.text.strip() == text for reply, text in zip(replies, texts, strict=True))} of {len(texts)} texts"
    )


def compare(size, dtype, folder, options):
    """A row of the table for each job. The two sides are never in memory at once."""
    name, cases = f"HuggingFaceTB/SmolLM2-{size}-Instruct", {job: CASES[size][job] for job in options.job}
    if not (weights := folder / f"SmolLM2-{size}-Instruct-{dtype}.gguf").exists():
        write_gguf(name, weights, dtype)
    requests = {job: requests_for(job, case) for job, case in cases.items()}
    model = load(name, device="cpu", dtype=dtype)
    timed(model, [Request(Prompt.of("Say yes.", ""), max_tokens=2)])
    ours = {job: ask_tsreason(model, job, list(chain(*requests[job]))) for job in cases}
    codec, ends = model.codec, model._end_tokens
    del model
    hardware.release_memory()

    for job, case in cases.items():
        (seconds, replies), encoded = ours[job], [codec.encode(series) for series in requests[job]]
        with server_for(job, case, encoded, weights, dtype, options) as server:
            started = time.perf_counter()
            results = ask_server(server, job, encoded, ends)
            theirs = time.perf_counter() - started
            same = agreement(server, job, list(chain(*encoded)), replies, results, codec)
        bound = "at least " if job == "text" else ""
        prompts = f"{len(replies)} of {np.mean([reply.tokens_in for reply in replies]):,.0f} tokens"
        times = f"{seconds:.1f} s | {bound}{theirs:.1f} s | {bound}{theirs / seconds:.1f}"
        print(f"| {size} | `{dtype}` | {job} | {prompts} | {times} | {same} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--server", default="llama-server")
    for name, choices in (("--model", CASES), ("--dtype", CACHE_TYPES), ("--job", CASES["135M"])):
        parser.add_argument(name, nargs="+", choices=list(choices), default=list(choices))
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--gguf", type=Path, help="a folder in which the GGUF files are kept between runs")
    parser.add_argument("--extra", default="", help='more options for the server, as in --extra="--flash-attn off"')
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    print("| Model | dtype | Job | Prompts | tsreason | llama.cpp | Times as fast | The same |\n" + "|---" * 8 + "|")
    for size in options.model:
        for dtype in options.dtype:
            with tempfile.TemporaryDirectory() as scratch:
                compare(size, dtype, options.gguf or Path(scratch), options)


if __name__ == "__main__":
    main()
