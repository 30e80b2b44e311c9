"""`tsreason.train("patch")`: pretrain the patch decoder, or fine-tune it on the user's series."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import torch

from tsreason.api.forecast import tell
from tsreason.errors import InputError, require_known
from tsreason.forecasters import training
from tsreason.forecasters.patch import forecaster as patch
from tsreason.forecasters.patch.model import PRESETS, PatchDecoder
from tsreason.forecasters.patch.sources import Mixture, RealSeries
from tsreason.forecasters.patch.training import batch_loss, draw_batch
from tsreason.io.tables.columns import TableOptions
from tsreason.io.tables.reading import read_table
from tsreason.synth.prior.mix import scenarios
from tsreason.training import checkpoints
from tsreason.training.seen_series import marks_of
from tsreason.training.trainer import Schedule, is_main_process

PRETRAINING = {"steps": 10_000, "learning_rate": 3e-3}
FINE_TUNING = {"steps": 300, "learning_rate": 3e-4}
MAX_BATCH = 1_000_000


def train_patch(
    data: Any = None,
    *,
    out: str | Path,
    init: str | Path | None = None,
    preset: str | None = None,
    input_patch: int | None = None,
    output_patch: int | None = None,
    context: int | None = None,
    real_share: float | None = None,
    prior: Mapping[str, float] | None = None,
    steps: int | None = None,
    batch: int = 1024,
    learning_rate: float | None = None,
    decay: float = 0.5,
    precision: str = "auto",
    seed: int = 0,
    workers: int = 0,
    **table: Any,
) -> Path:
    """Train into the folder `out` and return it. The same call resumes an interrupted run exactly.

    `data` is a file or DataFrame, or a list of them, read with the options in `table`. `init` is "patch" for the
    bundled weights, or a checkpoint folder. `prior` multiplies the shares of the prior's parts. `batch` counts patches.
    """
    out, emphasis = Path(out), dict(prior or {})
    defaults = FINE_TUNING if init else PRETRAINING
    steps = int(defaults["steps"]) if steps is None else steps
    schedule = Schedule(
        steps=steps,
        learning_rate=defaults["learning_rate"] if learning_rate is None else learning_rate,
        warmup=min(steps // 10, 40),
        decay=decay,
        weight_decay=0.03,
        muon=("embed", "skip", "layers"),
        average=0.99,
        precision=precision,
        seed=seed,
    )
    if not 1 <= batch <= MAX_BATCH or workers < 0:
        raise InputError(f"The batch must be from 1 to {MAX_BATCH:,} patches, and the workers zero or more.")
    sizes = {"patch": input_patch, "output_patch": output_patch, "context": context}
    model, earlier = _model(init, preset, {name: size for name, size in sizes.items() if size is not None}, seed)
    real, real_share = _real_series(data, real_share, model.config.patch, table)
    source = Mixture(emphasis, real, real_share)

    stage = {
        "init": checkpoints.digest(_folder(init)) if init else None,
        "data": real.fingerprint() if real else None,
        "real_share": real_share,
        "prior": emphasis,
        "batch": batch,
    }
    draw = partial(draw_batch, config=model.config, source=source, patches=batch)
    identity = {**stage, "model": asdict(model.config)}
    training.fit(model, draw, batch_loss, schedule, out=out, identity=identity, workers=workers)
    if is_main_process():
        stages = [*earlier.get("training", []), {**stage, **asdict(schedule)}]
        trained_on = sorted({*earlier.get("trained_on", []), *(scenarios(emphasis) if real_share < 1 else [])})
        config = {"model": asdict(model.config), "training": stages, "trained_on": trained_on}
        series = [values for group in real.groups for values in group] if real else []
        if marks := marks_of(series, earlier.get("training_series")):
            config["training_series"] = marks
        checkpoints.save(out, patch.KIND, config, model.state_dict())
    return out


def _folder(init: str | Path) -> Path:
    return checkpoints.bundled(patch.KIND) if init == patch.KIND else Path(init)


def _model(
    init: str | Path | None, preset: str | None, sizes: Mapping[str, int], seed: int
) -> tuple[PatchDecoder, dict[str, Any]]:
    if init:
        if preset or sizes:
            raise InputError("A checkpoint has its own sizes: leave out --init, or else the preset and the sizes.")
        return patch.read_model(_folder(init))
    require_known("preset", preset or "small", PRESETS)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        return PatchDecoder(replace(PRESETS[preset or "small"], **sizes)), {}


def _real_series(
    data: Any, share: float | None, patch_length: int, table: Mapping[str, Any]
) -> tuple[RealSeries | None, float]:
    sources = list(data) if isinstance(data, Sequence) and not isinstance(data, str) else [] if data is None else [data]
    TableOptions.checked(**table)
    if not sources:
        if share or table:
            raise InputError(
                f"{next(iter(table), 'real_share')} is an option for your own series, and none were given."
            )
        return None, 0.0
    if share is not None and not 0 < share <= 1:
        raise InputError(f"The share of real series must be above 0 and at most 1, not {share}.")
    tables = [read_table(source, **table) for source in sources]
    tell([note for one in tables for note in one.notes])
    histories = [history for one in tables for history in one.histories]
    return RealSeries(histories, patch_length), 0.5 if share is None else share
