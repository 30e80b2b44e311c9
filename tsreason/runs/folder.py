"""The run folder: a manifest, the data that was asked about, and one store for each model."""

import hashlib
import json
import re
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from tsreason.errors import InputError
from tsreason.io.store import datasets
from tsreason.io.store.reading import read_dataset
from tsreason.llm.identity import UNSTATED
from tsreason.llm.spending import Price
from tsreason.records import Answer, Dataset, Run
from tsreason.runs import plans, version1
from tsreason.runs.answers import Reader
from tsreason.runs.conditions import CONDITIONS
from tsreason.runs.manifest import MANIFEST, Manifest, model_folder, read_manifest
from tsreason.runs.plans import Job
from tsreason.runs.settings import (
    SAMPLE,
    SOLVER,
    Settings,
    differences,
    is_unstated,
    same_but_for_samples,
    starts_anew,
    without_limit,
)
from tsreason.runs.store import Store
from tsreason.runs.unasked import with_unasked

_OURS = ("data", "models", "scores.csv", "report.html")


def _data_identity(data: Dataset) -> str:
    """A dataset's own fingerprint leaves out covariates, which change a forecast too."""
    by_series = {id: series.covariates for id, series in data.series.items() if series.covariates}
    if not by_series:
        return data.fingerprint
    from pandas.util import hash_pandas_object

    digest = hashlib.sha256()
    for id, covariates in by_series.items():
        digest.update(repr((id, [(name, str(value)) for name, value in covariates.static.items()])).encode())
        for frame in (covariates.known, covariates.observed):
            digest.update(repr(None if frame is None else list(frame.columns)).encode())
            if frame is not None and frame.size:
                digest.update(hash_pandas_object(frame, index=False).to_numpy().tobytes())
    return f"{data.fingerprint}+{digest.hexdigest()[:8]}"


def holds_run_on(path: Path, data: Dataset) -> bool:
    return (path / MANIFEST).is_file() and read_manifest(path).data == _data_identity(data)


class RunFolder:
    """A run that is being written."""

    def __init__(self, path: Path, data: Dataset, samples: Collection[str] = ()) -> None:
        """`samples` names the command's models that are files of replies."""
        self.path, self.data = path, data
        self._data_identity = _data_identity(data)
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file, and a run needs a folder.")
        # The manifest is written first, so look for it last: another process may be starting this run right now.
        taken = [name for name in _OURS if (path / name).exists()]
        self.stored: dict[str, Settings] = {}  # each model's settings, as this command found them
        self.outdated: list[str] = []  # models whose stored answers this command replaces
        if (path / MANIFEST).exists():
            manifest = read_manifest(path)
            self.outdated = self._outdated(manifest, samples)
            kept = [name for name in manifest.models if name not in self.outdated]
            if manifest.data != self._data_identity and any(self.store(name).has_answers for name in kept):
                raise self._other_data(manifest)
            self.stored = {name: version1.settings(manifest.models[name]) for name in kept}
        elif taken:
            raise InputError(
                f"{path} is not a tsreason run, and its {taken[0]} would be replaced. Choose another --out."
            )

    def _outdated(self, manifest: Manifest, samples: Collection[str]) -> list[str]:
        """A file may have been edited, so it is read anew. If it now answers other items, so must the solver."""
        files = [name for name in samples if manifest.models.get(name) == SAMPLE]
        solvers = [name for name, settings in manifest.models.items() if settings == SOLVER]
        return [*solvers, *files] if files and manifest.data != self._data_identity else files

    def forget_outdated(self) -> None:
        for model in self.outdated:
            with self.locked(model):
                self._forget(model)

    def _forget(self, model: str) -> None:
        with self.locked():
            manifest = read_manifest(self.path)
            if model in manifest.models:
                shutil.rmtree(model_folder(self.path, model))
                manifest.remove(model)
                manifest.write(self.path)

    def _other_data(self, manifest: Manifest) -> InputError:
        if SAMPLE in manifest.models.values():
            remedy = "Name its files of replies in this command too, with the same data, or use another --out."
        else:
            remedy = (
                "Use the same data, --tasks, --kinds, --levels, --split, --limit and --open to resume it, or another "
                f"--out. Its own items are --data {self.path / 'data'}."
            )
        return InputError(
            f"{self.path} holds a run on other data ({manifest.items} items of {manifest.source}, "
            f"fingerprint {manifest.data}). {remedy}"
        )

    def planned(self, model: str) -> set[tuple[str, str]]:
        """The ids of the items that a model has been given, each with its condition."""
        folder = model_folder(self.path, model)
        return {(row.item, name) for name in CONDITIONS for row in plans.read_plan(folder, name, None)}

    def store(self, model: str) -> Store:
        return Store(model_folder(self.path, model))

    @contextmanager
    def locked(self, model: str | None = None) -> Iterator[None]:
        """Hold the manifest and report, or one model's store. The system frees the lock of a killed process."""
        (self.path / ".locks").mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / ".locks" / ("run" if model is None else model_folder(self.path, model).name))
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

    def enter(self, model: str, settings: Settings, jobs: Sequence[Job], price: Price | None, stops: bool) -> None:
        """Add a model to the run, or check that it is the one already there. The caller holds the model's lock.

        A climb enters once for each level, with that level's jobs. `stops` says whether the model stops early.
        """
        settings = json.loads(json.dumps(settings, default=str))
        store = self.store(model)
        with self.locked():
            manifest, earlier = self._admitting(model, settings, store)
            # The manifest names a model only while its data and prompts are whole, wherever a kill falls.
            if model not in manifest.models:
                if not store.has_answers:
                    for file in filter(Path.is_file, store.folder.glob("*")):
                        file.unlink()
                manifest.write(self.path)
            if not manifest.models or not (self.path / "data" / datasets.MANIFEST).exists():
                datasets.write_dataset(self.data, self.path / "data")
            seals = plans.write_plans(store.folder, jobs, model, manifest.checks.get(model, {}))
            if starts_anew(earlier, settings):
                self._set_aside(model, store, earlier["version"], tell=is_unstated(settings))
            manifest.add(model, settings, seals, price)
            manifest.stops_early[model] = stops
            manifest.write(self.path)

    def _admitting(self, model: str, settings: Settings, store: Store) -> tuple[Manifest, Settings]:
        """The manifest to go on with, and the model's earlier settings. Refuses what would not be comparable."""
        ours = Manifest(self.data.name, len(self.data.items), self._data_identity)
        stored = read_manifest(self.path) if (self.path / MANIFEST).exists() else ours
        earlier, same_data = version1.settings(stored.models.get(model, settings)), stored.data == ours.data
        if not store.has_answers and not (earlier == settings and same_data):
            stored.remove(model)  # a first try that failed: there is nothing to mix with
            earlier = dict(settings)
        if stored.models and not same_data:
            raise self._other_data(stored)
        goes_on = same_but_for_samples(earlier, settings)
        if not (goes_on or starts_anew(earlier, settings) or self._moves_limit(earlier, settings, stored.models)):
            raise InputError(
                f"{self.path} holds answers from {model} under other settings: "
                f"{differences(earlier, settings)}. Choose another --out."
            )
        return replace(stored, source=ours.source, items=ours.items, data=ours.data), earlier

    def _moves_limit(self, old: Settings, new: Settings, models: Iterable[str]) -> bool:
        """Once a limit has cut any model's replies, it may change for all. A finished reply is the same under any."""
        return without_limit(old) == without_limit(new) and any(self.store(name).was_ever_cut for name in models)

    def _set_aside(self, model: str, store: Store, version: str, tell: bool) -> None:
        """Answers that cannot be reused may have been dear, so they are kept."""
        aside = store.folder / re.sub(r"[^\w-]", "-", version)
        aside.mkdir(exist_ok=True)
        for path in store.replies.paths + store.forecasts.paths + store.results.paths:
            path.rename(aside / path.name)
        if tell:
            print(
                f"{model} states no version, so it may have changed and is asked anew. Its earlier answers are in "
                f'{aside}. For runs that resume, give it a `version` attribute, such as "1".',
                file=sys.stderr,
            )

    def holds_others(self, model: str) -> bool:
        return any(name != model for name in read_manifest(self.path).models)

    def withdraw(self, model: str) -> bool:
        """Forget a model if it never answered, so that a mistyped name leaves no row behind."""
        store = self.store(model)
        if store.has_answers or store.was_billed or any(store.folder.glob(f"{UNSTATED}*")):
            return False
        self._forget(model)
        return True


def load_run(path: str | Path) -> Run:
    """Read a run, finished or not, with no model."""
    manifest = read_manifest(path := Path(path))
    if not manifest.models:
        raise InputError(f"{path} holds no model's answers yet. Run `tsreason eval` with it as --out.")
    data = read_dataset(path / "data", in_run=True)
    if data.fingerprint != manifest.data.partition("+")[0]:
        raise InputError(f"{path / 'data'} is not the data that {path / MANIFEST} names: one of them was changed.")
    items = {item.id: item for item in data.items}
    answers: list[Answer] = []
    for name, settings in manifest.models.items():
        reader = Reader(name, Store(model_folder(path, name)), settings)
        stored = list(reader.answers(items, manifest.checks[name], manifest.price(path, name)))
        answers += stored if settings == SAMPLE else with_unasked(name, stored, items, manifest.stops_early[name])
    return Run(path.resolve().name, data, manifest.models, tuple(answers))
