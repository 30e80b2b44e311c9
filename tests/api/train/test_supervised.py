import sys

import numpy as np
import pandas as pd
import pytest

import tsreason
from tsreason import InputError
from tsreason.cli import main
from tsreason.forecasters.tft import TFT
from tsreason.forecasters.timesnet.forecaster import TimesNet
from tsreason.runs.folder import load_run

TINY = {"steps": 3, "width": 4, "batch_size": 8}


def sales():
    """Two shops, with four days of planned prices after the last reading."""
    rng = np.random.default_rng(0)
    rows = pd.MultiIndex.from_product(
        [["=a", "$b$"], pd.date_range("2024-01-01", periods=64)], names=["unique_id", "ds"]
    )
    frame = rows.to_frame(index=False).assign(price=rng.normal(5, 1, 128), visits=rng.normal(50, 5, 128))
    frame["y"] = 100 - 4 * frame["price"] + rng.normal(size=128)
    frame.loc[frame["ds"] > "2024-02-29", ["y", "visits"]] = np.nan
    return frame


def command(monkeypatch, line):
    monkeypatch.setattr(sys, "argv", ["tsreason", *line.split()])
    with pytest.raises(SystemExit) as stopped:
        main()
    return stopped.value.code


def test_train_tft_saves_a_model_that_forecast_can_use_and_its_interpretation(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    sales().to_csv("sales.csv", index=False)
    table = "sales.csv --horizon 4 --known price --observed visits"
    assert command(monkeypatch, f"train tft {table} --out model --steps 3 --width 4 --no-calendar") == 0
    assert "Trained tft for 3 steps" in capsys.readouterr().out
    importance = pd.read_csv("model/importance.csv")
    assert set(importance.query("group == 'past'")["variable"]) == {"target", "visits", "price", "position"}
    assert set(pd.read_csv("model/regimes.csv")["unique_id"]) == {"'=a", "$b$"}
    assert (tmp_path / "model" / "interpretation.png").read_bytes().startswith(b"\x89PNG")

    assert command(monkeypatch, f"forecast {table} --model model --out next.csv --no-plot") == 0
    assert pd.read_csv("next.csv")["median"].between(60, 100).tolist() == [True] * 8
    sales().dropna().to_csv("sales.csv", index=False)
    assert command(monkeypatch, f"forecast {table} --model model") == 2
    assert "needs 4 future values of 'price'" in capsys.readouterr().err


def test_train_timesnet_saves_its_periods_and_never_overwrites_another_model(tmp_path):
    options = {"horizon": 4, "observed": "visits", "out": tmp_path, "kernels": 2, **TINY}
    model = tsreason.train("timesnet", sales(), **options)
    assert tsreason.load_forecaster(tmp_path).identity() == model.identity()
    assert (
        pd.read_csv(tmp_path / "periods.csv").groupby(["unique_id", "block"])["weight"].sum().round(4).tolist()
        == [1] * 4
    )
    assert (tmp_path / "periods.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(InputError, match=r"other settings \(data\)"):
        tsreason.train("timesnet", sales().assign(y=lambda frame: frame["y"][::-1].to_numpy()), **options)


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("tft", {}, "Give a file"),
        ("tft", {"file": "sales.csv", "events": True}, "takes no file"),
        ("timesnet", {"file": "sales.csv", "known": "price"}, "only --observed"),
    ],
)
def test_options_that_cannot_work_together_are_refused(model, options, message):
    with pytest.raises(InputError, match=message):
        tsreason.train(model, horizon=4, **options)


@pytest.mark.parametrize("kind", [TFT, TimesNet])
def test_a_backtest_is_blind_to_targets_and_observations_after_its_origin(kind, tmp_path):
    frame = sales().dropna()
    altered = frame.copy()
    altered.loc[altered["ds"] > "2024-02-25", ["y", "visits"]] *= 50
    found = []
    for name, rows in (("as given", frame), ("altered", altered)):
        tsreason.backtest(
            rows, 4, [kind(**TINY)], out=tmp_path / name, windows=1, references=False, known="price", observed="visits"
        )
        run = load_run(tmp_path / name)
        (ours,) = (model for model, facts in run.models.items() if facts.get("forecaster") == kind.kind)
        found.append([answer.quantiles for answer in run.answers if answer.model == ours])
    assert np.shape(found) == (2, 2, 4, 9)
    np.testing.assert_array_equal(*found)


def test_on_generated_data_tft_is_told_the_event_under_caption_only(tmp_path):
    conditions = ["history", "caption", "placebo"]
    tsreason.evaluate(
        TFT(**TINY), suite="quick", tasks=["forecast"], conditions=conditions, limit=8, out=tmp_path, references=False
    )
    by_item = {}
    for answer in load_run(tmp_path).answers:
        by_item.setdefault(answer.item_id, {})[answer.condition] = answer.quantiles
    assert any(not np.array_equal(found["caption"], found["history"]) for found in by_item.values())
    assert all(np.array_equal(found["placebo"], found["history"]) for found in by_item.values())
