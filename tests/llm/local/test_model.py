"""Real models answer as they do through plain transformers, one prompt at a time."""

import io
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from PIL import Image, ImageDraw
from tiny_models import load

from tsreason.errors import InputError
from tsreason.llm.protocol import LanguageModel, Request
from tsreason.records import Image as Picture
from tsreason.records import Prompt

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
LABELS = ("A", "B", "C")
SERIES = ("Setting: a pond.\nSeries: 3.1, 3.4, -9.5, 3.3, 2.9\n\n", "Setting: a pond.\nSeries: 7, 12, 40\n\n")
QUESTIONS = ("Which is the peak?\nA. 3.4\nB. 40\nC. 7\nAnswer:", "Is it rising?\nA. yes\nB. no\nC. flat\nAnswer:")
CHOICES = [Request(Prompt.of(series, question), LABELS) for question in QUESTIONS for series in SERIES]
NUMBERS = Request(
    Prompt.of("52, 47, 61, 58, 43, 55, ", ""),
    max_tokens=30,
    temperature=1.0,
    raw=True,
    alphabet="0123456789, ",
    stop_after=(",", 3),
)


def replies(model, requests):
    found = sorted(model.ask(requests), key=lambda pair: pair[0])
    assert [place for place, _ in found] == list(range(len(requests)))
    return [reply for _, reply in found]


@pytest.fixture(scope="module")
def smol():
    return load(SMOL, device="cpu")


@pytest.fixture(scope="module")
def gpt2():
    return load("openai-community/gpt2", device="cpu")


@torch.no_grad()
def test_shared_prefix_scores_and_greedy_text_equal_one_prompt_at_a_time(smol):
    plain = transformers.AutoModelForCausalLM.from_pretrained(SMOL, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(SMOL)

    def inputs(request):
        turns = [{"role": "user", "content": request.prompt.text}]
        return tokenizer.apply_chat_template(turns, add_generation_prompt=True, return_tensors="pt")

    assert isinstance(smol, LanguageModel)
    for request, reply in zip(CHOICES, replies(smol, CHOICES), strict=True):
        expected = plain(**inputs(request)).logits[0, -1].log_softmax(-1)[tokenizer.convert_tokens_to_ids(LABELS)]
        assert reply.logprobs == pytest.approx(expected.tolist(), abs=1e-4)
        assert reply.tokens_in == inputs(request)["input_ids"].shape[1]
    assert smol.engine.name == "packed"

    requests = [
        Request(CHOICES[0].prompt, max_tokens=3),
        Request(Prompt.of("Is ice cold? Yes or no.", ""), max_tokens=9),
    ]
    for request, reply in zip(requests, replies(smol, requests), strict=True):
        expected = plain.generate(**inputs(request), max_new_tokens=request.max_tokens)[0, reply.tokens_in :]
        assert reply.text == tokenizer.decode(expected, skip_special_tokens=True)
        assert reply.status == ("ok" if expected[-1] == tokenizer.eos_token_id else "cut")


@torch.no_grad()
def test_a_base_model_is_scored_on_labels_with_a_leading_space_however_long(gpt2):
    plain = transformers.AutoModelForCausalLM.from_pretrained("openai-community/gpt2")
    tokenizer, text, labels = gpt2.codec.tokenizer, CHOICES[0].prompt.text, ("A", "none of them")
    expected = []
    for label in labels:
        tokens, count = tokenizer(f"{text} {label}", return_tensors="pt").input_ids, len(label.split())
        logprobs = plain(tokens).logits[0, -count - 1 : -1].log_softmax(-1)
        expected.append(logprobs[range(count), tokens[0, -count:]].sum().item())
    # Neither a cut inside a word nor a trailing space changes the tokens.
    for reply in replies(gpt2, [Request(Prompt.of(text[:3], text[3:] + end), labels) for end in ("", " ")]):
        assert reply.logprobs == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("name", ["smol", "gpt2"])
def test_samples_keep_to_the_alphabet_stop_on_time_and_ignore_their_batch_mates(name, request):
    model = request.getfixturevalue(name)
    samples = [replace(NUMBERS, sample=sample) for sample in range(4)]
    together = replies(model, [replace(NUMBERS, prompt=Prompt.of("1, 2, 3, ", "")), *samples])
    assert len({reply.text for reply in together[1:]}) > 1
    for reply in together:
        assert reply.status == "ok"
        assert [number.strip().isdigit() for number in reply.text.split(",")] == [True, True, True, False]
        assert reply.text[0].isdigit()
        assert reply.text.endswith(",")
    assert replies(model, samples[2:3]) == together[3:4]


def test_nothing_is_truncated(gpt2):
    prompt = Prompt.of(" a" * 20, "")
    gpt2.context, usual = 20, gpt2.context
    try:
        requests = [Request(prompt, LABELS), Request(Prompt.of(" a" * 21, ""), LABELS), replace(NUMBERS, prompt=prompt)]
        fits, long, no_room = replies(gpt2, requests)
    finally:
        gpt2.context = usual
    assert (usual, fits.status, long.status, no_room.status) == (1024, "ok", "too_long", "too_long")
    assert long.text == "The prompt has 21 tokens, and the model's context is 20."


def test_a_text_model_refuses_a_plot(gpt2):
    with pytest.raises(InputError, match="cannot see images"):
        replies(gpt2, [Request(Prompt.of("", "Which?", Picture(plot([1, 2]))), LABELS)])


@torch.no_grad()
def test_an_encoder_decoder_scores_and_writes_as_it_does_unbatched():
    model = load("google/flan-t5-small", device="cpu")
    plain = transformers.AutoModelForSeq2SeqLM.from_pretrained("google/flan-t5-small")
    tokenizer = model.codec.tokenizer
    written = [
        Request(Prompt.of(f"Translate to German: {text}", ""), max_tokens=12) for text in ("Yes", "The dog is old.")
    ]
    found = replies(model, CHOICES + written)
    for request, reply in zip(CHOICES, found, strict=False):
        inputs = tokenizer(request.prompt.text, return_tensors="pt")
        target = tokenizer("B", add_special_tokens=False, return_tensors="pt").input_ids
        assert reply.logprobs[1] == pytest.approx(
            -plain(**inputs, labels=target).loss.item() * target.numel(), abs=1e-4
        )
    for request, reply in zip(written, found[len(CHOICES) :], strict=True):
        expected = plain.generate(**tokenizer(request.prompt.text, return_tensors="pt"), max_new_tokens=12)
        assert reply.text == tokenizer.decode(expected[0], skip_special_tokens=True)


def plot(values):
    image, file = Image.new("RGB", (256, 128), "white"), io.BytesIO()
    ImageDraw.Draw(image).line(list(zip(np.linspace(0, 255, len(values)), values, strict=True)), "blue", 3)
    image.save(file, "PNG")
    return file.getvalue()


@torch.no_grad()
def test_a_vision_model_sees_each_plot_and_scores_as_it_does_one_prompt_at_a_time():
    name = "HuggingFaceTB/SmolVLM-256M-Instruct"
    model = load(name, device="cpu")
    plain = transformers.AutoModelForImageTextToText.from_pretrained(name, dtype=torch.float32)
    processor = model.codec.processor
    processor.image_processor.do_image_splitting = False  # one tile in place of nine, to keep the test short
    rising, falling = plot([120, 70, 10]), plot([10, 70, 120])
    shown = [((), 1), ((rising,), 0), ((rising,), 1), ((falling,), 1)]
    requests = [Request(Prompt.of("A pond. ", QUESTIONS[n], *map(Picture, images)), LABELS) for images, n in shown]
    found = replies(model, requests)
    assert abs(found[2].logprobs[0] - found[3].logprobs[0]) > 0.01
    labels = [processor.tokenizer.encode(f" {label}")[-1] for label in LABELS]
    for place in (0, 2):
        prompt = requests[place].prompt
        images = [{"type": "image", "image": Image.open(io.BytesIO(png))} for png in prompt.images]
        turns = [{"role": "user", "content": [*images, {"type": "text", "text": prompt.text}]}]
        inputs = processor.apply_chat_template(
            turns, add_generation_prompt=True, tokenize=True, return_dict=True, return_tensors="pt"
        )
        assert found[place].logprobs == pytest.approx(
            plain(**inputs).logits[0, -1].log_softmax(-1)[labels].tolist(), abs=1e-4
        )
