"""The files of Merrill et al. (2024): etiology, questions about one or two series, and series with captions.

Each row also holds the Python that drew its series. That code is never read.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache, partial
from importlib.resources import files
from typing import Any

import numpy as np

from tsreason import timeline
from tsreason.errors import InputError
from tsreason.io.importers import fields
from tsreason.io.importers.foreign import Reader
from tsreason.io.importers.items import Entry
from tsreason.io.text import read_yaml
from tsreason.records import SPLITS, Channel, Floats, ForecastTarget, Item, Series, Traits
from tsreason.records.targets.choice import Choice

HISTORY_SHARE = 0.8
DIGITS = 4  # significant ones, of the values that a question shows
NOISE = 1e-12  # the share of the largest value below which a number is only an error of arithmetic
_METADATA = ("start", "end", "frequency", "units")
_WHOLE_CAPTIONS = (
    "These captions describe the whole series, the part to be forecast included, "
    "so a gain from a caption may come from hindsight. --detail metadata shows only the subject."
)


def is_merrill(row: Mapping[str, Any]) -> bool:
    """A user's own item has an `answer`, whatever else it has."""
    marks = {"uuid", "description_tiny", "generator", "answer_index"}
    return "series" in row and "answer" not in row and ("description" in row or "uuid" in row) and bool(marks & {*row})


@cache
def _wording() -> dict[str, str]:
    return read_yaml(str(files("tsreason_prompts") / "merrill.yaml"))


@lru_cache(maxsize=4096)
def _setting(start: str, end: str, frequency: str, length: int) -> dict[str, str]:
    """Timestamps, if the three free texts agree with the length to within a step. Otherwise the texts themselves."""
    with suppress(ValueError, OverflowError):
        first, freq = fields.timing(start, frequency)
        if first and timeline.is_plain(freq):
            before, after = timeline.times(first, freq, np.array([length - 2, length]))
            if before <= np.datetime64(fields.iso_time(end)) <= after:
                return {"start": first, "freq": freq}
    stated = {"frequency": frequency, "start": start, "end": end}
    return {"setting": ", ".join(f"{name} {value}" for name, value in stated.items() if value)}


def _said(row: Mapping[str, Any], field: str) -> str:
    value = row.get(field)
    lines = value if isinstance(value, list) else [value]
    return "\n".join(fields.text(line, field) for line in lines)


def _places(size: float, digits: int) -> int:
    """The decimal places that give a number of this size so many significant digits."""
    return digits - 1 - int(np.floor(np.log10(size))) if size else 0


def _decimals(values: Floats) -> int:
    """Enough for a typical value, and for the changes of a series that lies far from zero."""
    sizes = np.abs(values[~np.isnan(values) & (values != 0)])
    if not len(sizes):
        return 0
    typical = max(np.median(sizes), sizes.max() / 1000)
    spread = np.nanmax(values) - np.nanmin(values)
    low, high = np.nanpercentile(values, [25, 75])  # a spike must not flatten the rest
    usual_spread = high - low if high - low > NOISE * sizes.max() else 0
    return max(0, _places(typical, DIGITS), _places(spread, DIGITS - 1), _places(usual_spread, DIGITS - 2))


def _rounded(values: Floats, decimals: int) -> Floats:
    """To so many decimals, or to more where a small value would keep under two significant digits."""
    sizes, rounded = np.abs(values), values.round(decimals)
    for at in np.flatnonzero((sizes < 10.0 ** (1 - decimals)) & (sizes > NOISE * np.nanmax(sizes))):
        rounded[at] = round(float(values[at]), _places(sizes[at], 2))
    return rounded


def _series(row: Mapping[str, Any], values: Floats, subject: str = "", **about: Any) -> Series:
    metadata = row["metadata"] if isinstance(row.get("metadata"), dict) else {}
    start, end, frequency, unit = (" ".join(str(metadata.get(name) or "").split()) for name in _METADATA)
    timing = dict(_setting(start, end, frequency, len(values)))
    setting = ", ".join(filter(None, (subject, timing.pop("setting", ""))))
    return fields.series_of([Channel(values, unit=unit)], {"unit": unit, "setting": setting, **timing, **about})


def _forecast(series: Series, id: str, traits: Traits) -> Entry:
    origin = int(HISTORY_SHARE * len(series.values))
    if origin < 2 or any(np.isnan(part).all() for part in np.split(series.values, [origin])):
        raise InputError("its series has too few readings to forecast the last fifth from the rest")
    from tsreason.io.tables.timing.steps import parse_step

    season = parse_step(series.freq).season if series.freq else 1
    told = series.texts
    texts = {"metadata": told.title, "short": told.short_caption, "long": told.caption, "numbers": told.caption}
    target = ForecastTarget(origin, len(series.values) - origin, season, {k: text for k, text in texts.items() if text})
    series = replace(series, provenance=replace(series.provenance, role="forecast"))
    return [series], Item(id, "forecast", "description", id, (series.id,), target, traits)


def _entry(split: str, row: Mapping[str, Any], number: int) -> Entry:
    texts = {"caption": "description", "short_caption": "description_short", "title": "description_tiny"}
    about = {name: _said(row, field) for name, field in texts.items()} | {"caption_source": "model-written"}
    values = fields.values(row["series"], "series")
    decimals = _decimals(values)
    is_forecast = "options" not in row and "question" not in row
    # The subject would give away an etiology item's description, and is a caption to a forecast.
    subject = " ".join(about["title"].split()).rstrip(".") if "question" in row else ""
    series = _series(row, values if is_forecast else _rounded(values, decimals), subject, **about, split=split)
    id, group = f"row-{number}", _said(row, "uuid") or fields.content_id(values)
    traits = Traits(group, domain=_said(row, "scenario_category"), split=split)
    if is_forecast:
        return _forecast(series, id, traits)
    options = fields.options(row["options"])
    if "question" not in row:
        target, question = Choice(options, 0), _wording()["etiology"]
        return [series], Item(id, "etiology", "description", id, (series.id,), target, traits, question, bare=True)
    if not (question := _said(row, "question")):
        raise InputError("its question is blank")
    index = row["answer_index"]
    target = Choice(options, fields.answer(int(index) if isinstance(index, str) else index, options))
    item = Item(
        id, "qa", "one-series", id, (series.id,), target, replace(traits, skill=_said(row, "category")), question
    )
    if "new_series" not in row:
        return [series], item
    changed = fields.values(row["new_series"], "new_series")
    # Rounded alike where that keeps its digits, so that the values which did not change look the same.
    changed = _rounded(changed, decimals if _decimals(changed) <= decimals + 1 else _decimals(changed))
    twin = _series(row, changed, subject, role="twin", caption=_said(row, "counterfactual"), split=split)
    return [series, twin], replace(item, task="whatif", kind="two-series", series_ids=(series.id, twin.id))


def reader(name: str) -> Reader:
    """A file that is called train, val or test holds that split."""
    split = fields.SPLIT_NAMES.get(name.lower(), name.lower())
    return Reader(partial(_entry, split if split in SPLITS else ""), forecast_note=_WHOLE_CAPTIONS)
