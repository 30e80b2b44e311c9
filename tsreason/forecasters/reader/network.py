"""The reader: a frozen sentence encoder with small trained adapters, and heads that link mentions into events.

It sees words only, so it serves any series, and any weights of the patch decoder.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from tsreason.errors import RunError
from tsreason.forecasters.reader.events import CHANGES, DEGREES, LINKS, ROLES
from tsreason.forecasters.reader.mentions import KINDS, Mention

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS, HEADS, WIDTH, MAX_TOKENS = 6, 12, 384, 256
REACH = 8  # links know how many mentions apart they are, up to this many


def _download(name: str) -> str:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(ENCODER, name), str):
        return cached
    try:
        return hf_hub_download(ENCODER, name)
    except Exception as error:  # the hub's errors have no common base
        raise RunError(f"patch-text needs {ENCODER} (90 MB), and could not download it: {error}") from error


@cache
def tokenizer() -> Any:
    from tokenizers import Tokenizer

    loaded = Tokenizer.from_file(_download("tokenizer.json"))
    loaded.no_padding()
    loaded.enable_truncation(MAX_TOKENS)
    return loaded


class Batch(NamedTuple):
    """Texts laid end to end, so that only attention pays for padding."""

    tokens: Tensor  # (tokens, 3): the id, the position, and 1 + the kind of mention or 0
    padded: Tensor  # (texts, longest): indices into the tokens, or -1
    mentions: Tensor  # (texts, most mentions): the index of each mention's first token, or -1


def pad(rows: Sequence[Sequence[Any]], fill: Any = -1) -> Tensor:
    width = max(1, *map(len, rows))
    return torch.tensor([[*row, *[fill] * (width - len(row))] for row in rows])


def batch_of(texts: Sequence[tuple[str, Sequence[Mention]]]) -> Batch:
    tokens: list[list[int]] = []
    padded, firsts = [], []
    for text, mentions in texts:
        shown, at, spans = "", 0, []
        for mention in mentions:
            shown += text[at : mention.start]
            words = mention.stand_in or text[mention.start : mention.stop]
            spans.append((len(shown), len(shown) + len(words) - 1))
            shown, at = f"{shown}{words} ", mention.stop
        encoded = tokenizer().encode(shown + text[at:])
        rows = [[token, position, 0] for position, token in enumerate(encoded.ids)]
        found = []
        for mention, span in zip(mentions, spans, strict=True):
            first, last = map(encoded.char_to_token, span)
            found.append(-1 if first is None or last is None else len(tokens) + first)
            for row in rows[first : last + 1] if found[-1] >= 0 else ():
                row[2] = 1 + KINDS.index(mention.kind)
        padded.append(range(len(tokens), len(tokens) + len(rows)))
        firsts.append(found)
        tokens += rows
    return Batch(torch.tensor(tokens), pad(padded), pad(firsts))


class _Adapted(nn.Module):
    """Frozen linear layers side by side, with a low-rank change (Hu et al., 2021). Only the change is saved."""

    weight: Tensor
    bias: Tensor

    def __init__(self, frozen: dict[str, Tensor], names: Sequence[str], rank: int) -> None:
        super().__init__()
        for part in ("weight", "bias"):
            self.register_buffer(part, torch.cat([frozen[f"{name}.{part}"] for name in names]), persistent=False)
        self.down = nn.Linear(self.weight.shape[1], rank, bias=False)
        self.up = nn.Parameter(torch.zeros(self.weight.shape[0], rank))

    def forward(self, states: Tensor) -> Tensor:
        return torch.addmm(functional.linear(states, self.weight, self.bias), self.down(states), self.up.T)


def _norm(frozen: dict[str, Tensor], name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(WIDTH, eps=1e-12)
    norm.load_state_dict({part: frozen[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias")})
    return norm


class _Layer(nn.Module):
    """BERT's. Written out because importing transformers takes longer than the whole forecast."""

    def __init__(self, frozen: dict[str, Tensor], at: str, rank: int) -> None:
        super().__init__()
        self.attend = _Adapted(frozen, [f"{at}.attention.self.{part}" for part in ("query", "key", "value")], 2 * rank)
        self.mix = _Adapted(frozen, [f"{at}.attention.output.dense"], rank)
        self.widen = _Adapted(frozen, [f"{at}.intermediate.dense"], rank)
        self.narrow = _Adapted(frozen, [f"{at}.output.dense"], rank)
        self.attended, self.fed = _norm(frozen, f"{at}.attention.output"), _norm(frozen, f"{at}.output")

    def forward(self, states: Tensor, padded: Tensor) -> Tensor:
        real = padded >= 0
        rows = self.attend(states).index_select(0, padded.flatten().clamp(min=0)).float()
        query, key, value = rows.view(*padded.shape, 3, HEADS, -1).permute(2, 0, 3, 1, 4)
        with torch.autocast(states.device.type, enabled=False):  # the fused bf16 kernel is slow on a CPU at this size
            blocked = torch.where(real, 0.0, -1e4)[:, None, None]
            mixed = (query @ key.mT * query.shape[-1] ** -0.5 + blocked).softmax(-1) @ value
        mixed = mixed.transpose(1, 2).reshape(-1, WIDTH).index_select(0, real.flatten().nonzero()[:, 0])
        states = self.attended(states + self.mix(mixed))
        return self.fed(states + self.narrow(functional.gelu(self.widen(states))))


class Scores(NamedTuple):
    """Logits for each mention, shaped (texts, mentions, choices). One mention of each event carries its change."""

    role: Tensor
    change: Tensor
    degree: Tensor
    past: Tensor
    links: Tensor  # (texts, mentions, links, mentions): a mention that points at itself has no such link


class Network(nn.Module):
    words: Tensor
    positions: Tensor

    def __init__(self, rank: int = 16, hidden: int = 192) -> None:
        from safetensors.torch import load_file

        super().__init__()
        frozen = load_file(_download("model.safetensors"))
        first_segment = frozen["embeddings.token_type_embeddings.weight"][0]
        positions = frozen["embeddings.position_embeddings.weight"] + first_segment
        self.register_buffer("words", frozen["embeddings.word_embeddings.weight"], persistent=False)
        self.register_buffer("positions", positions, persistent=False)
        self.kinds = nn.Embedding(1 + len(KINDS), WIDTH, padding_idx=0)
        self.kinds.weight.data *= 0.02
        self.embedded = _norm(frozen, "embeddings")
        self.layers = nn.ModuleList(_Layer(frozen, f"encoder.layer.{layer}", rank) for layer in range(LAYERS))
        self.mention = nn.Sequential(nn.LayerNorm(2 * WIDTH), nn.Linear(2 * WIDTH, hidden), nn.GELU())
        self.role = nn.Linear(hidden, len(ROLES))
        self.pointers = nn.Linear(hidden, 2 * len(LINKS) * 32)
        self.distance = nn.Embedding(2 * REACH + 1, len(LINKS))
        self.distance.weight.data.zero_()
        self.sizes = [len(CHANGES), len(DEGREES), 2]
        self.event = nn.Sequential(nn.Linear(2 * hidden, hidden), nn.GELU(), nn.Linear(hidden, sum(self.sizes)))

    def encode(self, batch: Batch) -> list[Tensor]:
        """Each layer's states, shaped (tokens, width)."""
        ids, positions, kinds = batch.tokens.T
        states = [self.embedded(self.words[ids] + self.positions[positions] + self.kinds(kinds))]
        for layer in self.layers:
            states.append(layer(states[-1], batch.padded))
        return states[1:]

    def forward(self, batch: Batch) -> Scores:
        batch = Batch(*(part.to(self.words.device) for part in batch))
        layers = self.encode(batch)
        # The encoder was trained to blur its last layer into one sentence vector, so a middle layer is read too.
        states = self.mention(torch.cat([layers[layer][batch.mentions] for layer in (3, -1)], dim=-1))
        query, key = self.pointers(states).unflatten(-1, (2, len(LINKS), -1)).unbind(2)
        order = torch.arange(states.shape[1], device=states.device)
        apart = self.distance((order - order[:, None]).clamp(-REACH, REACH) + REACH).transpose(1, 2)
        links = (torch.einsum("bilw,bjlw->bilj", query, key) / 4 + 4 * apart).float()
        links = links.masked_fill((batch.mentions < 0)[:, None, None], -1e4)
        sized = links[:, :, LINKS.index("size")].softmax(-1).to(states.dtype) @ states
        change, degree, past = self.event(torch.cat([states, sized], dim=-1)).float().split(self.sizes, dim=-1)
        return Scores(self.role(states).float(), change, degree, past, links)
