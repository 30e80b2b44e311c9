"""The ladder in a report's files, terminal and page."""

import io
from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest
from made_ladders import climber, constant, half_right, ladder, right, up_to
from made_runs import NASTY, run
from rich.console import Console

from tsreason import report
from tsreason.io.store.columns import make_dataset
from tsreason.records.targets.findings import Findings, Part
from tsreason.reporting.terminal import show

DATA = ladder(range(10), sets=2, size=lambda level: (2 + level, 12))


@pytest.fixture(scope="module")
def climbed(tmp_path_factory):
    answers = (
        climber(DATA, "small", series=up_to(0), blind=constant),
        climber(DATA, "large", series=up_to(2, above=half_right), blind=constant),
        climber(DATA, "solver", series=right),
    )
    return report(run(DATA, *answers), tmp_path_factory.mktemp("ladder"))


def opened(page, id):
    page.fill("[name=search]", id)
    page.locator(".count", has_text="of 1 item").wait_for()
    page.click(".list summary")
    page.locator(".list .strip").first.wait_for()
    return page.locator(".list .item")


def test_the_files_show_heights_curves_and_tokens_and_no_chance_level(climbed):
    folder = climbed.path.parent
    pd.testing.assert_frame_equal(pd.read_csv(folder / "ladder.csv"), climbed.ladder)
    figures = {path.stem for path in folder.glob("figures/*")}
    assert figures == {"height", "curve", "curve-faults", "curve-links", "curve-total"}
    assert not any("chance" in path.read_text().lower() for path in folder.glob("tables/*"))
    tokens = pd.read_csv(folder / "tables/tokens-by-level.csv").query("Model == 'small'")
    assert tokens[["Level", "Tokens in", "Tokens out"]].values.tolist() == [[n, 4800 * (n + 1), 240] for n in range(3)]
    levels = pd.read_csv(folder / "tables/by-level.csv").query("Model == 'small' and Shown == 'series'").iloc[0]
    assert (levels["Level 0"], levels["Level 2"]) == (1, 0) and pd.isna(levels["Level 3"])


def test_a_curve_tells_the_levels_not_reached_from_those_asked(climbed):
    curve = ElementTree.parse(climbed.path.parent / "figures/curve-faults.svg").getroot()
    hollow = [one for one in curve.iterfind("{*}g/*") if one.get("class") == "unreached"]
    assert len(hollow) == 7
    assert all(words in "".join(curve.itertext()) for words in ("solver (observer)", "blind", "not reached"))


def test_the_terminal_leads_with_height_and_keeps_ten_levels_on_a_line(climbed):
    console = Console(file=io.StringIO(), width=80)
    show(climbed, console)
    lines = [" ".join(line.split()) for line in console.file.getvalue().splitlines()]
    assert lines[2] == "Height" and any(line.startswith("2 1.00 [") for line in lines)
    assert "series 1.00 0.00 0.00" + " stop" * 7 in lines and "Tokens at each level" in lines


def test_the_page_opens_with_each_models_height_highest_first(visit, climbed):
    page = visit(climbed.path)
    assert page.locator(".card > h3").all_inner_texts() == ["large", "small", "solver (observer)"]
    assert page.locator(".height b").all_inner_texts() == ["5.33", "1.00", "10.00"]
    assert page.locator(".examples .card").count() == 3
    terms = page.locator("#method dt").all_inner_texts()
    assert "Height" in terms and "Chance" not in terms


def test_items_are_filtered_by_level_and_named_partly_right_or_not_reached(visit, climbed):
    page = visit(climbed.path)
    page.select_option("[name=level]", label="level 7")
    page.locator(".count", has_text="of 24 items").wait_for()
    assert set(page.locator(".list .chip").all_inner_texts()) == {"not reached"}
    page.select_option("[name=model]", label="large")
    page.select_option("[name=outcome]", label="partly right")
    page.locator(".count", has_text="of 16 items").wait_for()
    assert set(page.locator(".list .chip").all_inner_texts()) == {"partly right 0.50"}


def test_findings_are_drawn_at_their_step_on_their_channel(visit, climbed):
    page = visit(climbed.path)
    view = opened(page, "faults-4-0-1")
    assert view.locator(".mark-truth").count() == 2 and view.locator(".mark-hit, .mark-wrong").count() == 0
    view.locator("select").select_option(label="large")
    marks = "all => all.map(one => [...one.querySelectorAll('g')].map(mark => mark.classList[0]).join())"
    assert view.locator(".strip").evaluate_all(marks) == ["mark-truth,mark-hit", "mark-truth,mark-wrong", *[""] * 4]
    view.locator(".mark-hit").hover(force=True)
    channels = DATA.series["faults-4-0-1"].channels
    assert view.locator(".readout").all_inner_texts() == [f"3: {channel.values[2]:g}" for channel in channels]


def test_a_finding_with_no_step_labels_the_last_channel_that_it_names(visit, climbed):
    view = opened(visit(climbed.path), "links-0-0-2")
    assert view.locator(".strip").last.locator(".chip").all_inner_texts() == [
        f"{one} tank_0, tank_1, 3" for one in "▼✓"
    ]
    assert view.locator(".strip g").count() == 0


def test_a_number_is_drawn_against_the_band_of_right_answers(visit, climbed):
    view = opened(visit(climbed.path), "total-1-0-0")
    band = view.locator(".scale .band").bounding_box()
    assert view.locator(".scale .mark-wrong").bounding_box()["x"] < band["x"]
    view.locator("select").select_option(label="large")
    band = view.locator(".scale .band").bounding_box()
    assert band["x"] < view.locator(".scale .mark-hit").bounding_box()["x"] < band["x"] + band["width"]


def test_long_prompts_keep_their_words_and_lose_most_of_their_readings(visit, tmp_path):
    data = ladder([9], sets=2, size=lambda level: (25, 600))
    answers = []
    for answer in climber(data, "m", series=right):
        columns = (channel.values for channel in data.series[answer.item_id].channels)
        rows = "\n".join(", ".join(map(str, row)) for row in zip(*columns, strict=True))
        answers.append(replace(answer, prompt=f"{'The laws are these. ' * 200}\n\n{rows}\n\nWhat failed?"))
    path = report(run(data, answers), tmp_path).path
    assert path.stat().st_size < sum(len(answer.prompt) for answer in answers) / 3
    view = opened(visit(path), answers[-1].item_id)
    view.get_by_text("m, series").click()
    prompt = view.locator(".prompt").text_content()
    assert prompt.startswith(answers[-1].prompt[:4300]) and prompt.endswith(answers[-1].prompt[-150:])
    assert "The page leaves out" in prompt and view.locator(".strips").bounding_box()["height"] < 1000


def test_names_and_findings_stay_text_even_on_a_phone(visit, tmp_path):
    plain = ladder([0, 1], sets=1, kinds={"faults": "qa"})
    target = Findings(((NASTY, 2),), (Part("part", (NASTY,)), Part("step")))
    series = [replace(one, channels=(replace(one.channels[0], name=NASTY),)) for one in plain.series.values()]
    data = make_dataset("odd", series, [replace(item, kind=f"../{NASTY}", target=target) for item in plain.items])
    result = report(run(data, climber(data, NASTY, series=right), settings={"sample": True}), tmp_path)
    assert {path.name for path in tmp_path.glob("figures/*")} == {"height.svg", "curve.svg", "curve-1.svg"}
    assert all("(sample)" in "".join(ElementTree.parse(one).getroot().itertext()) for one in tmp_path.glob("figures/*"))
    page = visit(result.path, width=360)
    assert opened(page, "faults-0-0-0").locator(".strip .truth").text_content() == f"▼ {NASTY}, 2"
    assert page.locator("img").count() == 0 and page.evaluate("window.hacked") is None
    assert page.evaluate("document.documentElement.scrollWidth") == 360
