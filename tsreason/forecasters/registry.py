"""From a name, or a checkpoint folder, to a forecaster. Nothing is imported until it is asked for."""

import json
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

from tsreason.errors import InputError, require_known
from tsreason.forecasters.own import OwnForecaster
from tsreason.forecasters.protocol import BaseForecaster, Forecaster
from tsreason.progress import progress

ENTRY_POINTS = "tsreason.forecasters"
CHECKPOINT_KINDS = ("patch", "patch-text", "tft", "timesnet")

# Name: the module, and the callable in it that builds the forecaster.
_BUNDLED = {
    "patch": ("patch.forecaster", "load"),
    "patch-text": ("reader.forecaster", "load"),
    "timesfm": ("baselines.timesfm", "TimesFm"),
    "tft": ("tft", "load"),
    "timesnet": ("timesnet.forecaster", "load"),
    "naive": ("baselines.naive", "Naive"),
    "seasonal-naive": ("baselines.naive", "SeasonalNaive"),
    "ets": ("baselines.classical", "Ets"),
    "arima": ("baselines.classical", "Arima"),
    "theta": ("baselines.classical", "Theta"),
    "oracle": ("baselines.oracle", "load"),
}


def names() -> list[str]:
    """The bundled forecasters, then those that other packages register."""
    return [*_BUNDLED, *sorted(entry_points(group=ENTRY_POINTS).names - _BUNDLED.keys())]


def is_forecaster(name: str | Path) -> bool:
    """Whether `name` is a forecaster's name, or a folder with a config.json as a checkpoint has."""
    return name in _BUNDLED or (Path(name) / "config.json").is_file() or name in names()


def _kind(folder: Path) -> str:
    try:
        kind = json.loads((folder / "config.json").read_text(encoding="utf-8"))["kind"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{folder} is not a tsreason checkpoint: it has no config.json that names a kind. "
            f"For a language model, write hf:{folder}."
        ) from error
    if kind not in CHECKPOINT_KINDS:
        raise InputError(f"{folder} holds a {kind!r} checkpoint, which this release cannot read. Upgrade tsreason.")
    return kind


def _bundled(name: str, *arguments: Path) -> Forecaster:
    module, builder = _BUNDLED[name]
    with progress(f"Loading {name}", None):  # importing torch takes seconds
        imported = import_module(f"tsreason.forecasters.{module}")
    return getattr(imported, builder)(*arguments)


def load_forecaster(name: str | Path | Forecaster) -> Forecaster:
    """The forecaster with this name, or in this checkpoint folder. A forecaster object is returned as it is.

    A name wins over a folder that is called the same: write "./patch" for the folder.
    """
    if isinstance(name, Forecaster):
        return name
    if not isinstance(name, str | Path):
        raise InputError(f"A forecaster is a name, a checkpoint folder or an object with predict(), not {name!r}.")
    if isinstance(name, str):
        if name in _BUNDLED:
            return _bundled(name)
        for plugin in entry_points(group=ENTRY_POINTS, name=name):
            return plugin.load()()
    if not Path(name).is_dir():
        require_known("forecaster or checkpoint folder", str(name), names() if isinstance(name, str) else _BUNDLED)
    return _bundled(_kind(Path(name)), Path(name))


def as_forecaster(source: str | Path | Forecaster) -> BaseForecaster:
    """As the package drives it, with its abilities declared."""
    loaded = load_forecaster(source)
    return loaded if isinstance(loaded, BaseForecaster) else OwnForecaster(loaded)
