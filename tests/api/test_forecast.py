import io
import subprocess
import sys
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest

import tsreason
from tsreason import InputError

SALES = str(files("tsreason_data") / "examples/sales.csv")
COLUMNS = ["unique_id", "ds", "median", *(f"q0.{n}" for n in range(1, 10))]


def command(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "tsreason", "forecast", *map(str, arguments)], capture_output=True, text=True
    )


def test_the_command_writes_the_forecast_file_and_a_plot(tmp_path):
    done = command(SALES, "--horizon", 7, "--model", "seasonal-naive", "--id", "shop", "--out", tmp_path / "f.csv")
    assert done.returncode == 0, done.stderr
    written, last_week = pd.read_csv(tmp_path / "f.csv"), pd.read_csv(SALES).groupby("shop").tail(7)
    assert list(written.columns) == COLUMNS
    assert written["unique_id"].tolist() == last_week["shop"].tolist()
    assert written["median"].tolist() == last_week["sales"].tolist()
    assert (
        pd.to_datetime(written["ds"]).to_numpy() == (pd.to_datetime(last_week["date"]) + pd.Timedelta(days=7))
    ).all()
    assert (tmp_path / "f.png").read_bytes().startswith(b"\x89PNG")


def test_standard_output_holds_only_the_csv_and_bad_input_one_line(tmp_path):
    (tmp_path / "t.csv").write_text("Title\n\nds,a,b\n2024-01-31,1,2\n2024-02-29,3,4\n")
    refused = command(tmp_path / "t.csv", "--horizon", 1, "--model", "naive")
    assert (refused.returncode, refused.stderr.count("\n"), refused.stdout) == (2, 1, "")
    done = command(tmp_path / "t.csv", "--horizon", 1, "--model", "naive", "--target", "a,b")
    assert pd.read_csv(io.StringIO(done.stdout)).iloc[:, :3].values.tolist() == [
        ["a", "2024-03-31", 3],
        ["b", "2024-03-31", 4],
    ]
    assert "skipped" in done.stderr


@pytest.mark.parametrize(
    ("frame", "future"),
    [
        ({"y": [1, 2, 3]}, [4, 5]),
        ({"ds": [0, 1, 3], "y": [1, 2, 3]}, [4, 5]),
        ({"t": [0.1, 0.2, 0.3], "y": [np.nan, 2, np.nan]}, [0.3, 0.4]),
        ({"year": [2021, 2022], "y": [1, 2]}, pd.to_datetime(["2023", "2024"])),
        (
            {"unique_id": list("aabb"), "ds": ["2024-01", "2024-02", "2023-01", "2023-02"], "y": 1},
            pd.to_datetime(["2024-03", "2024-04", "2023-03", "2023-04"]),
        ),
    ],
)
def test_each_series_continues_from_its_own_last_reading(frame, future, tmp_path):
    found = tsreason.forecast(pd.DataFrame(frame), 2, "naive", plot=tmp_path / "p.svg")
    assert found["ds"].tolist() == list(future)
    assert "<svg" in (tmp_path / "p.svg").read_text()


@pytest.mark.parametrize("suffix", ["csv", "tsv", "parquet"])
def test_the_file_holds_the_returned_numbers_and_runs_no_formula(tmp_path, suffix):
    names = ["=1+1", 'a, "b"\tc', "断"]
    frame = pd.DataFrame({"unique_id": np.repeat(names, 2), "y": np.random.default_rng(0).normal(size=6) * 1e-9})
    found = tsreason.forecast(frame, 1, "naive", out=(path := tmp_path / f"f.{suffix}"), plot=False)
    separator = "\t" if suffix == "tsv" else ","
    stored = pd.read_parquet(path) if suffix == "parquet" else pd.read_csv(path, sep=separator, dtype=str)
    np.testing.assert_array_equal(stored[COLUMNS[1:]].astype(float), found[COLUMNS[1:]])
    assert stored["unique_id"].tolist() == [names[0] if suffix == "parquet" else "'=1+1", *names[1:]]


def test_a_caption_picks_patch_text_and_changes_only_its_own_series():
    plain = tsreason.forecast(SALES, 14).set_index(["unique_id", "ds"])["median"]
    told = tsreason.forecast(SALES, 14, caption={"PARK ": "The shop is shut from 15 to 17 August."})
    ratio = told.set_index(["unique_id", "ds"])["median"] / plain
    assert (ratio["Park"]["2024-08-15":"2024-08-17"] < 0.5).all()
    np.testing.assert_allclose(ratio.drop("Park", level=0), 1, rtol=1e-3)


def test_a_caption_is_never_silently_ignored():
    with pytest.raises(InputError, match="naive does not read captions"):
        tsreason.forecast(SALES, 7, "naive", caption="Shut on Monday.")
    with pytest.raises(InputError, match="Did you mean 'Park'"):
        tsreason.forecast(SALES, 7, caption={"Parc": "Shut on Monday."})


def test_the_input_is_never_overwritten(tmp_path):
    (tmp_path / "t.csv").write_text("y\n1\n")
    with pytest.raises(InputError, match="overwrite the input"):
        tsreason.forecast(tmp_path / "t.csv", 1, "naive", out=tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == "y\n1\n"


def test_a_model_that_must_be_trained_is_fitted_on_the_table_and_sees_future_covariates():
    class Priced:
        fitted, uses_covariates = False, True

        def fit(self, histories, horizon, covariates):
            self.margin = covariates[0].known["price"].iloc[0] - histories[0][0]

        def predict(self, histories, horizon, captions=None, covariates=None):
            return np.tile(covariates[0].known["price"].to_numpy()[-horizon:, None] - self.margin, (1, 1, 9))

    frame = pd.DataFrame({"y": [1, 2, np.nan, np.nan], "price": [5, 6, 7, 8]})
    assert tsreason.forecast(frame, 2, Priced(), known="price")["median"].tolist() == [3, 4]


def test_a_series_that_ends_early_is_filled_to_the_end_or_named(caplog):
    days = pd.date_range("2024-01-01", periods=20)
    frame = pd.DataFrame({"sku": ["sold"] * 20 + ["dropped"] * 8, "ds": [*days, *days[:8]], "y": 4})
    filled = tsreason.forecast(frame, 1, "naive", fill=0)
    assert filled[["ds", "median"]].values.tolist() == [[pd.Timestamp("2024-01-21"), median] for median in (4, 0)]
    assert not caplog.text
    tsreason.forecast(frame, 1, "naive")
    assert "their own last reading: 'dropped'." in caplog.text


def test_the_command_reads_a_long_gap_once_it_is_told_to(tmp_path):
    (tmp_path / "t.csv").write_text("ds,y\n" + "".join(f"2024-01-1{day},1\n" for day in range(8)) + "2024-09-01,2\n")
    assert "row 10" in command(tmp_path / "t.csv", "--horizon", 1, "--model", "naive").stderr
    assert "2024-09-02,2," in command(tmp_path / "t.csv", "--horizon", 1, "--model", "naive", "--long-gaps").stdout


def test_the_remark_on_an_early_end_gives_the_tables_last_date(caplog):
    days = pd.date_range("2024-01-01", "2024-04-30")
    frame = pd.DataFrame({"sku": ["sold"] * len(days) + ["dropped"] * 60, "ds": [*days, *days[:60]], "y": 4})
    tsreason.forecast(frame, 1, "naive", freq="MS", combine="sum")
    assert "before the table does on 2024-04-30" in caplog.text
