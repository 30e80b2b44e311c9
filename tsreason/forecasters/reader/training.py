"""Training the reader to find the events of labelled captions."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tsreason.forecasters.reader.events import CHANGES, DEGREES, LINKS, ROLES, Event
from tsreason.forecasters.reader.forecaster import KIND
from tsreason.forecasters.reader.mentions import mentions
from tsreason.forecasters.reader.network import ENCODER, Batch, Network, batch_of, pad, tokenizer
from tsreason.forecasters.reader.wording import Example, Wording
from tsreason.forecasters.training import fit
from tsreason.training import checkpoints
from tsreason.training.state import Log
from tsreason.training.trainer import Schedule, is_main_process

SHAPE = {"rank": 16, "hidden": 192}
VALIDATION_CAPTIONS = 512
IGNORED = -100
ROLE, CHANGE, DEGREE, PAST, FIRST_LINK = range(5)  # the columns of a mention's labels

Labelled = tuple[Batch, Tensor]


def words() -> list[str]:
    """The encoder's whole words, without the commonest, which carry grammar, and without dates and numbers."""
    known = (tokenizer().id_to_token(token) for token in range(2500, 20_000, 3))
    return [word for word in known if word.isascii() and word.isalpha() and not mentions(word)]


def _anchor(event: Event) -> str | None:
    """The part of an event whose mention carries its change, and points to the others."""
    parts = ("start", "end", "length", "extra", "size") if event.weekdays else ("start", "end", "length", "size")
    return next((part for part in parts if getattr(event, part)), None)


def _labels(example: Example) -> list[list[int]]:
    rows = [[IGNORED, 0, *[IGNORED] * (2 + len(LINKS))] for _ in example.mentions]
    place = {mention.start: at for at, mention in enumerate(example.mentions)}
    for event in example.events:
        if (anchor := _anchor(event)) is None:
            continue
        at = {part: place[mention.start] for part in ("start", *LINKS) if (mention := getattr(event, part))}
        for part, number in at.items():
            rows[number][ROLE] = ROLES.index({"start": event.start_role, "end": event.end_role}.get(part, part))
        degree = DEGREES.index(event.degree) if event.change in ("up", "down") and not event.size else IGNORED
        links = [at.get(link, at[anchor]) for link in LINKS]
        rows[at[anchor]][CHANGE:] = [CHANGES.index(event.change), degree, int(event.past), *links]
    return rows


def labelled(examples: Sequence[Example]) -> Labelled:
    """The labels are shaped (texts, mentions, columns)."""
    batch = batch_of([(example.text, example.mentions) for example in examples])
    return batch, pad([_labels(example) for example in examples], [IGNORED] * (FIRST_LINK + len(LINKS)))


def _logits(network: Network, batch: Batch) -> list[Tensor]:
    scores = network(batch)
    return [scores.role, scores.change, scores.degree, scores.past, *scores.links.unbind(2)]


def loss(network: Network, data: Labelled) -> Tensor:
    batch, labels = data
    parts = zip(_logits(network, batch), labels.unbind(-1), strict=True)
    total = sum(
        functional.cross_entropy(logits.flatten(0, 1), truth.flatten(), reduction="sum") for logits, truth in parts
    )
    return torch.as_tensor(total) / len(labels)


def misread(network: Network, data: Labelled) -> float:
    """The share of captions with any wrong label."""
    batch, labels = data
    chosen = torch.stack([part.argmax(-1).cpu() for part in _logits(network, batch)], dim=-1)
    return float(((chosen != labels) & (labels != IGNORED)).flatten(1).any(1).float().mean())


def train(out: Path, wording: Path, schedule: Schedule, batch_size: int, start: Path | None) -> Log:
    """Write a checkpoint to `out`, with the weights that misread the fewest validation captions."""
    shape = checkpoints.read_config(start, KIND).get("network", SHAPE) if start else SHAPE
    vocabulary = words()
    training, validation = (Wording(wording, split, vocabulary) for split in ("training", "validation"))
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(schedule.seed)
        network = Network(**shape)
    if start:
        checkpoints.load_weights(start, network)
    fixed = random.Random(0)
    examples = sorted((validation.draw(fixed) for _ in range(VALIDATION_CAPTIONS)), key=lambda one: len(one.text))
    held_out = [labelled(examples[first : first + 64]) for first in range(0, len(examples), 64)]

    def draw(rng: np.random.Generator) -> Labelled:
        quick = random.Random(int(rng.integers(2**62)))
        return labelled([training.draw(quick) for _ in range(batch_size)])

    def validate(model: Network) -> float:
        return float(np.mean([misread(model, data) for data in held_out]))

    identity = {
        "wording": hashlib.sha256(wording.read_bytes()).hexdigest()[:16],
        "batch_size": batch_size,
        "start": checkpoints.digest(start) if start else None,
    }
    log = fit(network, draw, loss, schedule, validate=validate, out=out, identity=identity)
    if is_main_process():
        config = {"encoder": ENCODER, "network": shape, "training": asdict(schedule) | identity}
        checkpoints.save(out, KIND, config, {name: weight.half() for name, weight in network.state_dict().items()})
    return log
