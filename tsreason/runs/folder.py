"""The run folder: a manifest, the data that was asked about, and one store for each model."""

import hashlib
import json
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from tsreason.errors import InputError
from tsreason.io.files import read_manifest_file, write_text
from tsreason.io.store import datasets
from tsreason.llm.identity import UNSTATED
from tsreason.llm.spending import Price
from tsreason.records import Dataset, Run
from tsreason.runs import plans
from tsreason.runs.journal import key_of
from tsreason.runs.plans import Job
from tsreason.runs.settings import Settings, differences, is_unstated, starts_anew, upgraded, without_limit
from tsreason.runs.store import Store

FORMAT = 1
MANIFEST = "run.json"
_TYPES = {"data": str, "models": dict, "checks": dict, "prices": dict}
_OURS = ("data", "models", "scores.csv", "report.html")


def _settings_seal(settings: Settings) -> str:
    return key_of(json.dumps(settings, sort_keys=True))[:8]


def _read_manifest(path: Path) -> dict[str, Any]:
    """With only the models whose folders are there: deleting one takes that model out of the run."""
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    manifest = read_manifest_file("run", path / MANIFEST, FORMAT, _TYPES)
    if lacking := [name for name in ("data", "models") if name not in manifest]:
        raise InputError(f"{path / MANIFEST} is damaged: it has no {lacking[0]!r}.")
    present = {name: one for name, one in manifest["models"].items() if _model_folder(path, name).exists()}
    checks = {name: manifest.get("checks", {}).get(name, {}) for name in present}
    for name, settings in present.items():
        whole = isinstance(settings, dict) and isinstance(checks[name], dict)
        if not whole or checks[name].get("settings") not in (None, _settings_seal(settings)):
            raise InputError(f"{path / MANIFEST} is damaged: the settings of {name} were changed.")
    return manifest | {"models": present, "checks": checks}


def _require_all_listed(path: Path, answered: Sequence[Path], models: Mapping[str, Any]) -> None:
    listed = {_model_folder(path, name) for name in models}
    if unlisted := [one.parent for one in answered if one.parent not in listed]:
        raise InputError(
            f"{path / MANIFEST} does not list the model in {unlisted[0]}. Restore it, or move that folder."
        )


def _journals(path: Path) -> list[Path]:
    """Look for these before reading the manifest, which lists a model before its first answer is stored."""
    return sorted(path.glob("models/*/*.jsonl"))


def _folder_name(model: str) -> str:
    return f"{re.sub(r'[^A-Za-z0-9]+', '-', model)[-60:].strip('-')}-{hashlib.sha256(model.encode()).hexdigest()[:8]}"


def _model_folder(run: Path, model: str) -> Path:
    return run / "models" / _folder_name(model)


def _data_identity(data: Dataset) -> str:
    """A dataset's own fingerprint leaves out covariates, which change a forecast too."""
    if not data.covariates:
        return data.fingerprint
    from pandas.util import hash_pandas_object

    digest = hashlib.sha256()
    for id, covariates in data.covariates.items():
        digest.update(repr((id, [(name, str(value)) for name, value in covariates.static.items()])).encode())
        for frame in (covariates.known, covariates.observed):
            digest.update(repr(None if frame is None else list(frame.columns)).encode())
            if frame is not None and frame.size:
                digest.update(hash_pandas_object(frame, index=False).to_numpy().tobytes())
    return f"{data.fingerprint}+{digest.hexdigest()[:8]}"


class RunFolder:
    """A run that is being written."""

    def __init__(self, path: Path, data: Dataset, price: Price | None = None) -> None:
        self.path, self.data, self._price = path, data, price
        self._data_identity = _data_identity(data)
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file, and a run needs a folder.")
        # The manifest is written first, so look for it last: another process may be starting this run right now.
        taken = [name for name in _OURS if (path / name).exists()]
        self.stored: dict[str, Settings] = {}  # each model's settings, as this command found them
        if (path / MANIFEST).exists():
            journals, manifest = _journals(path), _read_manifest(path)
            _require_all_listed(path, journals, manifest["models"])
            if manifest["data"] != self._data_identity and any(self.store(n).has_answers for n in manifest["models"]):
                raise self._other_data(manifest)
            self.stored = {name: upgraded(settings) for name, settings in manifest["models"].items()}
        elif taken:
            raise InputError(
                f"{path} is not a tsreason run, and its {taken[0]} would be replaced. Choose another --out."
            )

    def _other_data(self, manifest: Mapping[str, Any]) -> InputError:
        return InputError(
            f"{self.path} holds a run on other data ({manifest.get('items')} items of {manifest.get('source')}, "
            f"fingerprint {manifest['data']}). Use the same data, --tasks, --split and --limit to resume it, or "
            "another --out."
        )

    def planned(self, model: str) -> set[tuple[str, str]]:
        """The ids of the items that a model has been given, each with its condition."""
        folder = _model_folder(self.path, model)
        return {(row.item, name) for name in plans.CONDITIONS for row in plans.read_plan(folder, name, None)}

    def store(self, model: str) -> Store:
        return Store(_model_folder(self.path, model))

    @contextmanager
    def locked(self, model: str | None = None) -> Iterator[None]:
        """Hold the manifest and report, or one model's store. The system frees the lock of a killed process."""
        (self.path / ".locks").mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / ".locks" / ("run" if model is None else _folder_name(model)))
        try:
            lock.acquire(timeout=1)
        except Timeout:
            print(
                f"Waiting for another process that is working on {model or 'the run'} in {self.path}.", file=sys.stderr
            )
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _write(self, manifest: Mapping[str, Any]) -> None:
        write_text(self.path / MANIFEST, json.dumps(manifest, indent=1) + "\n")

    def enter(self, model: str, settings: Settings, jobs: Sequence[Job]) -> None:
        """Add a model to the run, or check that it is the one already there. The caller holds the model's lock."""
        settings = json.loads(json.dumps(settings, default=str))
        store = self.store(model)
        with self.locked():
            stored = _read_manifest(self.path) if (self.path / MANIFEST).exists() else {"models": {}, "checks": {}}
            models, checks = stored["models"], stored["checks"]
            earlier, same_data = upgraded(models.get(model, settings)), stored.get("data") == self._data_identity
            if model in models and not store.has_answers and not (earlier == settings and same_data):
                del models[model], checks[model]  # a first try that failed: there is nothing to mix with
                earlier = settings
            if models and not same_data:
                raise self._other_data(stored)
            anew = starts_anew(earlier, settings)
            if not (earlier == settings or anew or self._moves_limit(earlier, settings, models)):
                raise InputError(
                    f"{self.path} holds answers from {model} under other settings: "
                    f"{differences(earlier, settings)}. Choose another --out."
                )
            facts = {"source": self.data.name, "items": len(self.data.items), "data": self._data_identity}
            manifest = {"format": FORMAT, **facts, "models": models, "checks": checks}
            manifest["prices"] = {name: one for name, one in stored.get("prices", {}).items() if name in models}
            if self._price and "endpoint" in settings:
                manifest["prices"].setdefault(model, [self._price.input, self._price.output])
            if model not in models:
                # The manifest names a model only while its data and prompts are whole, wherever a kill falls.
                if not store.has_answers:
                    for file in filter(Path.is_file, store.folder.glob("*")):
                        file.unlink()
                self._write(manifest)
            if not models or not (self.path / "data" / datasets.MANIFEST).exists():
                datasets.write_dataset(self.data, self.path / "data")
            seals = plans.write_plans(store.folder, jobs, model, checks.get(model, {}))
            if anew:
                self._set_aside(model, store, earlier["version"], tell=is_unstated(settings))
            models[model], checks[model] = settings, seals | {"settings": _settings_seal(settings)}
            self._write(manifest)

    def _moves_limit(self, old: Settings, new: Settings, models: Iterable[str]) -> bool:
        """Once a limit has cut any model's replies, it may change for all. A finished reply is the same under any."""
        return without_limit(old) == without_limit(new) and any(self.store(name).was_ever_cut for name in models)

    def _set_aside(self, model: str, store: Store, version: str, tell: bool) -> None:
        """Answers that cannot be reused may have been dear, so they are kept."""
        aside = store.folder / re.sub(r"[^\w-]", "-", version)
        aside.mkdir(exist_ok=True)
        for path in store.replies.paths + store.forecasts.paths:
            path.rename(aside / path.name)
        if tell:
            print(
                f"{model} states no version, so it may have changed and is asked anew. Its earlier answers are in "
                f'{aside}. For runs that resume, give it a `version` attribute, such as "1".',
                file=sys.stderr,
            )

    def withdraw(self, model: str) -> bool:
        """Forget a model if it never answered, so that a mistyped name leaves no row behind."""
        store = self.store(model)
        if store.has_answers or store.was_billed or any(store.folder.glob(f"{UNSTATED}*")):
            return False
        with self.locked():
            manifest = _read_manifest(self.path)
            shutil.rmtree(store.folder)
            del manifest["models"][model], manifest["checks"][model]
            self._write(manifest)
        return True


def _price(path: Path, manifest: Mapping[str, Any], model: str) -> Price:
    try:
        return Price.of(manifest.get("prices", {}).get(model, (0, 0)))
    except InputError as error:
        raise InputError(f"{path / MANIFEST} is damaged: the price of {model} is not two numbers.") from error


def load_run(path: str | Path) -> Run:
    """Read a run, finished or not, with no model."""
    path = Path(path)
    journals, manifest = _journals(path), _read_manifest(path)
    models = manifest["models"]
    _require_all_listed(path, journals, models)
    if not models:
        raise InputError(f"{path} holds no model's answers yet. Run `tsreason eval` with it as --out.")
    data = datasets.read_dataset(path / "data", in_run=True)
    if data.fingerprint != manifest["data"].partition("+")[0]:
        raise InputError(f"{path / 'data'} is not the data that {path / MANIFEST} names: one of them was changed.")
    items = {item.id: item for item in data.items}
    answers = tuple(
        answer
        for name in models
        for answer in Store(_model_folder(path, name)).answers(
            name, items, manifest["checks"][name], _price(path, manifest, name)
        )
    )
    return Run(path.resolve().name, data, models, answers)
