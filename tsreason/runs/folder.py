"""The run folder: a manifest, the data that was asked about, and one store for each model."""

import hashlib
import json
import re
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from tsreason.errors import InputError
from tsreason.io import datasets
from tsreason.io.files import require_format, write_text
from tsreason.records import Dataset, Run
from tsreason.runs.store import Job, Store

FORMAT = 1
MANIFEST = "run.json"
_OURS = ("data", "models", "scores.csv", "report.html")


def _read_manifest(path: Path) -> dict[str, Any]:
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    try:
        manifest = dict(json.loads((path / MANIFEST).read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{path} is not a tsreason run: it has no readable {MANIFEST}.") from error
    require_format("run", path, manifest.get("format"), FORMAT)
    return manifest


def _folder_name(model: str) -> str:
    return f"{re.sub(r'[^A-Za-z0-9]+', '-', model)[-60:].strip('-')}-{hashlib.sha256(model.encode()).hexdigest()[:8]}"


def _model_folder(run: Path, model: str) -> Path:
    return run / "models" / _folder_name(model)


def _present(run: Path, models: Mapping[str, Any]) -> dict[str, Any]:
    """Deleting a model's folder takes it out of the run."""
    return {name: settings for name, settings in models.items() if _model_folder(run, name).exists()}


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


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> str:
    changed = [name for name in {**old, **new} if old.get(name) != new.get(name)]
    return "; ".join(f"{name} was {old.get(name)!r:.80} and is now {new.get(name)!r:.80}" for name in changed[:3])


class RunFolder:
    """A run that is being written."""

    def __init__(self, path: Path, data: Dataset) -> None:
        self.path, self.data = path, data
        self._data_identity = _data_identity(data)
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file, and a run needs a folder.")
        # The manifest is written first, so look for it last: another process may be starting this run right now.
        taken = [name for name in _OURS if (path / name).exists()]
        if (path / MANIFEST).exists():
            manifest = _read_manifest(path)
            if manifest["data"] != self._data_identity and any(self.store(n).has_answers for n in manifest["models"]):
                raise self._other_data(manifest)
        elif taken:
            raise InputError(
                f"{path} is not a tsreason run, and its {taken[0]} would be replaced. Choose another --out."
            )

    def _other_data(self, manifest: Mapping[str, Any]) -> InputError:
        return InputError(
            f"{self.path} holds a run on other data ({manifest['items']:,} items of {manifest['source']}, fingerprint "
            f"{manifest['data']}). Use the same data, --tasks, --split and --limit to resume it, or another --out."
        )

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

    def enter(self, model: str, settings: Mapping[str, Any], jobs: Sequence[Job]) -> None:
        """Add a model to the run, or check that it is the one already there. The caller holds the model's lock."""
        settings = json.loads(json.dumps(settings, default=str))
        store = self.store(model)
        with self.locked():
            models = _read_manifest(self.path)["models"] if (self.path / MANIFEST).exists() else {}
            models = _present(self.path, models)
            if model in models and not store.has_answers:  # nothing to mix with: a first try that failed
                del models[model]
            if models.get(model, settings) != settings:
                raise InputError(
                    f"{self.path} holds answers from {model} under other settings: "
                    f"{_differences(models[model], settings)}. Choose another --out."
                )
            if models and (stored := _read_manifest(self.path))["data"] != self._data_identity:
                raise self._other_data(stored)
            facts = {"source": self.data.name, "items": len(self.data.items), "data": self._data_identity}
            manifest = {"format": FORMAT, **facts, "models": models}
            if model not in models:
                # The manifest names a model only while its data and prompts are whole, wherever a kill falls.
                self._write(manifest)
                if store.folder.exists() and not store.has_answers:
                    shutil.rmtree(store.folder)
                if not models:
                    datasets.write_dataset(self.data, self.path / "data")
            store.write_plan(jobs, model)
            self._write({**manifest, "models": {**models, model: settings}})

    def withdraw(self, model: str) -> bool:
        """Forget a model if it never answered, so that a mistyped name leaves no row behind."""
        store = self.store(model)
        if store.has_answers:
            return False
        with self.locked():
            manifest = _read_manifest(self.path)
            del manifest["models"][model]
            self._write(manifest)
            shutil.rmtree(store.folder)
        return True


def load_run(path: str | Path) -> Run:
    """Read a run, finished or not, with no model."""
    path = Path(path)
    manifest = _read_manifest(path)
    models = _present(path, manifest["models"])
    if not models:
        raise InputError(f"{path} holds no model's answers yet. Run `tsreason eval` with it as --out.")
    data = datasets.read_dataset(path / "data")
    items = {item.id: item for item in data.items}
    answers = tuple(answer for name in models for answer in Store(_model_folder(path, name)).answers(name, items))
    return Run(path.resolve().name, data, models, answers)
