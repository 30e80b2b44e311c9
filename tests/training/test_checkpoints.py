import pytest
import torch
from torch import nn

from tsreason import InputError
from tsreason.training import checkpoints


@pytest.fixture
def folder(tmp_path):
    checkpoints.save(tmp_path, "tft", {"width": 2}, {"weight": torch.eye(2)})
    return tmp_path


def test_a_checkpoint_reads_back(folder):
    model = nn.Linear(2, 2, bias=False)
    checkpoints.load_weights(folder, model)
    assert checkpoints.read_config(folder, "tft") == {
        "format": 2,
        "kind": "tft",
        "width": 2,
        "trained_on": [],
        "training_series": {},
    }
    assert torch.equal(model.weight, torch.eye(2))


def test_the_digest_follows_the_weights(folder):
    before = checkpoints.digest(folder)
    checkpoints.save(folder, "tft", {"width": 2}, {"weight": 2 * torch.eye(2)})
    assert checkpoints.digest(folder) != before


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "no readable config.json"),
        ("[]", "no JSON object"),
        ("{}", "no format version"),
        ('{"format": 99}', "Upgrade tsreason"),
        ('{"format": 1, "kind": "timesnet"}', "holds a timesnet model, not a tft model"),
    ],
)
def test_a_bad_config_is_named(folder, text, message):
    (folder / checkpoints.CONFIG).write_text(text)
    with pytest.raises(InputError, match=message):
        checkpoints.read_config(folder, "tft")


def test_wrong_damaged_or_missing_weights_are_named(folder):
    with pytest.raises(InputError, match="do not fit"):
        checkpoints.load_weights(folder, nn.Linear(3, 3))
    (folder / checkpoints.WEIGHTS).write_bytes(b"half a file")
    with pytest.raises(InputError, match="is damaged"):
        checkpoints.load_weights(folder, nn.Linear(2, 2))
    (folder / checkpoints.WEIGHTS).unlink()
    with pytest.raises(InputError, match=r"has no model\.safetensors"):
        checkpoints.read_config(folder, "tft")
