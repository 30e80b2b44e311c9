"""What `patch-text` gains from captions, beside the oracle: on generated items, and on real series with known effects.

python benchmarks/captions.py generated --split test
python benchmarks/captions.py real --data-dir DIR --set final
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

import tsreason
from tsreason import timeline
from tsreason.analysis.forecasts.metrics import crps, seasonal_scale
from tsreason.forecasters.effects import apply, no_effect
from tsreason.records import Effect, Floats, History
from tsreason.tasks.context.items import draw

DAY_STYLES = ("%Y-%m-%d", "{day} %B", "%B {day}", "{day} %B %Y", "%b {day}, %Y", "%A {day} %B")
HOUR_STYLES = ("%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S", "%H:%M on {day} %B", "%B {day} at %I %p")


@dataclass(frozen=True)
class Case:
    kind: str
    history: History  # with its caption
    truth: Floats
    affected: list[int]
    effect: Effect | None
    placebo: str = ""


def generated(split: str, count: int, detail: str) -> Iterator[Case]:
    for series, item in draw(count, 0, split):
        context = item.target
        assert context is not None
        past, future = np.split(series.values, [context.origin])
        index = timeline.index(series.start, series.freq, context.origin)
        history = History(past, "", index, context.season, series.setting, series.unit, context.captions[detail])
        yield Case(item.kind, history, future, list(context.affected), context.effect, context.placebos[detail])


def real_series(folder: Path) -> list[tuple[pd.Series, int]]:
    """Each series with its season."""
    bike = pd.read_csv(next((folder / "bike").glob("*hour*.csv")))
    hours = pd.to_datetime(bike["dteday"], format="%m/%d/%y") + pd.to_timedelta(bike["hr"], unit="h")
    rentals = bike["cnt"].set_axis(hours).asfreq("h", fill_value=0).astype(float)
    loads = [pd.read_csv(folder / "ett" / f"ETTh{n}.csv", index_col=0, parse_dates=True).asfreq("h") for n in (1, 2)]
    hourly = [rentals, loads[0]["LUFL"].clip(lower=0), loads[1]["HUFL"].clip(lower=0)]
    return [(series, 24) for series in hourly] + [(series.resample("D").sum(), 7) for series in hourly]


def real_case(kind: str, text: str, series: pd.Series, season: int, rng: np.random.Generator) -> Case:
    origin, horizon = (336, 48) if season == 24 else (140, 28)
    cut = series.iloc[(offset := rng.integers(len(series) - origin - horizon)) : offset + origin + horizon]
    usual, effect = cut.to_numpy(), no_effect(len(cut))
    first = origin + int(rng.integers(1, horizon // 2))
    last = first + int(rng.integers(2, horizon // 3))
    affected = range(first, len(cut) if kind in ("cap", "floor") else last + 1)
    if kind.startswith("past"):
        last = origin - int(rng.integers(2, 4))
        first, affected = last - horizon // 2, range(origin, len(cut))
    elif kind == "ending":
        first, affected = origin - horizon, range(last + 1, len(cut))
    percent, times = int(rng.integers(6, 15)) * 5, int(rng.integers(2, 5))
    amount = round(float(usual[:origin].mean()) * 0.7, 1)
    level = round(float(np.quantile(usual[origin - horizon : origin], 0.25 if kind == "cap" else 0.75)), 1)
    up, down = 1 + percent / 100, 1 - percent / 100
    scales = {"zero": 0, "past_zero": 0, "up": up, "past_up": up, "down": down, "ending": down, "times": times}
    effect.scale[first : last + 1] = scales.get(kind, 1)
    effect.shift[first : last + 1] = amount * (kind == "add")
    if kind in ("cap", "floor"):
        (effect.upper if kind == "cap" else effect.lower)[first:] = level
    values = apply(usual[:, None], effect)[:, 0]
    style = str(rng.choice(HOUR_STYLES if season == 24 else DAY_STYLES))
    a, b, c = (cut.index[at].strftime(style).format(day=cut.index[at].day) for at in (first, last, last + 1))
    length = f"{last - first + 1} {'hours' if season == 24 else 'days'}"
    caption = text.format(a=a, b=b, c=c, n=length, p=percent, k=times, d=amount, v=level)
    history = History(values[:origin], index=cut.index[:origin], season=season, caption=caption)
    if kind == "placebo":
        return Case("irrelevant", history, values[origin:], [], None, caption)
    return Case(kind, history, values[origin:], [step - origin for step in affected], effect)


def real(folder: Path, name: str) -> Iterator[Case]:
    captions = yaml.safe_load(Path(__file__).with_name("real_captions.yaml").read_text(encoding="utf-8"))[name]
    rng, sources = np.random.default_rng(0), real_series(folder)
    for kind, texts in captions.items():
        for text in texts:
            for series, season in sources:
                yield real_case(kind, text, series, season, rng)


def score(cases: list[Case], name: str) -> pd.DataFrame:
    """Scaled CRPS of each case: in the affected stretch, and over the whole horizon for the placebo."""
    model, oracle = tsreason.load_forecaster(name), tsreason.load_forecaster("oracle")
    by_horizon, rows, seconds = defaultdict(list), [], 0.0
    for case in cases:
        by_horizon[len(case.truth)].append(case)
    for horizon, some in by_horizon.items():
        histories = [case.history for case in some]
        forecasts = {"history": model.predict([replace(one, caption="") for one in histories], horizon)}
        forecasts["placebo"] = model.predict(histories, horizon, [case.placebo for case in some])
        started = time.process_time()
        forecasts["caption"] = model.predict(histories, horizon)
        seconds += time.process_time() - started
        forecasts["oracle"] = oracle.predict_with(histories, horizon, [case.effect for case in some])
        for at, case in enumerate(some):
            scale = seasonal_scale(case.history.values, case.history.season or 1)
            row = {"kind": case.kind, "text": case.history.caption, "has placebo": bool(case.placebo)}
            for condition, forecast in forecasts.items():
                steps = case.affected or slice(None)
                row[condition] = crps(case.truth[steps], forecast.quantiles[at][steps]) / scale
                row[f"whole {condition}"] = crps(case.truth, forecast.quantiles[at]) / scale
            rows.append(row)
    print(f"{len(cases) / seconds:.0f} captioned forecasts a CPU second")
    return pd.DataFrame(rows)


def show(scores: pd.DataFrame) -> None:
    relevant = scores[scores["kind"] != "irrelevant"]
    means = pd.concat([relevant, relevant.assign(kind="all")]).groupby("kind", sort=False).mean(numeric_only=True)
    table = means[["history", "caption", "oracle"]].copy()
    table["cut"] = 1 - means["caption"] / means["history"]
    table["share"] = (means["history"] - means["caption"]) / (means["history"] - means["oracle"])
    table["whole-horizon cut"] = 1 - means["whole caption"] / means["whole history"]
    print(f"{len(relevant)} items with a relevant caption", table.round(3), sep="\n")
    placebos = scores[scores["has placebo"]]
    change = placebos["whole placebo"].sum() / placebos["whole history"].sum() - 1
    moved = (~np.isclose(placebos["whole placebo"], placebos["whole history"], rtol=1e-3, equal_nan=True)).sum()
    print(f"placebo: error {change:+.2%}; {moved} of {len(placebos)} forecasts moved")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", choices=["generated", "real"])
    parser.add_argument("--model", default="patch-text")
    parser.add_argument("--split", default="validation")
    parser.add_argument("--items", type=int, default=1200)
    parser.add_argument("--detail", default="numbers")
    parser.add_argument("--data-dir", type=Path, help="with bike/ and ett/")
    parser.add_argument("--set", default="development", choices=["development", "final"])
    options = parser.parse_args()
    if options.source == "real" and options.data_dir is None:
        parser.error("real needs --data-dir")
    made = options.source == "generated"
    cases = generated(options.split, options.items, options.detail) if made else real(options.data_dir, options.set)
    show(score(list(cases), options.model))


if __name__ == "__main__":
    main()
