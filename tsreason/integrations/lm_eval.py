"""Tasks for lm-evaluation-harness: a folder to give it as `--include_path`."""

import glob
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from tsreason.errors import InputError, require_known
from tsreason.integrations.questions import questions
from tsreason.io.canary import canary
from tsreason.io.files import new_folder, require_new
from tsreason.options.evaluation import NOT_IN_AN_EXPORT, Asking, Selection, Source, Style
from tsreason.options.groups import require_options

TEXT_RENDERINGS = ("values", "rows", "digits")


# lm-eval calls this in place of its own loader, with the model's arguments.
_LOADER = f"custom_dataset: !function {__name__}.load_rows\n"


def _require_room(prompts: Sequence[str], model: Mapping[str, Any]) -> None:
    """lm-eval would cut the start off a prompt that is too long, and score what is left."""
    from lm_eval.models.utils import resolve_max_length
    from transformers import AutoConfig, AutoTokenizer

    where = {name: model[name] for name in ("revision", "subfolder", "gguf_file", "trust_remote_code") if name in model}
    tokenizer: Any = AutoTokenizer.from_pretrained(model.get("tokenizer") or model["pretrained"], **where)
    room = model.get("max_length") or model.get("max_model_len")
    room = int(room or resolve_max_length(AutoConfig.from_pretrained(model["pretrained"], **where), tokenizer))
    if tokenizer.chat_template:
        chats = [[{"role": "user", "content": prompt}] for prompt in prompts]
        prompts = tokenizer.apply_chat_template(chats, add_generation_prompt=True, tokenize=False)
    lengths = [len(tokens) for tokens in tokenizer(list(prompts), verbose=False)["input_ids"]]
    if too_long := sum(length > room for length in lengths):
        raise InputError(
            f"{too_long:,} of {len(lengths):,} prompts are longer than the {room:,} tokens that {model['pretrained']} "
            f"takes, and lm-eval would cut them. The longest has {max(lengths):,}. Raise max_length if the model "
            "allows it, or use tsreason eval, which leaves such sets out and says so."
        )


def load_rows(data_files: Mapping[str, str], **model: Any) -> Any:
    """A task's rows, once they are known to fit the model. A hosted model has no `pretrained`, and is not checked."""
    import datasets

    rows = datasets.load_dataset("json", data_files=dict(data_files))
    if isinstance(model.get("pretrained"), str):
        _require_room(list(rows["test"]["prompt"]), model)
    return rows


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


def export(data: Source | None = None, out: str | Path | None = None, **options: Any) -> list[str]:
    """Write a task for each of our tasks and conditions, and return their groups: one for each condition.

    `options` are those of `tsreason export --help`.
    """
    require_options(options, Selection, Style, Asking, without=NOT_IN_AN_EXPORT)
    if out is None:
        raise InputError("Give --out, a new folder for the tasks.")
    style = Style.among(options)
    require_known("rendering for lm-eval", style.rendering, TEXT_RENDERINGS)
    require_new(folder := Path(out).resolve())
    selected, asked = questions(Selection.among(options | {"data": data}), Asking.among(options).conditions, style)
    groups: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for item, condition, prompt in asked:
        row = {"id": item.id, "set_id": item.set_id, "prompt": prompt.text, "answer": item.target.answer}
        line = (
            json.dumps(row | {"letters": item.target.labels, "canary": canary(selected.fingerprint, selected.origin)})
            + "\n"
        )
        groups[f"tsreason_{condition}"][f"tsreason_{condition}_{item.task}"].append(line)
    about = {"version": 1, "data": selected.name, "fingerprint": selected.fingerprint}
    with new_folder(folder) as draft:
        for group, members in groups.items():
            for name, lines in members.items():
                (draft / f"{name}.jsonl").write_text("".join(lines))
                task = yaml.safe_dump(_task(name, folder / f"{name}.jsonl", about))
                (draft / f"{name}.yaml").write_text(task + _LOADER)
            whole = {"aggregate_metric_list": [{"metric": "acc", "weight_by_size": True}], "metadata": about}
            (draft / f"{group}.yaml").write_text(yaml.safe_dump({"group": group, "task": list(members), **whole}))
    return list(groups)
