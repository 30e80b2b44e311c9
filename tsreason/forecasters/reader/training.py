"""Training the reader to find the events of labelled notes."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tsreason.errors import InputError, listing, tell
from tsreason.forecasters.reader.checkpoint import KIND, load_network, read_design
from tsreason.forecasters.reader.events import CHANGES, DEGREES, ENDS, LINKS, ROLES, SHAPES, Event
from tsreason.forecasters.reader.network import Batch, Network, pad
from tsreason.forecasters.reader.notes import Example, note_files, read_notes
from tsreason.forecasters.reader.variation import joined, varied
from tsreason.forecasters.reader.views import VIEWS, Shown, show
from tsreason.forecasters.training import fit
from tsreason.training import checkpoints
from tsreason.training.state import Log
from tsreason.training.trainer import Schedule, is_main_process

SIZES = {"rank": 24, "hidden": 256}
TRAINED_VIEWS = ("as written", "stand-ins", "in a message")
SURE = 0.8  # the lowest at which under 2% of the development notes of benchmarks/reader.py are misread
HELD_OUT = 20  # one series in so many, with its notes, is for validation
JOINED_SHARE = 0.12  # of the examples are two notes on one series, run together
POOL = 6  # a batch is one of so many that are drawn and sorted by length, which spares padding
IGNORED = -100
ROLE, END_ROLE, CHANGE, DEGREE, PAST, SHAPE, FIRST_LINK = range(7)  # the columns of a mention's labels

Labels = list[list[int]]
Labelled = tuple[Batch, Tensor]


def _anchor(event: Event) -> str:
    """The part of an event whose mention carries its change, and points to the others."""
    parts = ("start", "end", "length", "extra", "size") if event.weekdays else ("start", "end", "length", "size")
    return next((part for part in parts if getattr(event, part)), "extra")


def _can_be_learnt(example: Example) -> bool:
    """Whether it has a mention, and no two of its events are anchored at the same one."""
    anchors = {getattr(event, _anchor(event)) for event in example.events}
    return bool(example.mentions) and len(anchors) == len(example.events)


def _labels(example: Example) -> Labels:
    rows = [[IGNORED, IGNORED, 0, *[IGNORED] * (3 + len(LINKS))] for _ in example.mentions]
    for event in example.events:
        at = {part: example.mentions.index(one) for part in ("start", *LINKS) if (one := getattr(event, part))}
        anchor = _anchor(event)
        if event.end:
            rows[at["end"]][END_ROLE] = ENDS.index(event.end_role)
        degree = DEGREES.index(event.degree) if event.change in ("up", "down") and not event.size else IGNORED
        choices = [CHANGES.index(event.change), degree, int(event.past), SHAPES.index(event.shape)]
        rows[at[anchor]][ROLE] = ROLES.index({"start": event.start_role, "end": event.end_role}.get(anchor, anchor))
        rows[at[anchor]][CHANGE:] = [*choices, *(at.get(link, at[anchor]) for link in LINKS)]
    return rows


def _batch(network: Network, rows: Sequence[tuple[Shown, Labels]]) -> Labelled:
    """The labels are shaped (texts, mentions, columns)."""
    batch = network.batch_of([shown for shown, _ in rows])
    labels = pad([labels for _, labels in rows], [IGNORED] * (FIRST_LINK + len(LINKS)))
    return batch, labels.masked_fill((batch.mentions < 0)[..., None], IGNORED)


def _logits(network: Network, batch: Batch) -> list[Tensor]:
    scores = network(batch)
    end_role = scores.role[..., [ROLES.index(name) for name in ENDS]]
    return [scores.role, end_role, scores.change, scores.degree, scores.past, scores.shape, *scores.links.unbind(2)]


def loss(network: Network, data: Labelled) -> Tensor:
    batch, labels = data
    parts = zip(_logits(network, batch), labels.unbind(-1), strict=True)
    losses = [functional.cross_entropy(got.flatten(0, 1), truth.flatten(), reduction="sum") for got, truth in parts]
    return torch.stack(losses).sum() / len(labels)


def misread(network: Network, batches: Sequence[Labelled]) -> float:
    """The share of notes with any wrong label, the degree of a guess aside."""
    wrong = []
    for batch, labels in batches:
        chosen = torch.stack([part.argmax(-1).cpu() for part in _logits(network, batch)], dim=-1)
        chosen[..., DEGREE] = labels[..., DEGREE]
        wrong.append(((chosen != labels) & (labels != IGNORED)).flatten(1).any(1))
    return float(torch.cat(wrong).float().mean())


@dataclass(frozen=True)
class _Notes:
    """Examples to draw from."""

    examples: list[Example]
    by_series: dict[tuple[str, ...], list[Example]]

    @classmethod
    def of(cls, examples: list[Example]) -> "_Notes":
        by_series = defaultdict(list)
        for example in examples:
            by_series[example.subjects].append(example)
        return cls(examples, by_series)

    def draw(self, rng: np.random.Generator) -> tuple[Shown, Labels]:
        example = self.examples[rng.integers(len(self.examples))]
        if rng.random() < JOINED_SHARE:
            others = self.by_series[example.subjects]
            example = joined(example, others[rng.integers(len(others))])
        text, subject = varied(example, rng)
        view = VIEWS[TRAINED_VIEWS[rng.integers(len(TRAINED_VIEWS))]]
        return show(text, example.mentions, subject, view), _labels(example)


def _stressed_notes(source: Path) -> list[Example]:
    examples = read_notes(source)
    unplaced = [words for example in examples for words in example.unplaced]
    if unplaced and not source.is_relative_to(checkpoints.bundled(KIND)):
        tell([f"Notes with these marks teach it not to act, as it knows no such time or number: {listing(unplaced)}."])
    if not (usable := [example for example in examples if _can_be_learnt(example)]):
        raise InputError(f"{source} holds no note with a time or a number.")
    return usable


def _held_out(example: Example) -> bool:
    return zlib.crc32(example.subjects[0].encode()) % HELD_OUT == 0


def _validation(network: Network, examples: Sequence[Example]) -> list[Labelled]:
    rows = [(show(one.text, one.mentions, one.subjects[-1], VIEWS["stand-ins"]), _labels(one)) for one in examples]
    rows.sort(key=lambda row: len(row[0].text))
    return [_batch(network, rows[first : first + 32]) for first in range(0, len(rows), 32)]


def _fingerprint(source: Path) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in note_files(source))).hexdigest()[:16]


def train(out: Path, stressed: Mapping[Path, float], schedule: Schedule, batch_size: int, start: Path | str) -> Log:
    """One round, which writes a checkpoint to `out`.

    `stressed` are files or folders of notes, with the share of a batch that each gets. The bundled notes fill the
    rest, so that they are not forgotten. `start` is a checkpoint folder, or the name of a pretrained encoder.
    """
    folder = checkpoints.bundled(KIND) / "notes"
    extras = [_Notes.of(_stressed_notes(source)) for source in stressed]
    examples = [example for example in read_notes(folder) if _can_be_learnt(example)]
    bundled = _Notes.of([example for example in examples if not _held_out(example)])
    design: dict[str, Any] = read_design(start)["network"] if isinstance(start, Path) else {"encoder": start, **SIZES}
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(schedule.seed)
        network = load_network(start) if isinstance(start, Path) else Network(**design)
    validation = _validation(network, [example for example in examples if _held_out(example)])

    def source_of(rng: np.random.Generator) -> _Notes:
        if not extras:
            return bundled
        shares = list(stressed.values())
        return [*extras, bundled][rng.choice(len(extras) + 1, p=[*shares, 1 - sum(shares)])]

    def draw(rng: np.random.Generator) -> Labelled:
        sources = [source_of(rng) for _ in range(POOL * batch_size)]
        pool = sorted((source.draw(rng) for source in sources), key=lambda row: len(row[0].text))
        first = batch_size * int(rng.integers(POOL))
        return _batch(network, pool[first : first + batch_size])

    identity = {
        "notes": [_fingerprint(source) for source in (folder, *stressed)],
        "batch_size": batch_size,
        "start": checkpoints.digest(start) if isinstance(start, Path) else start,
    }
    log = fit(
        network, draw, loss, schedule, validate=lambda model: misread(model, validation), out=out, identity=identity
    )
    if is_main_process():
        config = {"network": design, "views": TRAINED_VIEWS, "sure": SURE, "training": asdict(schedule) | identity}
        checkpoints.save(out, KIND, config, {name: weight.half() for name, weight in network.state_dict().items()})
    return log
