import json

from chat_server import ChatServer, completion
from own_items import answers, forecast_data, write_items

import tsreason


def test_a_base_model_stops_at_the_end_of_its_line_and_a_prompt_that_does_not_fit_is_reported(tmp_path):
    items = write_items(tmp_path / "items.jsonl", series=1, length=6)
    long = {"series": list(range(2000)), "question": "Does it rise?", "options": ["Yes", "No"], "answer": 0}
    items.write_text(items.read_text() + json.dumps(long))
    report = tsreason.evaluate(
        "hf:openai-community/gpt2", items, tmp_path / "run", method="generate", conditions="series"
    )
    *short, too_long = answers(tmp_path / "run")
    assert all(0 < one.tokens_out < 64 and "\n" not in one.reply.strip() for one in short)
    assert too_long.status == "too_long" and "1999" in too_long.prompt
    assert report.partial and "too long" in report.path.read_text()


def test_a_hosted_forecast_sends_no_parameter_of_ours_and_counts_every_sample(tmp_path):
    rows = "\n".join(f"2024-01-{day}, 7" for day in range(25, 29))
    with ChatServer(lambda body: completion(rows)) as server:
        tsreason.evaluate("openai:m", forecast_data(), tmp_path, base_url=server.url, samples=3, references=False)
    assert {tuple(body) for body in server.bodies} == {("model", "messages")}
    assert [(one.status, one.tokens_in) for one in answers(tmp_path)] == [("ok", 300)] * 6
