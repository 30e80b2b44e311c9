"""The file of Context is Key (Williams et al., 2024): JSON Lines, one forecast with its text to a row."""

import json
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from tsreason.records import Channel, ForecastTarget, Item, Provenance, Series, Texts, Traits


def is_cik(row: Mapping[str, Any]) -> bool:
    return {"past_time", "future_time", "metric_scaling"} <= row.keys()


def _target(text: str) -> tuple[str, dict[str, float | None]]:
    """The last column is the one to forecast."""
    return list(json.loads(text).items())[-1]


def _bounds(row: Mapping[str, Any]) -> list[dict[str, Any]]:
    bounds = [
        {"side": side, "steps": None, "values": float(row[key])}
        for side, key in (("lower", "constraint_min"), ("upper", "constraint_max"))
        if row.get(key) is not None and np.isfinite(row[key])
    ]
    if row.get("constraint_variable_max_index"):
        steps, values = row["constraint_variable_max_index"], row["constraint_variable_max_values"]
        bounds.append({"side": "upper", "steps": steps, "values": values})
    return bounds


def read_forecast(row: Mapping[str, Any]) -> tuple[Series, Item]:
    """The caption is the row's background, scenario and constraints."""
    import pandas as pd

    (column, past), (_, future) = _target(row["past_time"]), _target(row["future_time"])
    times = pd.to_datetime([*past, *future], format="ISO8601")
    freq = pd.infer_freq(times)
    if freq is None:
        raise ValueError("its timestamps are not evenly spaced")
    affected = tuple(sorted({int(step) for step in row.get("region_of_interest") or ()}))
    bounds = _bounds(row)
    if not all(0 <= step < len(future) for steps in (affected, *(b["steps"] or () for b in bounds)) for step in steps):
        raise ValueError("it names a step outside its horizon")
    name = f"{row['name']}-{row['seed']}"
    caption = "\n".join(text.strip() for key in ("background", "scenario", "constraints") if (text := row.get(key)))
    series = Series(
        name,
        (Channel(np.array([*past.values(), *future.values()], dtype=np.float64)),),
        setting="" if column.isdigit() or column == "value" else column,
        start=times[0].isoformat(),
        freq=freq,
        texts=Texts(forecast_caption=caption),
        provenance=Provenance(role="forecast", scenario=row["name"], split="test"),
    )
    scoring = {
        "metric": "rcrps",
        "weight": float(Fraction(row["weight"])),
        "scaling": float(row["metric_scaling"]),
        "region": list(affected),
        "bounds": bounds,
    }
    season = max(int(row.get("seasonal_period") or 1), 1)
    target = ForecastTarget(len(past), len(future), season, {"numbers": caption}, affected=affected, scoring=scoring)
    task = row["name"]
    return series, Item(name, "forecast", task, name, (name,), target, Traits(group=task, scenario=task, split="test"))
