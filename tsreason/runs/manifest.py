"""A run's manifest: the data that it is on, and each model with its settings, checksums and first price."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tsreason.errors import InputError
from tsreason.io.files import read_manifest_file, write_text
from tsreason.llm.spending import Price
from tsreason.runs import version1
from tsreason.runs.journal import key_of
from tsreason.runs.settings import Settings

FORMAT = 2
MANIFEST = "run.json"
_TYPES = {"data": str, "models": dict, "checks": dict, "prices": dict, "stops_early": dict}


def model_folder(run: Path, model: str) -> Path:
    readable = re.sub(r"[^A-Za-z0-9]+", "-", model)[-60:].strip("-")
    return run / "models" / f"{readable}-{hashlib.sha256(model.encode()).hexdigest()[:8]}"


def _seal(settings: Settings) -> str:
    return key_of(json.dumps(settings, sort_keys=True))[:8]


@dataclass
class Manifest:
    source: Any
    items: Any  # how many
    data: str  # its fingerprint, and that of any covariates
    models: dict[str, Settings] = field(default_factory=dict)
    checks: dict[str, dict[str, Any]] = field(default_factory=dict)
    prices: dict[str, Any] = field(default_factory=dict)
    stops_early: dict[str, bool] = field(default_factory=dict)  # on the ladder, as each model's latest command had it

    def add(self, model: str, settings: Settings, prompt_seals: dict[str, Any], price: Price | None) -> None:
        self.models[model], self.checks[model] = settings, prompt_seals | {"settings": _seal(settings)}
        if price:
            self.prices.setdefault(model, [price.input, price.output])

    def remove(self, model: str) -> None:
        for by_model in (self.models, self.checks, self.prices, self.stops_early):
            by_model.pop(model, None)

    def write(self, run: Path) -> None:
        write_text(run / MANIFEST, json.dumps({"format": FORMAT, **vars(self)}, indent=1) + "\n")

    def price(self, run: Path, model: str) -> Price:
        try:
            return Price.of(self.prices.get(model, (0, 0)))
        except InputError as error:
            raise InputError(f"{run / MANIFEST} is damaged: the price of {model} is not two numbers.") from error


def read_manifest(run: Path) -> Manifest:
    """With only the models whose folders are there: deleting one takes that model out of the run."""
    if not run.exists():
        raise InputError(f"{run} does not exist.")
    # The manifest lists a model before its first answer is stored, so look for answers first.
    answered = sorted({journal.parent for journal in run.glob("models/*/*.jsonl")})
    stored = version1.manifest(read_manifest_file("run", run / MANIFEST, FORMAT, _TYPES))
    if lacking := [name for name in ("data", "models") if name not in stored]:
        raise InputError(f"{run / MANIFEST} is damaged: it has no {lacking[0]!r}.")
    manifest = Manifest(stored.get("source"), stored.get("items"), stored["data"])
    for name, settings in stored["models"].items():
        if model_folder(run, name).exists():
            checks = stored["checks"].get(name, {})
            is_whole = isinstance(settings, dict) and isinstance(checks, dict)
            if not is_whole or checks.get("settings") not in (None, _seal(settings)):
                raise InputError(f"{run / MANIFEST} is damaged: the settings of {name} were changed.")
            manifest.models[name], manifest.checks[name] = settings, checks
    manifest.prices = {name: price for name, price in stored["prices"].items() if name in manifest.models}
    manifest.stops_early = {name: bool(stored["stops_early"].get(name)) for name in manifest.models}
    listed = {model_folder(run, name) for name in manifest.models}
    if unlisted := [folder for folder in answered if folder not in listed]:
        raise InputError(f"{run / MANIFEST} does not list the model in {unlisted[0]}. Restore it, or move that folder.")
    return manifest
