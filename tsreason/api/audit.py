"""`tsreason audit`: can these items be passed without reasoning about the series?"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tsreason.analysis.audit.filtering import without_leaks
from tsreason.analysis.audit.findings import Ablation, Audit, examine
from tsreason.analysis.losses import causes
from tsreason.api.data import selected_by
from tsreason.errors import InputError
from tsreason.io.files import new_folder, require_new
from tsreason.io.importers import sources
from tsreason.io.importers.items import copy_items
from tsreason.io.store.datasets import write_dataset
from tsreason.options.evaluation import NOT_IN_AN_AUDIT, Asking, Backend, Selection, Source, Spending, Style
from tsreason.options.groups import flag_of, require_options, whole_number
from tsreason.progress import progress
from tsreason.records import Dataset
from tsreason.records.targets.choice import Choice
from tsreason.tasks.selection import part_of

_FILES = (".jsonl", ".json", ".ndjson")
_ABLATIONS = {"blind": "the setting, question and options", "caption": "those and the caption"}


def _write(subset: Dataset, source: Source | None, out: Path) -> None:
    if out.suffix.lower() in _FILES:
        require_new(out)
        copy_items(Path(str(source)), out, {item.id for item in subset.items})
    else:
        with new_folder(out) as draft:
            write_dataset(subset, draft)


def _ablations(model: Any, data: Dataset, out: Path, options: dict[str, Any]) -> tuple[list[Ablation], list[str], bool]:
    """The model's answers without the series, remarks on those that it lacks, and whether any were lost.

    A refusal says nothing of what the words give away, so only replies that name an option are judged.
    """
    from tsreason.api.evaluate import evaluate
    from tsreason.runs.runner import named

    tasks = sorted({item.task for item in data.having(Choice).values()})
    if any(item.traits.level is not None for item in data.items):  # they have no options, and are dear to ask
        data = part_of(data, {item.id for item in data.items if item.traits.level is None})
    report = evaluate(model, data, out, tasks=tasks, conditions=list(_ABLATIONS), **options)
    answers = report.answers.dropna(subset="accuracy")
    answers = answers[answers["item_id"].isin({item.id for item in data.having(Choice).values()})]
    found, remarks = [], []
    asked = named(model)  # the folder may hold other models, from earlier audits
    entries = [entry for entry in report.results[0].board.entries if entry.name in asked]
    for entry in entries:
        remarks += [causes(entry)] if entry.partial else []
        for condition, sees in _ABLATIONS.items():
            rows = answers[(answers["model"] == entry.name) & (answers["condition"] == condition)]
            name, read = f"{entry.name} ({condition})", rows[rows["status"] == "ok"]
            if unread := len(rows) - len(read):
                remarks.append(f"{name} leaves out {unread:,} of {len(rows):,} replies, which name no option.")
            by_id = {
                row.item_id: (row.accuracy, row.probabilities[int(row.answer)] if row.probabilities else row.accuracy)
                for row in read.itertuples()
            }
            found.append(Ablation(name, sees, condition == "blind", by_id))
    return found, remarks, any(entry.partial for entry in entries)


def audit(
    path: Source | None = None,
    *,
    model: Any = None,
    filter: str | Path | None = None,
    out: str | Path | None = None,
    seed: int = 0,
    **options: Any,
) -> Audit:
    """Probe a dataset, a file of items or a suite. The result has `.leak`, `.table` and `.as_json()`.

    `options` are those of `evaluate`: they select the items, and say how `model` is asked without the series. Its
    answers are kept in the run folder `out`.
    `filter` is a new folder, or for your own items a new .jsonl file, for a subset without the leaks.
    """
    require_options(options, Selection, Style, Asking, Backend, Spending, without=NOT_IN_AN_AUDIT)
    selection, seed = Selection.among({"data": path} | options), whole_number("--seed", seed, 0)
    asking = {name: value for name, value in options.items() if name not in Selection.own(options)}
    if model is None and (out is not None or asking):
        raise InputError(f"{flag_of(next(iter(asking), 'out'))} applies only with --model.")
    if [path, options.get("data"), selection.suite].count(None) != 2:
        raise InputError("Give either a dataset folder or file of items, or --suite with a name such as quick.")
    path = selection.data
    if filter is not None:
        require_new(filter := Path(filter))
        if filter.suffix.lower() in _FILES and not (isinstance(path, str | Path) and sources.is_own_items(Path(path))):
            raise InputError("Only your own items can be filtered into a file. Give --filter the name of a new folder.")
    data = selected_by(selection).whole()
    if not data.having(Choice):
        raise InputError(
            f"{data.name} holds only forecasts or open questions, and the audit probes multiple-choice items."
        )
    run = None if model is None else Path(out or f"audit-{data.fingerprint[:8]}")
    ablations, remarks, partial = ([], [], False) if run is None else _ablations(model, data, run, asking)
    first, filtering, fresh = np.random.default_rng(seed).spawn(3)
    with progress("Auditing", 1) as advance:
        result = examine(data, first, ablations, advance)
    result = replace(result, notes=(*result.notes, *remarks), partial=partial, run=str(run) if run else None)
    if filter is None or partial:
        return result
    with progress("Filtering", 1) as advance:
        subset = without_leaks(data, filtering, ablations, advance)
    if subset is None:
        return replace(result, notes=(*result.notes, "Nearly every item leaks, so no filtered subset was written."))
    with progress("Auditing the subset", 1) as advance:
        again = examine(subset, fresh, ablations, advance)
    _write(subset, path, Path(filter))
    return replace(result, filtered=replace(again, path=str(filter)))
