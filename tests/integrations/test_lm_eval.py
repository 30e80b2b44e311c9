import json

import pytest
from own_items import cli, score, write_items

import tsreason
from tsreason.errors import InputError
from tsreason.integrations.lm_eval import export

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_the_export_holds_our_prompts_and_replaces_nothing(tmp_path):
    items, tasks = write_items(tmp_path / "items.jsonl"), tmp_path / "tasks"
    assert (
        "tsreason_series,tsreason_blind" in cli("export", "--format", "lm-eval", "--data", items, "--out", tasks).stdout
    )
    tsreason.prompts(items, tmp_path / "prompts.jsonl", conditions=["series"])
    exported = [(row["prompt"], row["letters"][row["answer"]]) for row in lines(tasks / "tsreason_series_qa.jsonl")]
    assert exported == [(row["prompt"], row["answer"]) for row in lines(tmp_path / "prompts.jsonl")]
    with pytest.raises(InputError, match="exists already"):
        export(items, tasks)


def test_lm_eval_chooses_as_we_do(tmp_path):
    lm_eval = pytest.importorskip("lm_eval")
    from lm_eval.tasks import TaskManager

    items = write_items(tmp_path / "items.jsonl", length=6, setting="{{ 7 * 7 }}")
    export(items, tmp_path / "tasks", conditions=["series"])
    theirs = lm_eval.simple_evaluate(
        "hf",
        {"pretrained": SMOL, "dtype": "float32"},
        tasks=["tsreason_series"],
        device="cpu",
        apply_chat_template=True,
        bootstrap_iters=0,
        task_manager=TaskManager(include_path=str(tmp_path / "tasks"), include_defaults=False),
    )
    ours = tsreason.evaluate(f"hf:{SMOL}", items, tmp_path / "run", conditions=["series"], device="cpu")
    chosen = {
        sample["doc"]["id"]: max(range(4), key=lambda at: sample["filtered_resps"][at][0])
        for sample in theirs["samples"]["tsreason_series_qa"]
    }
    assert chosen == dict(zip(ours.answers["item_id"], ours.answers["choice"], strict=True))
    assert theirs["results"]["tsreason_series"]["acc,none"] == score(ours)


def test_lm_eval_is_stopped_before_it_cuts_a_prompt(tmp_path):
    pytest.importorskip("lm_eval")
    from lm_eval.tasks import TaskManager

    def load(**model):
        manager = TaskManager(include_path=str(tmp_path / "tasks"), include_defaults=False, metadata=model)
        return manager.load(["tsreason_series"])["tasks"]

    export(write_items(tmp_path / "items.jsonl"), tmp_path / "tasks", conditions=["series"])
    assert list(load(pretrained=SMOL)) == ["tsreason_series_qa"]
    with pytest.raises(InputError, match="longer than the 40 tokens"):
        load(pretrained=SMOL, max_length=40)
