"""`tsreason.train("patch")`: pretrain the patch decoder, or fine-tune it on the user's series."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import torch

from tsreason.errors import InputError, require_known, tell
from tsreason.forecasters import training
from tsreason.forecasters.patch import forecaster as patch
from tsreason.forecasters.patch.model import PRESETS, PatchDecoder
from tsreason.forecasters.patch.sources import Mixture, RealSeries
from tsreason.forecasters.patch.training import batch_loss, draw_batch
from tsreason.io.tables.reading import read_table
from tsreason.options.groups import require_options
from tsreason.options.tables import TableOptions
from tsreason.options.training import PatchTraining
from tsreason.synth.prior.mix import scenarios
from tsreason.training import checkpoints
from tsreason.training.seen_series import marks_of
from tsreason.training.trainer import Schedule, is_main_process

PRETRAINING = {"steps": 10_000, "learning_rate": 3e-3}
FINE_TUNING = {"steps": 300, "learning_rate": 3e-4}


def train_patch(data: Any = None, *, out: str | Path, **options: Any) -> Path:
    """Train into the folder `out` and return it. The same call resumes an interrupted run exactly.

    `data` is a file or DataFrame, or a list of them. `options` are those of `tsreason train patch --help`.
    """
    require_options(options, PatchTraining, TableOptions)
    plan, table = PatchTraining.among(options), TableOptions.own(options)
    out, emphasis, init, batch = Path(out), dict(plan.prior or {}), plan.init, plan.batch
    defaults = FINE_TUNING if init else PRETRAINING
    steps = plan.steps or int(defaults["steps"])
    schedule = Schedule(
        steps=steps,
        learning_rate=plan.learning_rate or defaults["learning_rate"],
        warmup=min(steps // 10, 40),
        decay=plan.decay,
        weight_decay=0.03,
        muon=("embed", "skip", "layers"),
        average=0.99,
        precision=plan.precision,
        seed=plan.seed,
    )
    sizes = {"patch": plan.input_patch, "output_patch": plan.output_patch, "context": plan.context}
    model, earlier = _model(init, plan.preset, {name: size for name, size in sizes.items() if size}, plan.seed)
    real, real_share = _real_series(data, plan.real_share, model.config.patch, table)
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
    training.fit(model, draw, batch_loss, schedule, out=out, identity=identity, workers=plan.workers)
    if is_main_process():
        stages = [*earlier.get("training", []), {**stage, **asdict(schedule)}]
        trained_on = sorted({*earlier.get("trained_on", []), *(scenarios(emphasis) if real_share < 1 else [])})
        config = {"model": asdict(model.config), "training": stages, "trained_on": trained_on}
        series = [values for group in real.groups for values in group] if real else []
        config["training_series"] = marks_of(series, earlier.get("training_series"))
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
    if not sources:
        if share or table:
            raise InputError(
                f"{next(iter(table), 'real_share')} is an option for your own series, and none were given."
            )
        return None, 0.0
    if share == 0:
        raise InputError(f"The share of real series must be above 0 and at most 1, not {share}.")
    tables = [read_table(source, **table) for source in sources]
    tell([note for one in tables for note in one.notes])
    histories = [history for one in tables for history in one.histories]
    return RealSeries(histories, patch_length), 0.5 if share is None else share
