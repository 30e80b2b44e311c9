import numpy as np

from tsreason import load_forecaster
from tsreason.forecasters.tft import TFT
from tsreason.training.seen_series import marks_of, steps_seen

SALES = np.random.default_rng(0).normal(50, 5, 120)
SALES[30] = np.nan


def test_a_checkpoint_knows_how_much_of_a_series_it_was_trained_on(tmp_path):
    TFT(steps=1, width=8).fit([SALES[:100]], 4, out=tmp_path)
    marks = load_forecaster(tmp_path).training_series
    assert [steps_seen(marks, values) for values in (SALES, SALES[:100], SALES + 1)] == [100, 100, 0]


def test_earlier_training_is_remembered_and_a_constant_is_not():
    marks = marks_of([SALES[:60], np.zeros(50)], earlier=marks_of([SALES[:90]]))
    assert [steps_seen(marks, values) for values in (SALES, SALES[:80], np.zeros(50))] == [90, 60, 0]
