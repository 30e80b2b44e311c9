"""The reader's network: a pretrained encoder with LoRA adapters, and heads that link mentions into events.

It sees words only, so it serves any series, and any weights of the patch decoder.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from tsreason.forecasters.reader.events import CHANGES, DEGREES, LINKS, ROLES, SHAPES
from tsreason.forecasters.reader.patterns import KINDS
from tsreason.forecasters.reader.views import Shown
from tsreason.llm.local import onednn
from tsreason.llm.local.source import find

MAX_TOKENS = 512
REACH = 8  # links know how many mentions apart they are, up to this many
POINTER = 32  # the width of a link's query and key
EVENT_CHOICES = (len(CHANGES), len(DEGREES), 2, len(SHAPES))


class Batch(NamedTuple):
    tokens: Tensor  # (texts, tokens)
    real: Tensor  # (texts, tokens): 0 for padding
    kinds: Tensor  # (texts, tokens): 1 + the kind of mention, or 0
    mentions: Tensor  # (texts, mentions): each one's first token, or -1


class Scores(NamedTuple):
    """Logits for each mention, shaped (texts, mentions, choices). One mention of each event, its anchor, carries it."""

    role: Tensor
    change: Tensor
    degree: Tensor
    past: Tensor
    shape: Tensor
    links: Tensor  # (texts, mentions, links, mentions): a mention that points at itself has no such link


def pad(rows: Sequence[Sequence[Any]], fill: Any = -1) -> Tensor:
    width = max(1, *map(len, rows))
    return torch.tensor([[*row, *[fill] * (width - len(row))] for row in rows])


def _pretrained(name: str) -> tuple[Any, Any]:
    source = find(name, revision=None, trust_remote_code=False)
    with source.reading():
        tokenizer = AutoTokenizer.from_pretrained(source.name, **source.options)
        return tokenizer, AutoModel.from_pretrained(source.name, dtype=torch.float32, **source.options)


def _train_adapters_and_norms(encoder: nn.Module, rank: int) -> None:
    """The other weights become buffers that are not saved, so a checkpoint holds only what was trained."""
    encoder.pooler = None  # type: ignore[assignment]
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules="all-linear"), encoder)
    for module in encoder.modules():
        if isinstance(module, nn.LayerNorm):
            module.requires_grad_()
        for name, weight in list(module.named_parameters(recurse=False)):
            if not weight.requires_grad:
                delattr(module, name)
                module.register_buffer(name, weight.data, persistent=False)


class Network(nn.Module):
    def __init__(self, encoder: str, rank: int, hidden: int) -> None:
        super().__init__()
        self.tokenizer, self.encoder = _pretrained(encoder)
        _train_adapters_and_norms(self.encoder, rank)
        width = self.encoder.config.hidden_size
        self.kinds = nn.Embedding(1 + len(KINDS), width, padding_idx=0)
        self.kinds.weight.data *= 0.02
        self.mention = nn.Sequential(nn.LayerNorm(2 * width), nn.Linear(2 * width, hidden), nn.GELU())
        self.role = nn.Linear(hidden, len(ROLES))
        self.pointers = nn.Linear(hidden, 2 * len(LINKS) * POINTER)
        self.distance = nn.Embedding(2 * REACH + 1, len(LINKS))
        self.distance.weight.data.zero_()
        self.event = nn.Sequential(nn.Linear(2 * hidden, hidden), nn.GELU(), nn.Linear(hidden, sum(EVENT_CHOICES)))

    def for_reading(self) -> "Network":
        """With faster products, after which it cannot be trained."""
        onednn.speed_up(self.encoder)
        return self

    def batch_of(self, texts: Sequence[Shown]) -> Batch:
        """A mention past the token limit has no first token."""
        sizes = {"padding": True, "pad_to_multiple_of": 4, "truncation": True, "max_length": MAX_TOKENS}
        encoded = self.tokenizer([shown.text for shown in texts], return_tensors="pt", **sizes)
        kinds, firsts = torch.zeros_like(encoded["input_ids"]), []
        for row, shown in enumerate(texts):
            firsts.append([-1] * len(shown.spans))
            for at, (start, end, kind) in enumerate(shown.spans):
                first, last = encoded.char_to_token(row, start), encoded.char_to_token(row, end)
                if first is not None and last is not None:
                    kinds[row, first : last + 1], firsts[row][at] = 1 + kind, first
        return Batch(encoded["input_ids"], encoded["attention_mask"], kinds, pad(firsts))

    def _mention_states(self, batch: Batch) -> Tensor:
        """Shaped (texts, mentions, hidden). The last layer is bent to its pretraining, so an earlier is read too."""
        words = self.encoder.get_input_embeddings()(batch.tokens) + self.kinds(batch.kinds)
        layers = self.encoder(inputs_embeds=words, attention_mask=batch.real, output_hidden_states=True).hidden_states
        both = torch.cat([layers[2 * (len(layers) - 1) // 3], layers[-1]], dim=-1)
        return self.mention(both[torch.arange(len(both))[:, None], batch.mentions])

    def _links(self, states: Tensor, present: Tensor) -> Tensor:
        query, key = self.pointers(states).unflatten(-1, (2, len(LINKS), POINTER)).unbind(2)
        order = torch.arange(states.shape[1], device=states.device)
        apart = self.distance((order - order[:, None]).clamp(-REACH, REACH) + REACH).transpose(1, 2)
        links = (torch.einsum("bilw,bjlw->bilj", query, key) / 4 + 4 * apart).float()
        return links.masked_fill(~present[:, None, None], -1e4)

    def forward(self, batch: Batch) -> Scores:
        batch = Batch(*(part.to(self.kinds.weight.device) for part in batch))
        states = self._mention_states(batch)
        links = self._links(states, batch.mentions >= 0)
        sizes = links[:, :, LINKS.index("size")].softmax(-1).to(states.dtype) @ states
        change, degree, past, shape = self.event(torch.cat([states, sizes], dim=-1)).float().split(EVENT_CHOICES, -1)
        return Scores(self.role(states).float(), change, degree, past, shape, links)
