import errno
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
import torch
from torch import nn

from tsreason import InputError, RunError
from tsreason.forecasters import training
from tsreason.forecasters.training import fit
from tsreason.training import checkpoints
from tsreason.training.state import STATE, TrainingFolder
from tsreason.training.trainer import Schedule, is_main_process

SCHEDULE = Schedule(steps=40, learning_rate=0.03, warmup=4, muon=("0",), average=0.9, validate_every=10)


def network():
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(3, 8), nn.Dropout(0.05), nn.Linear(8, 1))


def draw(rng):
    inputs = torch.from_numpy(rng.normal(size=(16, 3))).float()
    return inputs, inputs.sum(1, keepdim=True)


def loss(model, batch):
    return (model(batch[0]) - batch[1]).square().mean()


def error(model):
    return float((model(torch.eye(3)) - 1).square().mean().detach())


def same(one, other):
    return all(torch.equal(a, b) for a, b in zip(one.parameters(), other.parameters(), strict=True))


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_training_learns_and_leaves_its_losses(tmp_path, precision):
    model = network()
    fit(model, draw, loss, replace(SCHEDULE, steps=100, precision=precision), validate=error, out=tmp_path)
    assert error(model) < 0.01 < error(network()) and not model.training
    table = pd.read_csv(tmp_path / "loss.csv")
    assert len(table) == 100 and table["validation"].count() == 10
    assert (tmp_path / "loss.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("fault", [KeyboardInterrupt, OSError])
def test_an_interrupted_run_resumes_to_the_very_same_weights(tmp_path, monkeypatch, fault):
    whole = network()
    expected = fit(whole, draw, loss, SCHEDULE, validate=error)
    write, written = Path.write_bytes, []

    def failing(path, data):
        written.append(path)
        write(path, data if len(written) < 3 else data[:100])
        if len(written) == 3:
            raise fault(errno.ENOSPC)

    with monkeypatch.context() as patched, pytest.raises(fault):
        patched.setattr(training, "SAVE_EVERY_SECONDS", -1)
        patched.setattr(Path, "write_bytes", failing)
        fit(network(), draw, loss, SCHEDULE, validate=error, out=tmp_path)
    resumed, drawn = network(), []
    log = fit(resumed, lambda rng: drawn.append(1) or draw(rng), loss, SCHEDULE, validate=error, out=tmp_path)
    assert len(drawn) == 38 and log == expected and same(resumed, whole)


def test_workers_draw_the_same_batches():
    alone, helped = network(), network()
    fit(alone, draw, loss, SCHEDULE)
    fit(helped, draw, loss, SCHEDULE, workers=1)
    assert same(alone, helped)


def test_early_stopping_ends_on_the_best_weights():
    model, scores, seen = network(), iter([3, 1, 2, 2, 0]), []

    def validate(model):
        seen.append(error(model))
        return next(scores)

    log = fit(model, draw, loss, replace(SCHEDULE, steps=100, patience=2), validate=validate)
    assert (log.stopped_early, len(log.losses), log.best_step) == (True, 40, 20)
    assert error(model) == seen[1] != seen[-1]


def test_the_rate_warms_up_holds_and_decays():
    schedule = Schedule(steps=100, learning_rate=1, warmup=10, decay=0.2)
    assert [schedule.rate(step) for step in (0, 9, 50, 80, 90, 99)] == [0.1, 1, 1, 1, 0.5, 0.05]


def test_a_folder_is_never_continued_under_other_settings(tmp_path):
    fit(network(), draw, loss, SCHEDULE, out=tmp_path, identity={"data": "a"})
    before = (tmp_path / STATE).read_bytes()
    with pytest.raises(InputError, match=r"other settings \(seed, data\)"):
        fit(network(), draw, loss, replace(SCHEDULE, seed=1), out=tmp_path, identity={"data": "b"})
    assert (tmp_path / STATE).read_bytes() == before


def test_a_folder_is_never_continued_with_a_model_of_other_sizes(tmp_path):
    fit(network(), draw, loss, SCHEDULE, out=tmp_path)
    with pytest.raises(InputError, match="a model of other sizes"):
        fit(nn.Sequential(nn.Linear(3, 4), nn.Dropout(0.05), nn.Linear(4, 1)), draw, loss, SCHEDULE, out=tmp_path)


def test_a_model_or_a_running_job_is_never_overwritten(tmp_path):
    with TrainingFolder(tmp_path, {}).claimed(), pytest.raises(InputError, match="Another process"):
        fit(network(), draw, loss, SCHEDULE, out=tmp_path)
    checkpoints.save(tmp_path, "patch", {}, network().state_dict())
    with pytest.raises(InputError, match="already holds a model"):
        fit(network(), draw, loss, SCHEDULE, out=tmp_path)


def test_a_diverged_run_says_so():
    with pytest.raises(RunError, match="became nan at step 1"):
        fit(network(), draw, lambda model, batch: loss(model, batch) * torch.nan, SCHEDULE)


def test_two_processes_draw_different_batches_and_end_with_the_same_weights(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    launch = f"-m accelerate.commands.launch --multi_gpu --num_processes 2 --main_process_port {port}".split()
    done = subprocess.run([sys.executable, *launch, __file__, tmp_path], capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    first, second, alone = network(), network(), network()
    checkpoints.load_weights(tmp_path / "True", first)
    checkpoints.load_weights(tmp_path / "False", second)
    fit(alone, draw, loss, SCHEDULE, validate=error)
    assert same(first, second) and not same(first, alone) and error(first) < error(network()) / 4


if __name__ == "__main__":
    shared = network()
    fit(shared, draw, loss, SCHEDULE, validate=error, out=Path(sys.argv[1]) / "run")
    checkpoints.save(Path(sys.argv[1]) / str(is_main_process()), "patch", {}, shared.state_dict())
