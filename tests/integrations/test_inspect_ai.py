import pytest
from own_items import reader, score, write_items

import tsreason

inspect_ai = pytest.importorskip("inspect_ai")


def wordy(prompt):
    return f"I think the answer is **{reader(prompt)}**." if "largest" in prompt else "I cannot tell."


def test_inspect_finds_the_task_by_name_and_scores_as_we_do(tmp_path):
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    def reply(messages, *rest):
        output = ModelOutput.from_content("wordy", wordy(messages[-1].text))
        output.usage = ModelUsage()  # or Inspect would download a tokenizer to count with
        return output

    items = write_items(tmp_path / "items.jsonl")
    model, arguments = get_model("mockllm/model", custom_outputs=reply), {"data": str(items)}
    (log,) = inspect_ai.eval("tsreason/qa", model, task_args=arguments, log_dir=str(tmp_path / "logs"), display="none")
    ours = tsreason.evaluate(wordy, items, tmp_path / "run", conditions=["series"])
    assert log.results.scores[0].metrics["accuracy"].value == score(ours) == 0.5
    assert {sample.messages[0].text for sample in log.samples} == set(ours.answers["prompt"])


def test_a_reply_that_is_cut_off_is_unscored_and_not_wrong(tmp_path):
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    def reply(messages, *rest):
        ending = "stop" if "largest" in messages[-1].text else "max_tokens"
        output = ModelOutput.from_content("cut", reader(messages[-1].text), stop_reason=ending)
        output.usage = ModelUsage()
        return output

    model, arguments = (
        get_model("mockllm/model", custom_outputs=reply),
        {"data": str(write_items(tmp_path / "i.jsonl"))},
    )
    (log,) = inspect_ai.eval("tsreason/qa", model, task_args=arguments, log_dir=str(tmp_path / "logs"), display="none")
    assert (log.results.scores[0].metrics["accuracy"].value, log.results.scores[0].unscored_samples) == (1, 4)
