"""A user's table as forecast items: rolling origins, and the notes that were known at each."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd

from tsreason.errors import InputError, listing
from tsreason.io.store.columns import make_dataset
from tsreason.io.tables.notes import Notes
from tsreason.io.tables.reading import Table
from tsreason.io.tables.timing.frequency import clock_of, future_index
from tsreason.io.tables.timing.steps import DAY, Step, period_edges, step_of
from tsreason.records import Channel, Dataset, ForecastTarget, History, Item, Provenance, Series, Texts, Traits
from tsreason.render.templates import macros
from tsreason.runs.backtests.blocks import block_size
from tsreason.runs.backtests.note_choice import Chooser

LEAST_HISTORY = 2  # MASE's scale needs one change
DEFAULT_WINDOWS = 20
MAX_WINDOWS = 2_000_000


def origins(length: int, horizon: int, windows: int | None, stride: int) -> range:
    """The last window ends with the series. By default, as many as fit in its last quarter, from 1 to 20."""
    last = length - horizon
    if windows is None:
        windows = int(np.clip((length // 4 - horizon) // stride + 1, 1, DEFAULT_WINDOWS))
    return range(last, LEAST_HISTORY - 1, -stride)[:windows][::-1]


def _calendar(index: pd.DatetimeIndex | None) -> tuple[str, str]:
    """The start and frequency that `timeline` turns back into this index, in local time."""
    if index is None:
        return "", ""
    step, first = step_of(index.freq), index[0].tz_localize(None)
    assert step is not None
    if step.unit == "M":  # no alias keeps a day of the month, so these are dated by their month
        return first.replace(day=1).isoformat(), f"{step.count}MS".removeprefix("1" * (step.count == 1))
    if step.unit == "us" and step.count < DAY:  # counted back from the end, where the forecasts are
        first = index[-1].tz_localize(None) - (index[-1] - index[0])
    name, _, anchor = index.freqstr.partition("-")
    return first.isoformat(), name if name.endswith("W") or (anchor == "JAN" and name.endswith("S")) else index.freqstr


def _cutoffs(index: pd.DatetimeIndex, starts: Sequence[int], period: Step | None) -> pd.DatetimeIndex:
    """The moment by which a note must have ended, for each window.

    That is its first timestamp, unless a step may be dated by its end, as weeks and month ends are. A note from
    within such a step could tell its value, so the cutoff is the end of the day of the step before.
    If the steps are periods that the rows were resampled to, it is known where each begins.
    """
    if period and period.length > DAY:
        edges = period_edges(int(clock_of(index[:1], period)[0]), period, len(index))[list(starts)]
        begins = pd.DatetimeIndex(edges.astype("datetime64[us]"))
        return begins.tz_localize(index.tz, ambiguous=np.ones(len(edges), bool), nonexistent="shift_forward")
    step = step_of(index.freq)
    if step and (step.unit in ("ME", "BME", "SME", "M") or (step.unit == "us" and step.count > DAY)):
        return index[np.array(starts) - 1].normalize() + pd.DateOffset(days=1)
    return index[list(starts)]


@lru_cache(maxsize=1024)
def _placebo(words: int) -> str:
    """Whole sentences, about as long as the notes that they stand in for."""
    chosen = []
    for sentence in cycle(macros("notes.j2").placebo().strip().split("\n")):
        chosen.append(sentence)
        words -= len(sentence.split())
        if words < 4:
            break
    return " ".join(chosen)


def _captions(
    history: History, starts: Sequence[int], horizon: int, period: Step | None, chooser: Chooser, delay: pd.Timedelta
) -> list[str]:
    if history.index is None:
        raise InputError("Notes are matched to forecasts by date, and the series have no timestamps. Check --time.")
    notes, line = chooser.notes, macros("notes.j2").shown
    cutoffs = _cutoffs(history.index, starts, period)
    edges = history.index.append(future_index(history.index, 1)).tz_localize(None).as_unit("us").asi8
    begins = cutoffs.tz_localize(None).as_unit("us").asi8
    chooser.known_until = max(chooser.known_until, int(begins[-1]) - delay // pd.Timedelta(microseconds=1))
    captions = []
    for start, begin, known in zip(starts, begins, notes.before(history.id, cutoffs - delay), strict=True):
        chosen = chooser.choose(known, int(begin), int(edges[start + horizon]))
        captions.append("\n".join(line(notes.labels[at], notes.texts[at]) for at in chosen))
    return captions


def _item(history: History, origin: int, horizon: int, group: str, caption: str | None) -> Item:
    texts = [{"numbers": text} for text in (caption, _placebo(len(caption.split())))] if caption else [{}, {}]
    kind = "backtest" if caption is None else "notes" if caption else "no-notes"
    name, target = f"{history.id}@{origin}", ForecastTarget(origin, horizon, history.season or 1, texts[0], texts[1])
    return Item(name, "forecast", kind, name, (history.id,), target, Traits(group))


def rolling_dataset(
    table: Table,
    horizon: int,
    windows: int | None,
    stride: int,
    notes: Notes | None = None,
    max_notes: int | None = None,
    notes_delay: float = 0,
) -> Dataset:
    """One item for each series and origin. The dataset's notes account for every window that could not be used."""
    planned = {one.id: origins(len(one.values), horizon, windows, stride) for one in table.histories}
    if (total := sum(map(len, planned.values()))) > MAX_WINDOWS:
        raise InputError(f"That is {total:,} windows, and the limit is {MAX_WINDOWS:,}. Lower --windows.")
    if not total:
        longest = max(len(one.values) for one in table.histories)
        raise InputError(
            f"A horizon of {horizon:,} needs a series of {horizon + LEAST_HISTORY:,} steps or more, "
            f"and the longest in {table.name} has {longest:,}."
        )
    used = [one for one in table.histories if planned[one.id]]
    items: list[Item] = []
    chooser = Chooser(notes, max_notes) if notes else None
    calendars: dict[int, tuple[str, str]] = {}  # series often share one index
    for history in used:
        starts = [at for at in planned[history.id] if not np.isnan(history.values[at : at + horizon]).all()]
        captions: Sequence[str | None] = [None] * len(starts)
        if chooser and starts:
            captions = _captions(history, starts, horizon, table.period, chooser, pd.Timedelta(days=notes_delay))
        block = block_size(len(starts), horizon, stride)
        for count, (origin, caption) in enumerate(zip(starts, captions, strict=True)):
            group = history.id if len(used) > 1 else f"block {1 + count // block}"
            items.append(_item(history, origin, horizon, group, caption))
        if id(history.index) not in calendars:
            calendars[id(history.index)] = _calendar(history.index)

    remarks = [f"{len(items):,} windows of {horizon:,} steps in {len(used):,} series.", *table.notes]
    if short := [name for name, starts in planned.items() if not starts]:
        remarks.append(f"Series too short for one window were left out: {listing(short)}.")
    if windows and (fewer := [name for name, starts in planned.items() if 0 < len(starts) < windows]):
        remarks.append(f"These series are too short for {windows:,} windows and have fewer: {listing(fewer)}.")
    if total > len(items):
        remarks.append(f"Windows with no reading to score were left out: {total - len(items):,}.")
    if used[0].season is None:
        remarks.append("With no timestamps the season is 1, for MASE and for seasonal models. Set it with --season.")
    if chooser:
        remarks += _note_remarks(chooser, items)
    series = []
    for one in used:
        channels, (start, freq) = (Channel(one.values, unit=one.unit),), calendars[id(one.index)]
        provenance = Provenance(role="forecast")
        series.append(Series(one.id, channels, one.setting, start, freq, Texts(), provenance, one.covariates))
    return make_dataset(Path(table.name).name, series, items, remarks)


def _note_remarks(chooser: Chooser, items: Sequence[Item]) -> list[str]:
    notes = chooser.notes
    noted = sum(item.kind == "notes" for item in items)
    if not noted and chooser.expired:
        raise InputError(
            "No note bears on a window: the times that they name are long over by the first origin. "
            "Give more --windows, or --max-notes 3 to show the latest notes anyway."
        )
    if not noted:
        earliest = (
            f"No window has a note that ends in time. The last window sees those that end before {chooser.cutoff}, "
            f"and the earliest note ends on {notes.labels[0]}."
        )
        raise InputError(" ".join([earliest, *notes.remarks]))
    return [f"{noted:,} of the {len(items):,} windows are shown a note.", *notes.remarks, *chooser.remarks()]
