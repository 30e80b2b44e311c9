import json

import numpy as np
import pandas as pd
import pytest

from tsreason.errors import InputError
from tsreason.forecasters.adjustments import effect_of
from tsreason.forecasters.calendar import Calendar
from tsreason.forecasters.language import methods as language
from tsreason.forecasters.language.guided import parse
from tsreason.llm.protocol import Reply
from tsreason.records import History

DAYS = pd.date_range("2024-02-20", periods=10, freq="D")
VALUES = np.array([41.5, 43.2, 47.1, np.nan, 44.4, 41.9, 43.0, 47.7, 45.2, 44.8])
SHOP = History(VALUES, index=DAYS, setting="the takings of a shop", unit="euros", caption="Shut on 2 March {{ 7*7 }}.")


def ok(*texts):
    return [Reply("ok", text) for text in texts]


def test_llmtime_ends_its_prompt_with_the_scaled_history_and_shares_it_across_samples():
    requests = language.method("llmtime").requests(SHOP, 3, True, 0)
    assert len({request.prompt for request in requests}) == 1
    text = requests[0].prompt.text
    assert text.endswith("\n415,432,471,NaN,444,419,430,477,452,448,")
    assert "divided by 0.1" in text and SHOP.caption in text and "2024-03-01 to 2024-03-03" in text
    assert (requests[0].raw, requests[0].alphabet, requests[0].stop_after) == (True, "0123456789,", (",", 3))


def test_a_retry_draws_new_samples():
    method = language.method("direct", samples=3)
    assert [request.sample for attempt in (0, 1) for request in method.requests(SHOP, 3, True, attempt)] == [*range(6)]


@pytest.mark.parametrize("name", ["llmtime", "llmtime-spaced"])
@pytest.mark.parametrize(("scale", "level"), [(1, 0), (1e-7, 0), (1, 1e9), (-50, 0), (1, -44), (0, 0), (0, 7)])
def test_llmtime_reads_back_what_it_wrote(name, scale, level):
    values = VALUES[4:] * scale + level
    method = language.method(name, samples=1)
    written = method.requests(History(values), 6, True, 0)[0].prompt.text.split("\n")[-1]
    read = method.read(History(values), 6, ok(written), True)
    assert np.abs(read[:, 4] - values).max() <= np.ptp(values) / 60 + 1e-12


@pytest.mark.parametrize(
    "reply",
    [
        "450,460,470,",
        "450, 460, 470, 480",
        "Here are the next 3 numbers:\n```\n450,460,470\n```",
        "450,460,470\nThis goes on from 444,419,430,477,452,448.",
        "<think>1,2,3</think>450,460,470.",
        "415,432,471,NaN,444,419,430,477,452,448,450,460,470",
    ],
)
def test_llmtime_finds_the_list_in_a_chat_reply(reply):
    assert language.method("llmtime", 1).read(SHOP, 3, ok(reply), True)[:, 4] == pytest.approx([45, 46, 47])


@pytest.mark.parametrize("reply", [*ok("450,460,", "450,,460,470", "No.", "<think>1,2,3"), Reply("cut", "450,460,4")])
def test_a_short_or_cut_reply_is_never_padded(reply):
    assert language.method("llmtime", 1).read(SHOP, 3, [reply], True) is None


def test_nine_samples_are_the_nine_deciles_and_half_the_samples_must_be_readable():
    method = language.method("llmtime", 9)
    replies = ok(*(f"{number}0," for number in range(41, 50)))
    assert method.read(SHOP, 1, replies, True)[0] == pytest.approx(range(41, 50))
    assert method.read(SHOP, 1, replies[:4] + ok("no") * 5, True) is None
    assert method.read(SHOP, 1, replies[:4] + ok("no") * 5 + replies[4:5], True) is not None


def test_direct_reads_rows_by_their_timestamps():
    method = language.method("direct", 1)
    assert "2024-02-29, 44.8\n" in method.requests(SHOP, 2, True, 0)[0].prompt.text
    for reply in ("2024-03-02, -1.5\n2024-03-01, 45", "Sure:\n| 2024-03-01 | 45 |\n(2024-03-02: -1.5)"):
        assert method.read(SHOP, 2, ok(reply), True)[:, 4] == pytest.approx([45, -1.5])
    for reply in ("2024-03-01, 45\n2024-03-03, 46", "2024-03-01, 45\n2024-03-02, 1,200"):
        assert method.read(SHOP, 2, ok(reply), True) is None


@pytest.mark.parametrize("name", language.METHODS)
def test_nothing_depends_on_values_that_are_not_shown(name):
    method, other = language.method(name), History(**{**vars(SHOP), "values": VALUES * -1234})
    assert method.requests(SHOP, 3, False, 0) == method.requests(other, 3, False, 0)
    assert (method.fallback(SHOP, 3, False) == method.fallback(other, 3, False)).all()


@pytest.mark.parametrize("name", language.METHODS)
def test_a_hosted_model_is_sent_no_temperature_or_token_limit(name):
    request = language.method(name, local=False).requests(SHOP, 3, True, 1)[0]
    assert request.temperature is None and request.max_tokens is None


def adjusting(**entry):
    return "```json\n" + json.dumps({"adjustments": [entry]}) + "\n```"


def test_guided_adjusts_the_core_in_the_window_only():
    method = language.method("guided")
    core = method.fallback(SHOP, 3, True)
    read = method.read(SHOP, 3, ok(adjusting(start="2024-03-02", end="2024-03-02", change="multiply", size=0)), True)
    assert (read[1] == 0).all() and (read[[0, 2]] == core[[0, 2]]).all()


def test_direct_rows_may_be_numbered_and_carry_the_unit():
    rows = "1. 2024-03-01, 45 euros\n2. 2024-03-02 - 46\n3) 2024-03-03, -47"
    assert language.method("direct", 1).read(SHOP, 3, ok(rows), True)[:, 4].tolist() == [45, 46, -47]


def test_guided_passes_over_a_list_that_is_only_supposed():
    reply = (
        json.dumps({"adjustments": [{"change": "set", "size": 0}]}) + '\n(Otherwise it would be {"adjustments": []}.)'
    )
    assert [one.change for one in parse(reply, Calendar(SHOP, 3))] == ["set"]


def test_guided_asks_nothing_without_a_caption():
    method, bare = language.method("guided"), History(VALUES)
    assert method.requests(bare, 3, True, 0) == []
    assert (method.read(bare, 3, [], True) == method.fallback(bare, 3, True)).all()


@pytest.mark.parametrize(
    ("shape", "shift"),
    [("step", [4, 4, 4, 4]), ("ramp", [1, 2, 3, 4]), ("fade", [4, 3, 2, 1]), ("cycle", [4, 0, -4, 0])],
)
def test_guided_shapes(shape, shift):
    reply = adjusting(start=11, end=14, change="add", size=4, shape=shape, period=4)
    effect = effect_of(parse(reply, Calendar(History(VALUES), 4)), 10, 4)
    assert effect.shift[10:] == pytest.approx(shift, abs=1e-9)


@pytest.mark.parametrize(
    "reply",
    [
        "[]",
        '{"adjustments": [{"change": "add", "size": NaN}]}',
        '{"adjustments": ' + "[" * 100_000,
        adjusting(change="explode", size=1),
        adjusting(change="add"),
        adjusting(change="add", size=1, start="soon"),
        adjusting(change="add", size=1, start="NaT"),
        adjusting(change="add", size=1, start="2024-03-03", end="2024-03-01"),
        adjusting(change="add", size=1, start="2024-03-03", shape="cycle"),
    ],
    ids=range(9),
)
def test_a_malformed_adjustment_is_refused(reply):
    assert parse(reply, Calendar(SHOP, 3)) is None


def test_an_unknown_method_names_the_choices():
    with pytest.raises(InputError, match="llmtime"):
        language.method("lmtime")
