import subprocess
import sys

import pytest

from tsreason import InputError, load_forecaster
from tsreason.forecasters.registry import is_forecaster
from tsreason.training import checkpoints


def test_the_baselines_import_no_heavy_library():
    code = "import sys, tsreason; tsreason.load_forecaster('naive').predict([[1]], 1); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "numpy" in loaded and not {"torch", "pandas"} & set(loaded)


def test_another_package_can_register_a_forecaster(tmp_path, monkeypatch):
    (tmp_path / "plug.py").write_text(
        "from tsreason.forecasters.baselines.naive import Naive\nclass Mine(Naive): pass\n"
    )
    (tmp_path / "plug-1.dist-info").mkdir()
    (tmp_path / "plug-1.dist-info/METADATA").write_text("Name: plug\nVersion: 1\n")
    (tmp_path / "plug-1.dist-info/entry_points.txt").write_text("[tsreason.forecasters]\nmine = plug:Mine\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert is_forecaster("mine") and type(load_forecaster("mine")).__name__ == "Mine"


def test_a_checkpoint_folder_loads_as_its_kind():
    folder = checkpoints.bundled("patch")
    assert is_forecaster(str(folder))
    assert load_forecaster(str(folder)).identity() == load_forecaster("patch").identity()


def test_an_unknown_name_or_folder_gets_its_cause(tmp_path):
    assert not is_forecaster("arma") and not is_forecaster("hf:gpt2")
    with pytest.raises(InputError, match="Did you mean 'arima'"):
        load_forecaster("arma")
    with pytest.raises(InputError, match="not a tsreason checkpoint"):
        load_forecaster(tmp_path)
    (tmp_path / "config.json").write_text('{"format": 1, "kind": "future"}')
    with pytest.raises(InputError, match="Upgrade"):
        load_forecaster(tmp_path)
