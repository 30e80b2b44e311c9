"""Samples and tool turns in the item browser."""

from chat_server import ChatServer, completion
from coding_model import calling, results
from made_runs import NASTY
from own_items import write_items

import tsreason


def test_each_sample_shows_its_code_and_output_as_text_and_can_be_searched(visit, tmp_path):
    code = f"print({NASTY!r}, len(data))  # needle"
    with ChatServer(lambda body: completion("A") if results(body) else calling(code, text="Looking.")) as server:
        options = {"base_url": server.url, "tools": "python", "samples": 2, "conditions": ["series"]}
        report = tsreason.evaluate("openai:m", write_items(tmp_path / "i.jsonl", series=1), tmp_path / "run", **options)
    page = visit(report.path)
    assert "pass@2" in page.locator("#samples th").all_text_contents()
    example = page.locator(".examples .card").first
    example.locator("summary", has_text="openai:m, series").click()
    example.locator("summary", has_text="Sample 2").click()
    assert example.locator("pre.code").text_content() == code
    assert example.locator("pre.output").text_content().strip() == f"{NASTY} 12"
    assert example.locator("pre.reply").all_text_contents() == ["Looking.", "A"]
    page.fill("[name=search]", "needle")
    page.locator(".count", has_text="No item matches").wait_for()
    page.check("[name=deep]")
    page.locator(".count", has_text="of 2 items").wait_for()
