"""How often the reader of `patch-text` gets a note right, leaves it unused, or changes the forecast wrongly.

python benchmarks/reader.py development [--model FOLDER] [--list]
python benchmarks/reader.py test

A row of benchmarks/notes/*.jsonl has a model-written note, its series, and the `truth` that its writer meant: windows,
each with what happens in it. The truth is planted in a seasonal series here, with none of the reader's code.
"""

import argparse
import json
import re
import time
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

import tsreason
from tsreason.forecasters.calendar import Calendar
from tsreason.forecasters.readings import in_words
from tsreason.records import History

SIZES = {"D": (140, 28, 7), "h": (504, 48, 24), "W-MON": (104, 13, 1), "MS": (60, 12, 1)}  # history, horizon, season
WEEK = dict(zip("mon tue wed thu fri sat sun".split(), (0.95, 1.0, 1.03, 1.06, 1.2, 0.8, 0.6), strict=True))  # noqa: SIM905
CLOSE = 0.02  # of the usual level, for two forecasts to be the same
# A past event that is taken out of the history moves the forecast a little, whichever way that is done.
CLOSE_AFTER_A_PAST_EVENT = 0.07
REWRITINGS = {
    "lower case": str.lower,
    "upper case": str.upper,
    "spacing": lambda note: "  " + note.replace(" ", "  ").replace(",  ", " , ") + " \n",
    "final stop": lambda note: note.rstrip(".!") if note[-1] in ".!" else note if note[-1] == "?" else note + ".",
}


@dataclass(frozen=True)
class Case:
    row: dict
    history: History  # with the truth's past events in it, and the note as its caption
    usual: History
    times: pd.DatetimeIndex

    @property
    def horizon(self):
        return len(self.times) - len(self.history.values)


def _window(entry, times):
    """Which steps an entry of the truth covers, and what it does there."""
    first, last, change = re.fullmatch(r"(.+?)\.\.(\d[\d :T-]*\d)? (\D.*)", entry).groups()
    end = times[-1] if last is None else pd.Timestamp(last) + pd.Timedelta(hours=23 * (len(last) == 10))
    return np.asarray((times >= pd.Timestamp(first)) & (times <= end)), change


def planted(values, row, times):
    """The values under the truth. A direction with no size is taken as 25%."""
    for entry in row["truth"]:
        inside, change = _window(entry, times)
        number = float(found[0]) if (found := re.search(r"-?[\d.]+", change)) else 0.0
        if change.startswith("ramp"):
            built = np.cumsum(inside) / max(inside.sum(), 1)
            values = values * (1 + built * (number - 1)) if "x" in change else values + built * number
            continue
        if change.startswith("like"):
            changed = values * WEEK[change[5:8].lower()] / np.array(list(WEEK.values()))[times.weekday]
        else:
            factor = {"up": 1.25, "down": 0.75, "ignore": 2.5}.get(change, number)
            by_sign = {"+": values + number, "-": values + number, "=": 0 * values + number}
            by_sign |= {"<": np.minimum(values, number), ">": np.maximum(values, number)}
            changed = by_sign.get(change[0], values * factor)
        values = np.where(inside, changed, values)
    return values


def case_of(row):
    origin, horizon, season = SIZES[row["step"]]
    past = pd.date_range(end=row["last"], periods=origin, freq=row["step"])
    times = pd.date_range(past[0], periods=origin + horizon, freq=row["step"])
    usual = row["level"] * (1 + np.random.default_rng(0).normal(0, 0.01, len(times)))
    if row["step"] in ("D", "h"):
        usual *= np.array(list(WEEK.values()))[times.weekday] * (
            1 + 0.2 * np.sin(times.hour.to_numpy() / 24 * 2 * np.pi)
        )
    plain = History(usual[:origin], index=past, season=season, setting=row["about"])
    return Case(row, replace(plain, values=planted(usual, row, times)[:origin], caption=row["note"]), plain, times)


def median(model, history, horizon):
    try:
        return model.predict([history], horizon).median[0]
    except tsreason.InputError:  # a date that can be read two ways
        return model.predict([replace(history, caption="")], horizon).median[0]


def outcome(model, case):
    """Right at every step; missed, if each step is right or as it is with no note; or else wrong."""
    origin, row = len(case.history.values), case.row
    told, untold = (median(model, one, case.horizon) for one in (case.history, replace(case.history, caption="")))
    usual = median(model, case.usual, case.horizon)
    wanted = planted(np.concatenate([case.usual.values, usual]), row, case.times)[origin:]
    has_past = not np.allclose(case.history.values, case.usual.values)
    close = abs(row["level"]) * (CLOSE_AFTER_A_PAST_EVENT if has_past else CLOSE)
    right = np.abs(told - wanted) <= close * np.maximum(np.abs(wanted / row["level"]), 1)
    for inside, change in (_window(entry, case.times) for entry in row["truth"]):
        if change in ("up", "down"):
            right[inside[origin:]] = (np.sign(told - usual) == np.sign(wanted - usual))[inside[origin:]]
    unchanged = np.isclose(told, untold, rtol=1e-4)
    if not row["truth"]:
        return "right" if unchanged.all() else "wrong"
    if right.all() and not (unchanged.all() and not has_past and not np.allclose(wanted, usual)):
        return "right"
    return "missed" if (right | unchanged).all() else "wrong"


def reading(model, case, note):
    try:
        (found,) = model.read([replace(case.history, caption=note)], case.horizon)
    except tsreason.InputError as error:
        return [str(error)], []
    calendar = Calendar(case.history, case.horizon)
    return [in_words(one, calendar) for one in found.adjustments], [one.reason for one in found.unused]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", help="development, test, or a file of your own")
    parser.add_argument("--model", default="patch-text")
    parser.add_argument("--list", action="store_true", help="show each note that is not read rightly")
    given = parser.parse_args()
    path = Path(given.set) if Path(given.set).is_file() else Path(__file__).parent / "notes" / f"{given.set}.jsonl"
    cases = [case_of(json.loads(line)) for line in path.read_text(encoding="utf-8").splitlines()]
    model = tsreason.load_forecaster(given.model)
    model.read([replace(cases[0].history, caption="Shut on 1 May")], 1)  # loads the network
    counts, changed, seconds = Counter(), Counter(), []
    for case in cases:
        started = time.perf_counter()
        median(model, case.history, case.horizon)
        seconds.append(time.perf_counter() - started)
        result, (read, reasons) = outcome(model, case), reading(model, case, case.row["note"])
        counts.update([("all", result), ("bearing" if case.row["truth"] else "not bearing", result)])
        for name, rewrite in REWRITINGS.items():
            changed[name] += reading(model, case, rewrite(case.row["note"]))[0] != read
        if given.list and result != "right":
            print(result.upper(), *(case.row[key] for key in ("about", "step", "last", "note", "truth")), sep=" | ")
            print("     ", read, set(reasons))
    for group in ("all", "bearing", "not bearing"):
        total = sum(count for (own, _), count in counts.items() if own == group)
        shares = (
            f"{name} {counts[group, name]} ({counts[group, name] / total:.1%})" for name in ("right", "missed", "wrong")
        )
        print(f"{group}, {total} notes:", ", ".join(shares))
    print("Readings changed by", ", ".join(f"{name}: {count}" for name, count in changed.items()))
    print(f"Seconds for a forecast with a note: median {np.median(seconds):.2f}, most {max(seconds):.2f}")


if __name__ == "__main__":
    main()
