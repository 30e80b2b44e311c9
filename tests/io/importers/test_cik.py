import json

import pytest

from tsreason.io.importers import cik, sources


def row(times=("2020-01", "2020-02", "2020-03", "2020-04"), **changes):
    return {
        "name": "Ferry",
        "seed": 1,
        "weight": "1/4",
        "background": "Ferry tickets. ",
        "scenario": "",
        "constraints": "Never over 9.",
        "seasonal_period": -1,
        "past_time": json.dumps({"x": dict.fromkeys(times[:2], 0), "y": dict(zip(times[:2], [1, 2], strict=True))}),
        "future_time": json.dumps({"x": dict.fromkeys(times[2:], 0), "y": dict(zip(times[2:], [3, 4], strict=True))}),
        "metric_scaling": 0.5,
        "region_of_interest": [1],
        "constraint_min": None,
        "constraint_max": 9.0,
        "constraint_variable_max_index": [],
        "constraint_variable_max_values": [],
    } | changes


def load(tmp_path, *rows):
    (tmp_path / "tasks.json").write_text("".join(json.dumps(one) + "\n" for one in rows))
    return sources.read_file(tmp_path / "tasks.json")


@pytest.mark.parametrize(
    ("spelling", "freq"), [("2020-0{}", "MS"), ("2020-01-01 08:{}0", "10min"), ("2020-01-01T0{}:00:00.000", "h")]
)
def test_a_row_becomes_a_forecast_of_its_last_column(tmp_path, spelling, freq):
    data = load(tmp_path, row([spelling.format(number) for number in (1, 2, 3, 4)]))
    series, context = data.series["Ferry-1"], data.items[0].target
    assert cik.is_cik(row())
    assert (series.values.tolist(), series.freq) == ([1, 2, 3, 4], freq)
    assert (context.origin, context.horizon, context.season, context.affected) == (2, 2, 1, (1,))
    assert context.captions["numbers"] == "Ferry tickets.\nNever over 9."
    assert context.scoring["weight"] == 0.25
    assert context.scoring["bounds"] == [{"side": "upper", "steps": None, "values": 9.0}]


@pytest.mark.parametrize(
    "bad",
    [row(seed=2, weight="1/0"), row(seed=2, region_of_interest=[2]), row(seed=2, past_time="{"), {"name": "x"}],
)
def test_a_bad_row_is_left_out_and_noted(tmp_path, bad):
    data = load(tmp_path, row(), bad, *(row(seed=seed) for seed in range(3, 30)))
    assert len(data.items) == 28 and data.notes
