"""Tasks for lm-evaluation-harness: a folder to give it as `--include_path`."""

import glob
import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from tsreason.api.data import Source, listed
from tsreason.errors import InputError, require_known
from tsreason.integrations.questions import questions
from tsreason.io.folders import new_folder, require_new
from tsreason.records import LETTERS
from tsreason.render.choices import Style
from tsreason.runs.conditions import DEFAULT_CHOICE_CONDITIONS

TEXT_RENDERINGS = ("values", "rows", "digits")


def _task(name: str, rows: Path, about: dict[str, Any]) -> dict[str, Any]:
    """The texts are named as columns, so lm-eval never takes one for a template."""
    return {
        "task": name,
        "dataset_path": "json",
        "dataset_kwargs": {"data_files": {"test": glob.escape(str(rows))}},
        "test_split": "test",
        "output_type": "multiple_choice",
        "doc_to_text": "prompt",
        "doc_to_choice": "letters",
        "doc_to_target": "answer",
        "num_fewshot": 0,  # its own examples would be siblings of the question
        "metric_list": [{"metric": "acc", "aggregation": "mean", "higher_is_better": True}],
        "metadata": about,
    }


def export(
    data: Source | None = None,
    out: str | Path | None = None,
    *,
    suite: str | None = None,
    tasks: Sequence[str] | None = None,
    conditions: Sequence[str] | None = None,
    split: str | None = None,
    limit: int | None = None,
    rendering: str = "values",
) -> list[str]:
    """Write a task for each of our tasks and conditions, and return their groups: one for each condition."""
    if out is None:
        raise InputError("Give --out, a new folder for the tasks.")
    require_known("rendering for lm-eval", rendering, TEXT_RENDERINGS)
    require_new(folder := Path(out).resolve())
    conditions = listed(conditions) or DEFAULT_CHOICE_CONDITIONS
    selected, asked = questions(data, suite, tasks, conditions, split, limit, Style(rendering))
    groups: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for item, condition, prompt in asked:
        row = {"id": item.id, "set_id": item.set_id, "prompt": prompt.text, "answer": item.answer}
        line = json.dumps(row | {"letters": list(LETTERS[: len(item.options)])}) + "\n"
        groups[f"tsreason_{condition}"][f"tsreason_{condition}_{item.task}"].append(line)
    about = {"version": 1, "data": selected.name, "fingerprint": selected.fingerprint}
    with new_folder(folder) as draft:
        for group, members in groups.items():
            for name, lines in members.items():
                (draft / f"{name}.jsonl").write_text("".join(lines))
                (draft / f"{name}.yaml").write_text(yaml.safe_dump(_task(name, folder / f"{name}.jsonl", about)))
            whole = {"aggregate_metric_list": [{"metric": "acc", "weight_by_size": True}], "metadata": about}
            (draft / f"{group}.yaml").write_text(yaml.safe_dump({"group": group, "task": list(members), **whole}))
    return list(groups)
