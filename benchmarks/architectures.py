"""Run every causal and vision architecture of the installed transformers, tiny and random, as an `hf:` model.

python benchmarks/architectures.py [gemma4 llama ...]

Each must give the log-probabilities and the greedy text of a plain forward pass, or refuse in one line. It exits with 1
if one does neither. Windows are shrunk to less than a prompt, and one prompt is also read in parts.
"""

import argparse
import sys
import tempfile
import warnings
from collections import Counter

import numpy as np
import torch
import transformers
from tiny_models import NotShrunk, load, save_tiny
from transformers.models.auto import modeling_auto

from tsreason.errors import InputError
from tsreason.llm.protocol import Request
from tsreason.records import Prompt

KINDS = sorted(
    {*modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES, *modeling_auto.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES}
)
TOLERANCE = 1e-4
WRITTEN = 3
SERIES = ("3.1, 3.4, -9.5, 3.3, 2.9, " * 3, "7, 12, 40, 55, 61, 58, 43, " * 3)
PROMPTS = [Prompt.of(f"Series: {series}", question) for series in SERIES for question in ("Peak? ", "Is it rising? ")]
SCORED = [Request(prompt, ("A", "B", "CD")) for prompt in PROMPTS]
WRITING = [Request(prompt, max_tokens=WRITTEN, raw=True) for prompt in PROMPTS[:2]]


@torch.no_grad()
def next_logprobs(plain, prompt, written):
    """One forward pass with no cache, as transformers documents it."""
    if plain.config.is_encoder_decoder:
        settings = plain.generation_config
        start = [one for one in (settings.decoder_start_token_id, settings.forced_bos_token_id) if one is not None]
        decoded = torch.tensor([[*(start or [settings.bos_token_id]), *written]])
        output = plain(input_ids=torch.tensor([[*prompt]]), decoder_input_ids=decoded, use_cache=False)
    else:
        output = plain(input_ids=torch.tensor([[*prompt, *written]]), use_cache=False)
    return output.logits[0, -1].log_softmax(-1)


def plain_scores(model, plain, request):
    ((prompt, labels, _),) = model.codec.encode([request])
    stems = {tuple(label[:place]) for label in labels for place in range(len(label))}
    after = {stem: next_logprobs(plain, prompt, stem) for stem in stems}
    return [sum(float(after[tuple(label[:place])][token]) for place, token in enumerate(label)) for label in labels]


def plain_text(model, plain, request, count):
    ((prompt, _, _),), written = model.codec.encode([request]), []
    for _ in range(count):
        written.append(int(next_logprobs(plain, prompt, written).argmax()))
    return model.codec.decode([token for token in written if token not in model._end_tokens])


def compare(folder, plain, device="cpu"):
    """The path that the model took, and its largest distance from a plain pass. Other text is infinitely far."""
    model = load(str(folder), device=device, dtype="float32", batch_tokens=400)
    together = dict(model.ask(SCORED + WRITING))
    model.batch_tokens = 35
    ((_, in_parts),) = model.ask(SCORED[:1])
    expected = [plain_scores(model, plain, request) for request in SCORED]
    found = [together[place].logprobs for place in range(len(SCORED))]
    gap = np.abs(np.subtract([*found, in_parts.logprobs], [*expected, expected[0]])).max()
    for place, request in enumerate(WRITING, len(SCORED)):
        if together[place].text.strip() != plain_text(model, plain, request, together[place].tokens_out).strip():
            gap = np.inf
    return model.engine.name, gap


def outcome(kind):
    with tempfile.TemporaryDirectory() as folder:
        try:
            path, gap = compare(folder, save_tiny(kind, folder))
        except NotShrunk as error:
            return "not built", str(error)
        except InputError as error:
            return "refused", str(error).replace(folder, kind)
        except Exception as error:
            return "FAILED", repr(error)[:300]
    return path if gap <= TOLERANCE else "FAILED", f"off by {gap:.0e} on the {path} path"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kinds", nargs="*", default=KINDS, help="model types; by default, all")
    warnings.simplefilter("ignore")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    counts = Counter()
    for kind in parser.parse_args().kinds:
        result, detail = outcome(kind)
        counts[result] += 1
        print(f"{kind}: {result}, {detail}", flush=True)
    print(", ".join(f"{result}: {count}" for result, count in counts.most_common()))
    sys.exit(int("FAILED" in counts))


if __name__ == "__main__":
    main()
