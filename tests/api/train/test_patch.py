import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import tsreason
import tsreason.cli.train
from tsreason import InputError
from tsreason.analysis.forecasts import metrics
from tsreason.cli.app import app
from tsreason.forecasters.patch.sources import Mixture, RealSeries
from tsreason.records import History
from tsreason.training import checkpoints

QUICK = {"preset": "tiny", "steps": 3, "batch": 32}


def fads(seed, count):
    """Each rises for 20 steps and then falls as fast. Only other fads can teach that."""
    rng = np.random.default_rng(seed)
    return 50 - rng.uniform(0.5, 2, (count, 1)) * np.abs(np.arange(40) - 20) + rng.normal(0, 0.2, (count, 40))


def test_the_command_trains_a_checkpoint_that_forecasts(tmp_path):
    line = "train patch --preset tiny --input-patch 8 --output-patch 20 --context 256 --steps 3 --batch 32"
    result = CliRunner().invoke(app, [*line.split(), "--prior", "waves=0, growth=2", "--out", str(tmp_path)])
    assert result.exit_code == 0, result.exception
    config = checkpoints.read_config(tmp_path, "patch")
    assert (config["model"]["patch"], config["training"][0]["prior"]) == (8, {"waves": 0, "growth": 2})
    assert config["trained_on"] and (tmp_path / "loss.png").exists()
    assert np.isfinite(tsreason.load_forecaster(str(tmp_path)).predict([fads(0, 8).ravel()], 50).quantiles).all()


def test_the_seed_decides_the_weights(tmp_path):
    folders = [tsreason.train("patch", out=tmp_path / name, seed=int(name[0]), **QUICK) for name in ("0a", "0b", "1")]
    first, again, other = ((folder / checkpoints.WEIGHTS).read_bytes() for folder in folders)
    assert first == again != other


def test_fine_tuning_learns_what_the_prior_lacks(tmp_path):
    frame = pd.DataFrame({"unique_id": np.repeat(np.arange(50), 40), "y": fads(0, 50).ravel()})
    tsreason.train("patch", frame, init="patch", out=tmp_path, steps=20, batch=64, learning_rate=2e-3, real_share=1)
    fresh = fads(1, 20)
    before, after = (
        metrics.mae(fresh[:, 18:], tsreason.load_forecaster(name).predict(list(fresh[:, :18]), 22).median).mean()
        for name in ("patch", str(tmp_path))
    )
    assert after < 0.75 * before
    assert checkpoints.read_config(tmp_path, "patch")["training"][-1]["init"] == checkpoints.digest(
        checkpoints.bundled("patch")
    )


def test_a_tuned_model_is_backtested_only_on_rows_that_it_has_not_seen(tmp_path):
    frame = pd.DataFrame({"y": np.random.default_rng(0).normal(50, 5, 120)})
    tuned = tsreason.train("patch", frame[:100], init="patch", out=tmp_path / "tuned", steps=1, batch=32)
    tsreason.backtest(frame, 10, str(tuned), windows=2, out=tmp_path / "unseen")
    with pytest.raises(InputError, match="was trained on readings"):
        tsreason.backtest(frame, 10, str(tuned), windows=3, out=tmp_path / "seen")


def test_frequencies_are_drawn_equally_and_the_real_share_is_kept():
    def history(level, freq, length):
        return History(level + np.arange(length) % 2, index=pd.date_range("2000", periods=length, freq=freq))

    real = RealSeries([history(1e7, "h", 5000), history(1e7, "h", 5000), history(1e8, "YS", 12)], patch=32)
    drawn = Mixture({"mechanisms": 0}, real, 0.4)(np.random.default_rng(0), 2000, 64, 8)
    levels = np.nanmin(drawn, axis=1)
    assert [np.isclose(levels, level).mean() for level in (1e7, 1e8)] == pytest.approx([0.2, 0.2], abs=0.03)
    yearly = drawn[np.isclose(levels, 1e8)]
    assert np.isfinite(yearly[:, 31:33]).all(), "even a short series has a reading on both sides of an origin"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"preset": "huge"}, "Unknown preset"),
        ({"init": "patch", "preset": "tiny"}, "its own sizes"),
        ({"init": "nowhere"}, "not a tsreason checkpoint"),
        ({"real_share": 0.5}, "none were given"),
        ({"step": 5}, "Unknown option 'step'"),
        ({"data": pd.DataFrame({"y": [1.0, 2, 3]}), "real_share": 2}, "at most 1"),
        ({"data": pd.DataFrame({"y": [1.0] * 50})}, "nothing to learn"),
        ({"steps": 0}, "--steps must be"),
        ({"batch": 0}, "--batch must be"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        tsreason.train("patch", out=tmp_path / "model", **options)
    assert not (tmp_path / "model").exists()
