"""All that training does on the device has a kernel for MPS, and none of it is in float64."""

import numpy as np
import pandas as pd
import pytest
import torch
from mps_kernels import Unsupported
from torch.utils._pytree import tree_leaves

import tsreason
from tsreason.training.trainer import Trainer

SALES = pd.DataFrame(
    {"day": pd.date_range("2020", periods=120), "y": np.sin(np.arange(120.0)), "price": 1.5, "offer": ["a", "b"] * 60}
)
TABLE = {"target": "y", "horizon": 4}
OPTIONS = {
    "patch": {"preset": "tiny", "batch": 32},
    "patch-text": {"encoder": "sentence-transformers/all-MiniLM-L6-v2"},
    "tft": TABLE | {"known": ["price", "offer"]},
    "timesnet": TABLE,
}


def test_the_watch_sees_a_missing_kernel_and_float64():
    with Unsupported() as watch:
        torch.logspace(0, 1, 3).double()
    assert watch.found == {"logspace", "_to_copy in float64"}


@pytest.mark.parametrize("kind", OPTIONS)
def test_a_training_step_needs_nothing_that_apple_silicon_lacks(kind, tmp_path, monkeypatch):
    watch, step = Unsupported(), Trainer.step

    def watched_step(trainer, batch):
        assert torch.float64 not in {tensor.dtype for tensor in tree_leaves(batch)}
        with watch:
            step(trainer, batch)

    monkeypatch.setattr(Trainer, "step", watched_step)
    data = [SALES] if "target" in OPTIONS[kind] else []
    tsreason.train(kind, *data, steps=1, out=tmp_path, **OPTIONS[kind])
    assert watch.count > 100
    assert watch.found == set()
