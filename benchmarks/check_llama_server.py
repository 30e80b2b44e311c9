"""The hosted back end against a real llama-server, beside the same weights run in this process.

python benchmarks/check_llama_server.py [--server PATH]

It needs llama.cpp's `llama-server` and the `gguf` package, and exits with 1 if a check fails.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from llama_server import free_port, serving, write_gguf

import tsreason

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ITEMS: dict[str, Any] = {"suite": "quick", "tasks": ["qa"], "limit": 32}


def checks(program: str, scratch: Path) -> Iterator[tuple[bool, str]]:
    port = free_port()
    write_gguf(MODEL, weights := scratch / "model.gguf")

    def hosted(out: str, **options: Any) -> Any:
        options |= {"base_url": f"http://127.0.0.1:{port}/v1", "temperature": 0, "concurrency": 1}
        return tsreason.evaluate("openai:smol", out=scratch / out, **ITEMS | options)

    scored = tsreason.evaluate(f"hf:{MODEL}", out=scratch / "scored", **ITEMS).answers
    written = tsreason.evaluate(f"hf:{MODEL}", out=scratch / "written", method="generate", **ITEMS).answers

    with serving(program, weights, port, "--ctx-size 256 --parallel 1"):
        report = hosted("small", max_tokens=256)
    lost = report.answers.query("condition == 'series'").status
    yield (lost == "too_long").all(), f"A context of 256: {(lost == 'too_long').sum()} of {len(lost)} prompts too long"
    yield set(report.verdicts.finding) == {"no verdict"}, f"Its verdict: {report.verdicts.reason[0]}"

    with serving(program, weights, port, "--ctx-size 4096 --parallel 1"):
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
