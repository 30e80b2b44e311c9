import base64
import gzip
import json
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from made_runs import NASTY, always_a, chooser, forecasts, nasty_run, questions, row, run

from tsreason import InputError, quiz, report
from tsreason.analysis.human import choose, key
from tsreason.io.store.columns import make_dataset
from tsreason.records import Channel, Item, Series, Texts
from tsreason.records.targets.choice import Choice

DATA = questions()
RUN = run(DATA, chooser(DATA, "m", series=always_a))


def content(path):
    return json.loads(gzip.decompress(base64.b64decode(re.search(r'data-pack="quiz">([^<]*)', path.read_text())[1])))


def test_a_person_takes_the_quiz_and_becomes_a_row_of_the_report(visit, tmp_path):
    page, items = visit(quiz(DATA, out=tmp_path / "quiz.html", limit=5), width=390), choose(DATA, 5, 0)
    for number, item in enumerate(items[:4]):
        assert page.locator("legend").inner_text() == item.question
        page.locator("fieldset label").nth(item.target.answer if number else (item.target.answer + 1) % 4).click()
        page.click("#next")
    page.reload()
    page.get_by_text("4 of 5 answered").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.fill("#name", "Zoë")
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_download() as saved:
        page.click("#save")

    result = report([RUN, saved.value.path()])
    person = row(result.leaderboard, model="human: Zoë", task="all")
    assert (person.value, person.n, np.isnan(person["rank"])) == (0.6, 5, True)
    assert row(result.comparisons, task="all").n == 5
    assert "set_accuracy" not in set(result.scores[result.scores.model != "m"].metric)
    assert not result.partial


def test_markup_in_a_question_stays_text(visit, tmp_path):
    page = visit(quiz(nasty_run().data, out=tmp_path / "quiz.html"))
    assert page.locator("legend").text_content() == NASTY
    assert page.locator("img").count() == 0


def test_the_page_is_the_same_whatever_the_answers_are(tmp_path):
    items = [
        replace(item, id="x" + item.id, target=replace(item.target, answer=3 - item.target.answer), evidence="Other.")
        for item in DATA.items
    ]
    other = make_dataset(
        "other", [replace(one, texts=Texts(caption="Other", cause="other")) for one in DATA.series.values()], items
    )
    pages = {quiz(data, out=tmp_path / "quiz.html").read_text().replace(data.fingerprint, "") for data in (DATA, other)}
    assert len(pages) == 1


def test_a_bare_item_shows_no_setting_unit_or_dates(tmp_path):
    shown = content(quiz(questions(bare=True), out=tmp_path / "quiz.html"))["questions"][0]
    assert (shown["setting"], shown["series"][0]["channels"][0]["unit"], shown["series"][0]["times"]) == ("", "", None)


def test_a_quiz_has_one_sibling_from_a_set_and_spreads_over_tasks_and_groups():
    assert len({item.set_id for item in choose(DATA, 10_000, 0)}) == len(choose(DATA, 10_000, 0)) == 120
    assert set(Counter((item.task, item.traits.group) for item in choose(DATA, 24, 0)).values()) == {1}
    assert choose(DATA, 24, 0) == choose(DATA, 24, 0) != choose(DATA, 24, 1)


def test_a_stored_file_of_answers_is_still_scored():
    series = [
        Series("up", (Channel(np.array([1.0, 2.5, np.nan, 4.0])),)),
        Series("down", (Channel(np.array([4.0, 3.0, 2.0, 1.0])),)),
    ]
    items = [
        Item(one.id, "qa", "trend", one.id, (one.id,), Choice(("up", "down"), at), question="Which way?")
        for at, one in enumerate(series)
    ]
    data = make_dataset("tiny", series, items)
    stored = Path(__file__).parents[1] / "stored/quiz-answers-1.json"
    scores = report([run(data, chooser(data, "m", series=always_a)), stored]).scores
    assert row(scores, model="human", metric="accuracy").value == 1


KEY = key(DATA, DATA.items[0])


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ([1], "nor a file of answers"),
        ({"format": 3}, "Upgrade tsreason"),
        ({"format": 1, "name": "", "answers": {KEY: 4}}, "'E', which is no answer"),
        ({"format": 1, "name": "", "answers": {KEY: 0, "other": 0}}, "Only 1 of the 2 questions"),
    ],
)
def test_a_bad_file_of_answers_gets_a_clear_message(tmp_path, saved, message):
    (tmp_path / "saved.json").write_text(json.dumps(saved))
    with pytest.raises(InputError, match=message):
        report([RUN, tmp_path / "saved.json"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"data": forecasts()}, "no multiple-choice"),
        ({"limit": 0}, "--limit"),
        ({"seed": -1}, "--seed"),
        ({"out": "items.jsonl"}, ".html"),
    ],
)
def test_bad_arguments_get_a_clear_message(tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        quiz(**{"data": DATA, "out": tmp_path / "quiz.html"} | arguments)
