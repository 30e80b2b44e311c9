"""The data behind a page's item browser: an index, and packs that the page unzips only when an item is opened."""

import base64
import gzip
import json
import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from tsreason import timeline
from tsreason.analysis.boards import Board, Entry
from tsreason.analysis.forecasts.scaling import parts
from tsreason.analysis.results import Results
from tsreason.records import Answer, Floats, ForecastTarget, Item, Question, Series, ToolTurn
from tsreason.reporting.ladder import items as ladder_items
from tsreason.reporting.tables.cells import label
from tsreason.runs.entrants.language.code_tool import code_of

PACK = 128  # items, or series
LEVELS = 2000  # a forecast is drawn to this fraction of its truth's range
EXAMPLE_FORECASTS = 6
_OUTCOMES = {"unparsed": "u", "failed": "f", "too_long": "l", "cut": "c", "missing": "m", "unreached": "n"}


def packed(content: Any) -> str:
    """JSON, gzipped, in base64: small, and with no character that could end a script element."""
    text = json.dumps(content, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=3, mtime=0)).decode()


class Pool(dict[Hashable, int]):
    """Stores each distinct value once, and gives its place."""

    def __missing__(self, value: Hashable) -> int:
        return self.setdefault(value, len(self))


def _finite(values: Floats) -> list[float | None]:
    return np.where(np.isfinite(values), values, None).tolist()  # type: ignore[call-overload]


def _readings(values: Floats, decimals: int | None) -> dict[str, Any]:
    """Rounded values take about half the room as the changes of a count of their last digit."""
    if decimals is not None and 0 <= decimals < 10:
        present = np.isfinite(values)
        counts = np.round(values[present] * 10**decimals)
        if np.array_equal(counts / 10**decimals, values[present]) and (abs(counts) < 2**50).all():
            changes = np.full(len(values), None)
            changes[present] = np.diff(counts, prepend=0).astype(int).tolist()
            return {"changes": changes.tolist(), "divisor": 10**decimals}
    return {"values": _finite(values)}


def drawn(series: Series, bare: bool = False, first: int = 0, compact: bool = False) -> dict[str, Any]:
    """What a page needs to plot a series, from the step `first` on."""
    length, start, freq = len(series.values) - first, series.start, series.freq
    if bare or not (start and freq):
        times = None
    elif timeline.is_plain(freq):
        times = timeline.labels(timeline.label(start, freq, first), freq, length)
    else:
        times = timeline.labels(start, freq, len(series.values))[first:]
    channels = [
        {
            **_readings(one.values[first:], one.decimals if compact else None),
            "name": one.name,
            "unit": "" if bare else one.unit,
        }
        for one in series.channels
    ]
    return {"channels": channels, "times": times, "first": first}


def _first_shown(target: ForecastTarget) -> int:
    """A forecast is drawn with its recent history only, so a long series need not be stored whole."""
    return max(target.origin - max(4 * target.horizon, 100), 0)


def _outcome(question: Item[Question] | None, answer: Answer | None) -> str:
    if answer is None:
        return " "
    if answer.status in _OUTCOMES:
        return _OUTCOMES[answer.status]
    if question is None:
        return "s"
    score = answer.score(question.target)
    return "r" if score == 1 else "p" if score else "w"


def _partial_scores(questions: Mapping[int, Item[Question]], answers: Mapping[int, Answer], outcomes: str) -> Any:
    """By position, for the answers that are partly right."""
    return {at: round(answers[at].score(questions[at].target), 2) for at, one in enumerate(outcomes) if one == "p"}


def _examples(board: Board) -> Iterator[int]:
    """The first item of each task, from different groups where possible, and the first of each kind of forecast."""
    yield from ladder_items.examples(board)
    seen: set[int] = set()
    for task, items in board.tasks.items():
        if task != "forecast":
            yield (chosen := next((at for at in items.tolist() if board.groups[at, 0] not in seen), int(items[0])))
            seen.add(board.groups[chosen, 0])
    kinds = {board.data.items[at].kind: at for at in reversed(board.forecasts.tolist())}
    yield from sorted(kinds.values())[:EXAMPLE_FORECASTS]


def _featured(results: Results) -> int:
    """The entry whose forecasts are drawn first: the best one that reads captions, the oracle, or simply the best.

    With no forecasts, it is the highest on the ladder.
    """
    readers = {score.model for score in results.benefits if score.against == "history" and score.estimate.value}
    readers -= {name for name, _ in results.fallbacks}
    ranked = [one.score for one in results.standings if one.score.task == "forecast"]
    ranked += [one.score for one in results.ladder.standings]
    names = [entry.name for entry in results.board.entries]
    order = [score.model for score in ranked if score.condition == "caption"] + names
    return names.index(next((name for name in order if name in readers), ranked[0].model if ranked else names[0]))


def _index(results: Results, columns: Sequence[tuple[int, Entry, str]]) -> dict[str, Any]:
    board, texts = results.board, Pool()
    items, questions = board.data.items, board.data.having(Question)
    captions = {at: item.target.text("caption", "numbers") for at, item in board.data.having(ForecastTarget).items()}
    fields = {name: [texts[getattr(item, name)] for item in items] for name in ("task", "kind")}
    fields |= {
        name: [texts[getattr(item.traits, name)] for item in items] for name in ("domain", "skill", "difficulty")
    }
    fields["question"] = [texts[captions.get(at, item.question)] for at, item in enumerate(items)]
    fields["options"] = [
        texts["\n".join(item.target.options) if at in questions else ""] for at, item in enumerate(items)
    ]
    fields["setting"] = [texts[board.data.series[item.series_ids[0]].setting] for item in items]
    fields["level"] = [texts["" if item.traits.level is None else f"level {item.traits.level}"] for item in items]
    outcomes = []
    for place, entry, condition in columns:
        answers = entry.answers[condition]
        codes = "".join(_outcome(questions.get(at), answers.get(at)) for at in range(len(items)))
        outcomes.append([place, condition, codes, _partial_scores(questions, answers, codes)])
    return {
        "pack": PACK,
        "models": [label(results, entry.name) for entry in board.entries],
        "details": [entry.settings.get("detail") or "numbers" for entry in board.entries],
        "featured": _featured(results),
        "ids": [item.id for item in items],
        "sets": board.sets.tolist(),
        "fields": fields,
        "texts": list(texts),
        "outcomes": outcomes,
        "examples": list(_examples(board)),
    }


def _turn(turn: ToolTurn, texts: Pool) -> dict[str, Any]:
    """A call that was not run has no output."""
    codes = [call.arguments if (code := code_of(call)) is None else code for call in turn.calls]
    calls = [[texts[code], texts[output]] for code, output in zip_longest(codes, turn.results, fillvalue="")]
    return {"text": texts[turn.text], "calls": calls}


def _said(item: Item[Any], answer: Answer, texts: Pool) -> dict[str, Any]:
    """One reply, with the turns before it."""
    shown = {"reply": texts[answer.reply], "said": "" if answer.choice is None else item.target.spell(answer.choice)}
    return shown | ({"turns": [_turn(turn, texts) for turn in answer.turns]} if answer.turns else {})


def _answer(entry: Entry, position: int, item: Item[Any], answer: Answer, texts: Pool, grid: Any) -> dict[str, Any]:
    # Prompts about one series share every paragraph but the last.
    on_ladder = item.traits.level is not None
    paragraphs = ladder_items.paragraphs(answer.prompt) if on_ladder else answer.prompt.split("\n\n")
    shown: dict[str, Any] = {"status": answer.status, "prompt": [texts[part] for part in paragraphs]}
    if answer.samples:
        shown["samples"] = [_said(item, one, texts) | {"outcome": _outcome(item, one)} for one in answer.samples]
    shown |= _said(item, answer, texts)
    if on_ladder and answer.status == "ok" and answer.condition == "series":
        shown["marks"] = ladder_items.marks(item.target, answer.choice)
    if answer.probabilities:
        shown["odds"] = [round(float(odds), 3) for odds in answer.probabilities]
    if answer.quantiles is not None:
        steps = (answer.quantiles[:, ::4].T - grid[0]) / grid[1]
        shown["deciles"] = np.clip(steps, -1e9, 1e9).round().astype(int).tolist()
        error = float(entry.values(answer.condition, "crps")[position])
        shown["crps"] = float(f"{error:.3g}") if math.isfinite(error) else None
    return shown


def _grid(board: Board, item: Item) -> tuple[float, float]:
    """The zero and the step with which a forecast is stored as small whole numbers."""
    history, truth = parts(board.data, item)
    values = np.concatenate([history[-len(truth) :], truth])
    values = values[np.isfinite(values)]
    return (float(values.min()), float(np.ptp(values) or abs(values[0]) or 1) / LEVELS) if len(values) else (0.0, 1.0)


def _target(board: Board, item: Item[Any]) -> dict[str, Any]:
    target = item.target
    if isinstance(target, Question):
        return {
            "options": target.options,
            "right": target.right_reply,
            "instruction": "" if target.options else target.instruction,
            "truth": None if item.traits.level is None else ladder_items.marks(target, target.answer),
        }
    window = {
        "origin": target.origin,
        "horizon": target.horizon,
        "affected": target.affected,
        "first": _first_shown(target),
    }
    return {"forecast": window, "grid": _grid(board, item), "captions": dict(target.captions)}


def _item_pack(board: Board, positions: Iterable[int], columns: Sequence[tuple[int, Entry, str]], series: Pool) -> Any:
    texts, items = Pool(), []
    for position in positions:
        item = board.data.items[position]
        shown = _target(board, item)
        shown |= {
            "evidence": item.evidence,
            "bare": item.bare,
            "tags": item.traits.tags,
            "checked": item.traits.checked,
        }
        shown["series"] = [series[name] for name in item.series_ids]
        given = ((entry, entry.answers[condition].get(position)) for _, entry, condition in columns)
        shown["answers"] = [
            answer and _answer(entry, position, item, answer, texts, shown.get("grid")) for entry, answer in given
        ]
        items.append(shown)
    return {"items": items, "texts": list(texts)}


def packs(results: Results) -> Iterator[tuple[str, str]]:
    """Each pack's name and content."""
    board, series = results.board, Pool()
    columns = [(place, entry, condition) for place, entry in enumerate(board.entries) for condition in entry.answers]
    yield "index", packed(_index(results, columns))
    positions = range(len(board.data.items))
    for number, first in enumerate(positions[::PACK]):
        yield f"items-{number}", packed(_item_pack(board, positions[first : first + PACK], columns, series))
    used = [board.data.series[str(name)] for name in series]
    firsts = {at: _first_shown(item.target) for at, item in board.data.having(ForecastTarget).items()}
    latest_first = sorted(positions, key=lambda at: -firsts.get(at, 0))
    starts = {name: firsts.get(at, 0) for at in latest_first for name in board.data.items[at].series_ids}
    on_ladder = {name for at in board.ladder.tolist() for name in board.data.items[at].series_ids}
    for number, first in enumerate(range(0, len(used), PACK)):
        pack = [
            drawn(one, first=starts[one.id], compact=one.id in on_ladder) | {"caption": one.texts.caption}
            for one in used[first : first + PACK]
        ]
        yield f"series-{number}", packed(pack)
