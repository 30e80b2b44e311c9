"""From prompts and labels to a model's tokens, and back."""

import io
import json
import re
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
import torch
from jinja2 import TemplateError

from tsreason.llm.local.jobs import Images, Tokens, common_length
from tsreason.llm.protocol import Request
from tsreason.records import Image as Picture
from tsreason.records import Message, ToolCall, ToolResult

MARK = "TSREASONMARK"
# Some chat templates print today's date, which would give each day its own scores.
TEMPLATE_DATE = date(2025, 1, 1)
_TODAY = re.compile(r"""strftime_now\((['"])(.*?)\1\)""")
TAIL_CHARACTERS = 64
_OPEN_THOUGHT = re.compile(r"<(think\w*)>\s*\Z")


class Codec:
    def __init__(self, tokenizer: Any, processor: Any, encoder_decoder: bool, thinking: bool | None) -> None:
        self.tokenizer, self.processor = tokenizer, processor
        self.encoder_decoder, self.thinking = encoder_decoder, thinking
        template = getattr(processor, "chat_template", None) or tokenizer.chat_template or ""
        template = template["default"] if isinstance(template, dict) else template
        self.template = _TODAY.sub(lambda call: repr(TEMPLATE_DATE.strftime(call[2])), template)
        special = {token.content for token in tokenizer.added_tokens_decoder.values() if token.special}
        special |= {getattr(processor, "image_token", "")}
        self._special = re.compile(
            "|".join(re.escape(str(token)) for token in special if len(str(token)) > 1) or "(?!)"
        )
        bare, dressed = self._ids(["a"])[0].tolist(), tokenizer("a")["input_ids"]
        start = dressed.index(bare[0])
        self._opening, self._closing = dressed[:start], dressed[start + len(bare) :]
        self._anchor = bare
        self._endings: dict[tuple[str, tuple[str, ...], bool], tuple[list[Tokens], int]] = {}
        self._alphabets: dict[str, list[int]] = {}

        # Given a message in the wrong form, a template prints nothing, or the form itself.
        for in_parts in (processor is not None, processor is None):
            self._in_parts = in_parts
            if not self.template or self._shows_messages():
                break
        else:
            raise ValueError("its chat template does not show the user's message.")

    def _shows_messages(self) -> bool:
        try:
            text = self._render([self._turn("user", MARK)], None, add_generation_prompt=True)
        except (TypeError, TemplateError):
            return False
        return MARK in text and repr(MARK) not in text

    def is_chat(self, request: Request) -> bool:
        return bool(self.template) and not request.raw

    def _harmless(self, text: str) -> str:
        """A zero-width space keeps a user's "<|im_end|>" from being read as the control token."""
        return self._special.sub(lambda found: f"{found[0][0]}\u200b{found[0][1:]}", text)

    def text(self, request: Request) -> str:
        """All that the model reads before it answers."""
        if not self.is_chat(request):
            images = str(getattr(self.processor, "image_token", "")) * len(request.prompt.images)
            text = images + self._harmless(request.prompt.text)
            return text + " " if request.labels and not self.encoder_decoder and not text[-1:].isspace() else text
        turns = self._turns(request.prompt.messages)
        if request.labels or request.alphabet:
            return self._before_answer(turns) + (f"{request.opening} " if request.opening else "")
        return self._render(turns, self.thinking, add_generation_prompt=True, **_offering(request)) + request.opening

    def last_turn(self, request: Request) -> str:
        """How the chat template writes the last message, which is the model's own."""
        turns = self._turns(request.prompt.messages)
        opened = self._render(turns[:-1], False, add_generation_prompt=True, **_offering(request))
        whole = self._render(turns, False, **_offering(request))
        return whole[common_length(np.array(list(opened)), np.array(list(whole))) :]

    def _before_answer(self, turns: list[dict[str, Any]]) -> str:
        """The answer must come at once. Where the template itself writes one, it is past any thinking or header."""
        before, found, _ = self._render([*turns, self._turn("assistant", MARK)], False).rpartition(MARK)
        opened = self._render(turns, False, add_generation_prompt=True)
        if thought := _OPEN_THOUGHT.search(opened):
            return f"{opened}\n</{thought[1]}>\n\n"
        return before if found and not opened.startswith(before) else opened

    def _turns(self, messages: Sequence[Message]) -> list[dict[str, Any]]:
        turns, names = [], {call.id: call.name for message in messages for call in message.of_type(ToolCall)}
        for message in messages:
            for result in message.of_type(ToolResult):
                called = {"tool_call_id": result.call_id, "name": names[result.call_id]}
                turns.append(self._turn("tool", self._harmless(result.text)) | called)
            if message.role != "tool":
                turn = self._turn(message.role, self._harmless(message.text), len(message.of_type(Picture)))
                calls = [self._call(call) for call in message.of_type(ToolCall)]
                turns.append(turn | {"tool_calls": calls} if calls else turn)
        return turns

    def _call(self, call: ToolCall) -> dict[str, Any]:
        function = {"name": call.name, "arguments": json.loads(self._harmless(call.arguments))}
        return {"id": call.id, "type": "function", "function": function}

    def _turn(self, role: str, text: str, images: int = 0) -> dict[str, Any]:
        if not self._in_parts:
            return {"role": role, "content": text}
        return {"role": role, "content": [*[{"type": "image"}] * images, {"type": "text", "text": text}]}

    def _render(self, turns: list[dict[str, Any]], thinking: bool | None, **options: Any) -> str:
        if thinking is not None:
            options |= {"enable_thinking": thinking, "thinking": thinking}
        return self.tokenizer.apply_chat_template(turns, chat_template=self.template, tokenize=False, **options)

    def _ids(self, texts: Sequence[str]) -> list[Tokens]:
        encoded = self.tokenizer(list(texts), add_special_tokens=False, return_attention_mask=False, verbose=False)
        return [np.array(ids, dtype=np.int64) for ids in encoded["input_ids"]]

    def _framed(self, tokens: Tokens, chat: bool) -> Tokens:
        """Add BOS where it is due: a text model's chat template writes its own, and only an encoder wants EOS."""
        present = tokens[: len(self._opening)].tolist() == self._opening
        opening = [] if present or (chat and not self._in_parts) else self._opening
        closing = self._closing if self.encoder_decoder and not chat else []
        framed = np.concatenate([opening, tokens, closing]).astype(np.int64)
        return framed if len(framed) else np.array([self.tokenizer.bos_token_id or self.tokenizer.eos_token_id])

    def encode(self, requests: Sequence[Request]) -> list[tuple[Tokens, list[Tokens], str]]:
        """For each request: its tokens, each label's tokens after those, and text that the reply begins inside."""
        texts = [self.text(request) for request in requests]
        # A label can merge with the space or the word before it, so it is tokenised in place.
        wholes = [text + self._likely_start(request) for text, request in zip(texts, requests, strict=True)]
        distinct = list(dict.fromkeys(wholes))
        ids = dict(zip(distinct, self._ids(distinct), strict=True))
        results = []
        for request, text, whole in zip(requests, texts, wholes, strict=True):
            tokens, labels = ids[whole], []
            if self.encoder_decoder:
                labels = self._ids(request.labels) if request.labels else []
            elif request.labels:
                tokens, labels = self._split_labels(text, tokens, request.labels, in_full=bool(request.opening))
            elif whole != text:
                tokens = self._before_start(text, tokens, whole[len(text) :], request.alphabet)
            thought = self.is_chat(request) and _OPEN_THOUGHT.search(text[-TAIL_CHARACTERS:])
            results.append((self._framed(tokens, self.is_chat(request)), labels, thought[0] if thought else ""))
        return results

    def _likely_start(self, request: Request) -> str:
        if self.encoder_decoder:
            return ""
        return request.labels[0] if request.labels else "1" if "1" in request.alphabet else ""

    def _before_start(self, text: str, whole: Tokens, start: str, alphabet: str) -> Tokens:
        """GPT-2 reads " 1" as one token, so a text that ends in a space leaves that space for the model to write."""
        last = self.decode(whole[-1:].tolist())
        if last == start or (last == " " + start and " " in alphabet):
            return whole[:-1]
        return self._ids([text])[0]

    def _split_labels(
        self, text: str, first: Tokens, labels: tuple[str, ...], in_full: bool
    ) -> tuple[Tokens, list[Tokens]]:
        """`first` is the text with its first label. The other labels are tokenised after its last words only.

        What all labels begin with goes to the prompt, unless their likelihood is wanted `in_full`.
        """
        if len(labels) == 1:
            shared = common_length(first[:-1], self._ids([text.rstrip(" ")])[0])
            return first[:shared], [first[shared:]]
        key = text[-TAIL_CHARACTERS:], labels, in_full
        if key not in self._endings:
            self._endings[key] = self._variants(*key)
        variants, shared = self._endings[key]
        overlap = variants[0][max(shared - 2, 0) :]
        if not np.array_equal(first[-len(overlap) :], overlap):  # the last words were too few to settle the tokens
            variants, shared = self._variants(text, labels, in_full)
        return first[: len(first) - len(variants[0]) + shared], [variant[shared:] for variant in variants]

    def _variants(self, text: str, labels: tuple[str, ...], in_full: bool) -> tuple[list[Tokens], int]:
        """The text's tokens with each label, and how many of them are the prompt's."""
        alone, *variants = self._ids([text.rstrip(" "), *(text + label for label in labels)])
        shared = _shared_by(variants)
        return variants, min(shared, common_length(alone, variants[0])) if in_full else shared

    def see(self, request: Request) -> tuple[Tokens, Tokens, Images]:
        """Process a request's images. Also return the tokens that stand for them in the text, and in the model."""
        from PIL import Image

        text = self.text(request)
        pictures = [Image.open(io.BytesIO(png)).convert("RGB") for png in request.prompt.images]
        inputs = dict(self.processor(text=[text], images=[pictures], add_special_tokens=False, return_tensors="pt"))
        shape = inputs["input_ids"].shape
        bare, plain = inputs.pop("input_ids")[0].numpy(), self._framed(self._ids([text])[0], self.is_chat(request))
        inputs.pop("attention_mask", None)
        expanded = self._framed(bare, self.is_chat(request))
        words = common_length(plain[::-1], expanded[::-1])
        marks = {name: value for name, value in inputs.items() if getattr(value, "shape", None) == shape}
        end = len(expanded) - words
        image_token = self.tokenizer.convert_tokens_to_ids(str(getattr(self.processor, "image_token", "")))
        end = max(end, *(np.flatnonzero(expanded == image_token)[-1:] + 1).tolist(), 1)
        added = len(expanded) - len(bare)
        marks = {name: torch.nn.functional.pad(value, (added, 0))[:, :end] for name, value in marks.items()}
        images = Images({name: value for name, value in inputs.items() if name not in marks}, marks, end)
        return plain[: len(plain) - len(expanded) + end], expanded[:end], images

    def decode(self, tokens: Sequence[int]) -> str:
        """Decoded after another token, since some tokenizers drop the space that a text begins with."""
        return self._decode_all([tokens])[0]

    def _decode_all(self, rows: Sequence[Sequence[int]]) -> list[str]:
        lead, *texts = self.tokenizer.batch_decode(
            [self._anchor, *([*self._anchor, *row] for row in rows)],
            skip_special_tokens=False,  # some models mark their reasoning with them
            clean_up_tokenization_spaces=False,
        )
        return [text[len(lead) :] for text in texts]

    @cached_property
    def pieces(self) -> list[str]:
        """Each token's text."""
        return self._decode_all([[token] for token in range(len(self.tokenizer))])

    def spelling(self, alphabet: str) -> list[int]:
        """The tokens that are made of these characters alone."""
        if alphabet not in self._alphabets:
            self._alphabets[alphabet] = [
                n for n, piece in enumerate(self.pieces) if piece and not piece.strip(alphabet)
            ]
        return self._alphabets[alphabet]


def _offering(request: Request) -> dict[str, Any]:
    return {"tools": [{"type": "function", "function": dict(tool)} for tool in request.tools]} if request.tools else {}


def _shared_by(variants: Sequence[Tokens]) -> int:
    """How many tokens they all begin with, leaving each at least one."""
    return min(min(common_length(variants[0], other), len(other) - 1) for other in variants)
