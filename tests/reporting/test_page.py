import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from made_runs import NASTY, always_a, chooser, forecaster, forecasts, mixed_run, nasty_run, questions, row, run

import tsreason
from tsreason import report
from tsreason.io.store.columns import make_dataset
from tsreason.records import Channel, ForecastTarget, Item, Series


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return report(mixed_run(), tmp_path_factory.mktemp("mixed"))


def counts(page, text):
    page.locator(".count", has_text=text).wait_for()


def test_the_page_opens_with_verdicts_and_shows_plotted_examples(visit, mixed):
    page = visit(mixed.path)
    findings = page.locator(".verdict > strong").all_text_contents()
    assert findings[:4] == ["uses the series", "the same as patch", "the caption helps", "no better than chance"]
    assert page.locator(".verdict").first.bounding_box()["y"] < 300
    assert page.locator(".examples .card").count() == 4
    forecast = page.locator(".examples .card").last
    titles = forecast.locator("figure > svg").evaluate_all("all => all.map(one => one.ariaLabel)")
    errors = mixed.answers.query("model == 'reader' and item_id == 'f0-1'").set_index("condition").crps
    assert titles[:2] == [
        f"Without the caption, CRPS {errors.history:.3g}",
        f"With the caption, CRPS {errors.caption:.3g}",
    ]
    forecast.locator("select").select_option(label="patch")
    assert forecast.locator("figure > svg").last.get_attribute("aria-label").endswith(f"CRPS {errors.history:.3g}")


def test_filters_and_search_narrow_the_items(visit, mixed):
    page = visit(mixed.path)
    counts(page, "1 to 20 of 528 items")
    page.click(".next")
    counts(page, "21 to 40 of 528")
    page.select_option("[name=model]", label="guesser")
    page.select_option("[name=task]", label="qa")
    counts(page, "of 384 items")
    page.select_option("[name=condition]", "blind")
    page.select_option("[name=outcome]", label="right")
    counts(page, "of 96 items")
    page.fill("[name=search]", "THING 3")
    counts(page, "of 12 items")
    page.fill("[name=search]", "i say 0")
    counts(page, "No item matches")
    page.check("[name=deep]")
    counts(page, "of 96 items")


def test_an_item_shows_its_plot_siblings_answer_prompt_and_reply(visit, mixed):
    page, board = visit(mixed.path), mixed.results[0].board
    item, answer = board.data.items[470], board.entries[0].answers["series"][470]
    page.fill("[name=search]", item.id)
    counts(page, "of 1 item")
    page.click(".list summary")
    view = page.locator(".list .item")
    assert item.target.options[item.target.answer] in view.locator(".options .good").inner_text()
    assert item.evidence in view.inner_text()
    plot = view.locator("figure > svg").first
    plot.hover(position={"x": plot.bounding_box()["width"] - 2, "y": 60})
    assert view.locator(".readout").inner_text() == f"2021-03-01: {board.data.series[item.series_ids[0]].values[-1]}"
    view.get_by_text("reader, series").click()
    assert (view.locator(".prompt").text_content(), view.locator(".reply").text_content()) == (
        answer.prompt,
        answer.reply,
    )
    view.get_by_text("Its siblings").click()
    view.locator(".siblings").wait_for()
    assert view.locator(".siblings figure").count() == 3


def test_tables_and_plots_can_be_saved_from_the_page(visit, mixed):
    page = visit(mixed.path)
    with page.expect_download() as saved:
        page.click("[download='leaderboard.tex']")
    assert saved.value.path().read_text() == (mixed.path.parent / "tables/leaderboard.tex").read_text()
    with page.expect_download() as saved:
        page.locator(".examples .save").first.click()
    assert ElementTree.parse(saved.value.path()).getroot().tag == "{http://www.w3.org/2000/svg}svg"


def test_markup_and_template_syntax_stay_text_even_on_a_phone(visit, tmp_path):
    page = visit(report(nasty_run(), tmp_path).path, width=360)
    page.click(".list summary")
    view = page.locator(".list .item")
    view.locator("summary", has_text=", series").click()
    assert view.locator(".prompt").text_content() == f"{NASTY}\n\n{NASTY}\n"
    assert view.locator(".reply").text_content().startswith(NASTY)
    assert view.locator(".question").text_content() == page.locator("h1").text_content() == NASTY
    assert page.locator(".examples .question").last.text_content() == NASTY
    assert page.locator("img").count() == 0
    assert page.evaluate("window.hacked") is None
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_each_dataset_has_a_browser_of_its_own(visit, tmp_path):
    runs = [
        run(data, chooser(data, "m", series=always_a), name=data.name)
        for data in (questions(2, name="a"), questions(3, name="b"))
    ]
    page = visit(report(runs, tmp_path).path)
    assert page.locator(".count").all_inner_texts() == ["1 to 20 of 80 items", "1 to 20 of 120 items"]
    assert "not ranked" in page.locator("header").inner_text()


def test_a_long_series_is_drawn_around_its_forecast_at_the_right_dates(visit, tmp_path):
    series = Series("long", (Channel(np.arange(5000.0)),), start="2000-01-01", freq="D")
    items = [Item(f"at{at}", "forecast", "", f"at{at}", ("long",), ForecastTarget(at, 12)) for at in (4988, 4000)]
    data = make_dataset("long", [series], items)
    page = visit(report(run(data, forecaster(data, "m", history=0)), tmp_path).path)
    plot = page.locator(".examples figure > svg")
    plot.hover(position={"x": plot.bounding_box()["width"] - 2, "y": 90})
    last = np.datetime64("2000-01-01") + 4999
    assert page.locator(".readout").inner_text() == f"{last}: truth 4999, median and 80% interval 50"


def test_the_notebook_view_is_the_working_page(chromium, mixed, tmp_path):
    (tmp_path / "notebook.html").write_text('<meta charset="utf-8">' + mixed._repr_html_(), encoding="utf-8")
    page = chromium.new_page(offline=True)
    page.goto((tmp_path / "notebook.html").as_uri())
    frame = page.frames[1]
    frame.wait_for_selector("body[data-ready]")
    frame.click("nav >> text=Items")
    frame.wait_for_function("() => scrollY > 0")
    assert frame.locator(".count").inner_text() == "1 to 20 of 528 items"
    page.close()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [1e30, 1e300])
def test_a_wild_forecast_still_gives_a_page(visit, tmp_path, size):
    data = forecasts()
    wild, *rest = forecaster(data, "m", caption=0.5, history=0)
    result = report(run(data, [replace(wild, quantiles=wild.quantiles * size), *rest]), tmp_path)
    assert row(result.verdicts, question="caption").finding == "too few items to tell"
    assert visit(result.path).locator(".examples figure").count() == 4


def test_an_item_shows_each_channel_and_a_number_with_its_tolerance(visit, tmp_path):
    item = {"series": {"heater": [0, 2, 1], "room": [17, 19, 18]}, "unit": {"heater": "kW", "room": "°C"}}
    item |= {"question": "How warm?", "answer": 19, "tolerance": 0.5}
    (tmp_path / "items.jsonl").write_text(json.dumps(item))
    path = tsreason.evaluate(lambda prompt: "About 19.25", tmp_path / "items.jsonl", tmp_path / "run").path
    card = visit(path).locator(".examples .card")
    assert card.locator("figure > svg").evaluate_all("all => all.map(one => one.ariaLabel)") == ["heater", "room"]
    assert all(text in card.text_content() for text in ("kW", "°C", "within 0.5", "19 ✓", "right 19.25"))
