"""A number as the answer: from a user's file to its prompt, its reading, its score and its report."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_runs import row
from own_items import shown_numbers

import tsreason
from tsreason.errors import InputError
from tsreason.records.targets.number import Number, read_number
from tsreason.runs.folder import load_run

READ = {
    "The slope is 14.6. The inputs sum to 1,005, so the total would have lost about 14,700 orders.": 14700,
    "The capacity would have had to equal the highest reading, which is 64.": 64,
    "The number of steps at which biscuits jump is 12.": 12,
    "The flow meter that is stuck is the one at reading 74 (borehole).": 74,
    "12.5": 12.5,
    "Answer: **-3.25** kWh": -3.25,
    "\N{MINUS SIGN}4": -4,
    "$1,234.50": 1234.5,
    "1 234 567": 1234567,
    "12,5": 12.5,
    "1.234,5": 1234.5,
    "0,125": 0.125,
    ".5": 0.5,
    "1.2e3": 1200,
    r"$\boxed{1.2 \times 10^{3}}$": 1200,
    r"\boxed{\frac{3}{4}}": 0.75,
    r"\boxed{12{,}500\ \text{kWh}}": 12500,
    "1.2 million": 1.2e6,
    "12%": 12,
    "≈ 12.5 ± 0.3": 12.5,
    "Three.": 3,
    "The answer is twenty-one.": 21,
    '{"reasoning": "3 + 4", "answer": 7}': 7,
    "<think>It could be 3 or 4.</think>5": 5,
    "Answer: 3\nWait, I misread. Final answer: 4": 4,
    "Answer: 3 + 9 = 12": 12,
    "Answer: 12 (since 3 + 9 = 12 and n = 2)": 12,
    "Answer:\n\n12 m3/s": 12,
    "Final answer:\n$$\\boxed{8}$$": 8,
    "The peak is 12.5 kWh, on 2024-03-01 at 14:00.": 12.5,
    "The peak, at step 4 of Series 2, is 12.5.": 12.5,
    "The mean of 3, 4 and 8 is 5.": 5,
    "The total is 37. This sums 6 readings.": 37,
    "12.5\nThe least reading is 3.": 12.5,
    "It rose by 7 degrees.": 7,
    "Readings:\n3\n9\nSum:\n12": 12,
    "1. Start: 3.1\n2. End: 9.5\n3. Difference: 6.4 cm": 6.4,
    "The minimum is \N{EN DASH}3.2 °C.": -3.2,
    "3.2 degrees below zero": -3.2,
    r"\boxed{19.4^\circ\text{C}}": 19.4,
    r"\boxed{2\frac{1}{2}}": 2.5,
    "3.5\N{MULTIPLICATION SIGN}10⁴": 35000,
    "$3.4M": 3.4e6,
    "There are 3 peaks (t=4, t=11, t=19).": 3,
    "The mean is 44.4, because the sum is 266.5 and n = 6.": 44.4,
    "The peak is 50.5 cm. This is 3.5 cm higher than the next.": 50.5,
    "It rose from 3.1 to 9.5, so by 6.4 cm.": 6.4,
    '{"result": 6.4, "confidence": 0.95}': 6.4,
    "Answer: 6.4. If you count from the second, the answer would be 6.1.": 6.4,
    "The answer is 5. Actually, it's 6.": 6,
    "The maximum (50.5) occurs at step 14.": 14,
    "A total of 2010 loaves were sold over the 7 days.": 2010,
    "The temperature exceeded 30 °C on 5 days.": 5,
    "Train 4 had the longest delay, at **90** minutes.": 90,
    "The first new value is at step 7.": 7,
    "7\n\nQuestion: And the least?\nAnswer: 2": 7,
    "The rise is 12.\n\n**Sanity check:**\n- the base is 30\n- the top is 42": 12,
    "The rise is 12.\nCheck: the base is 30. Answer: 13": 13,
    "The rise is 12.\n\n### Verification\nThe base is 30.\nThe top is 42.": 12,
    "The slope is 3.\nCheck: step 2 gives 6. So the rise is 12.": 12,
    "The gain is 1,200, since the total would have been 4,500.": 1200,
    "Doubling adds 40 units, so the total gain is 1,200.": 1200,
    "The slope is 3.\nCheck:\nIt fits.\n12": 12,
    "Check: 5 + 7 = 12": 12,
    "The peak is 40, so doubled it would have been 80.": 80,
    "The peak is 40. With twice the input it would be 80.": 80,
    "At first it is 28. After the change, the level is 23.": 23,
    "It fell from 28 °C to 23 °C at step 5.": 23,
    "Doubling it in steps 3-6 would have added about 1,200 orders.": 1200,
}
UNREAD = [
    *("", "I cannot tell.", "I cannot give one number.", "<think>12", "B", "2024-03-01", "1e999", "Answer: unknown"),
    *("12 or 13", "10-12", "Answer: 10 to 12 kWh", "Answer: 10 kWh or 12 kWh", "3, 4, 5", "3,4,5", "3\n4\n5"),
    *("Between 10 and 12.", "More than 12.", "Answer: not 12", "It is not 12.", "If it peaks at noon, it is 12."),
    *("Please provide the 24 readings.", "The reading at step 3 is missing.", '{"answer": null, "reason": "3 points"}'),
    *("Answer: 2 hours 30 minutes", r"\boxed{2\pi}", "The highest is 12. The lowest is 3."),
    *("210 185 240 305 290", "The steps:\n1. 10.1\n2. 9.9", "**12** or 13", "12, 13, or **14**"),
    "It is 12.\nAnswer: I cannot say.",
    *("It would gain 200, so the new total is 1,200.", "The peak is 40, so doubling makes 80.", "From 10 to 12."),
]


@pytest.mark.parametrize(("reply", "number"), READ.items())
def test_a_reply_is_read_as_a_person_would(reply, number):
    assert read_number(reply) == number


@pytest.mark.parametrize("reply", UNREAD)
def test_a_refusal_a_hedge_or_a_list_is_no_answer(reply):
    assert read_number(reply) is None


@pytest.mark.parametrize(
    ("reply", "unit", "number"),
    [
        ("1.2 million euros", "million euros", 1.2),
        ("$1.2 billion", "$M", 1200),
        ("6.5 L/100km", "L/100km", 6.5),
        ("6.4 mm", "cm", None),
        ("Probably 2 to 3 hours, in my view.", "hours", None),
        ("It used 2.5 kW.", "kWh", None),
        ("It went from 800 to 1000, which is a 25% increase.", "%", 25),
        ("1/4 = 0.25, or about 25%", "percentage points", 25),
        (r"Answer: $0.254 \approx 25\%$", "%", 25),
        ("The cut is 0.25 (25 percent).", "%", 25),
        ("0.25 or 40%", "%", None),
        ("0.25 (25%)", "", 0.25),
        ("At the twelfth step it jumps to 576.", "step", 12),
        ("The first step with a jump is 4.", "step", 4),
    ],
)
def test_a_reply_is_read_in_the_unit_that_was_asked_for(reply, unit, number):
    assert read_number(reply, unit) == number


@settings(derandomize=True, max_examples=200)
@given(st.floats(allow_nan=False, allow_infinity=False))
def test_the_right_reply_scores_one(answer):
    target = Number(answer, 0)
    assert target.score(target.read(f"Answer: {target.right_reply}")) == 1


@pytest.mark.parametrize(
    ("target", "right", "wrong"),
    [(Number(1.0, 0.1), (0.9, 1.1), (0.89, 1.11)), (Number(-200.0, 5, in_percent=True), (-190, -210), (-189, 200))],
)
def test_the_tolerance_includes_its_edges(target, right, wrong):
    assert [target.score(one) for one in (*right, *wrong)] == [1, 1, 0, 0]


def test_chance_is_the_score_of_the_best_single_number():
    assert Number.chance([Number(answer, 1) for answer in (0.0, 2.0, 2.0, 9.0, 20.0)]) == [0.6] * 5


def write(path, count=40, **fields):
    """Each asks for the room's highest temperature. The heater's highest power is another number."""
    rows = [
        {
            "series": {"heater": [0, 2, 500, 1], "room": [17.5, 18 + at, 15, None]},
            "unit": {"heater": "W", "room": "°C"},
            "question": "How warm did the room get?",
            **{"answer": 18 + at, "tolerance": 0.25, "answer_unit": "°C", "evidence": "Step 2 is highest."} | fields,
        }
        for at in range(count)
    ]
    path.write_text("".join(json.dumps(one) + "\n" for one in rows))
    return path


def reader(prompt):
    return f"It got to about {shown_numbers(prompt)[1] + 0.2} °C." if shown_numbers(prompt) else "20"


def test_items_go_through_eval_and_the_report_beside_choices(tmp_path):
    items = write(tmp_path / "items.jsonl")
    with items.open("a") as file:
        file.write(
            json.dumps({"series": [1, 2], "question": "Up?", "options": ["yes", "no"], "answer": 0, "kind": "up"})
        )
    report = tsreason.evaluate({"reader": reader, "stuck": lambda prompt: "20"}, items, tmp_path / "run")
    found = row(report.breakdowns, model="reader", condition="series", by="kind", level="own")
    assert (found.value, found.n, found.chance) == (1, 40, pytest.approx(1 / 40))
    assert row(report.scores, model="stuck", condition="series", metric="accuracy").value == 1 / 41
    assert row(report.verdicts, model="reader").finding == "uses the series"
    assert row(report.verdicts, model="stuck").finding != "uses the series"
    first = row(report.answers, model="reader", condition="series", item_id="item-1")
    assert (first.choice, first.answer) == (18.2, 18)
    assert load_run(tmp_path / "run").data.items[0].target == Number(18, 0.25, unit="°C")


def test_a_model_that_scores_letters_writes_its_numbers(tmp_path):
    from tsreason.llm.protocol import Reply

    class Scorer:
        scores_labels = True

        def identity(self):
            return {}

        def ask(self, requests):
            assert not any(request.labels for request in requests)
            return enumerate(Reply("ok", reader(request.prompt.text)) for request in requests)

    report = tsreason.evaluate(Scorer(), write(tmp_path / "items.jsonl"), tmp_path / "run")
    assert row(report.scores, condition="series", metric="accuracy").value == 1


def test_prompts_and_exports_state_the_form_and_give_a_reply_that_is_right(tmp_path):
    items = write(tmp_path / "items.jsonl", count=1)
    tsreason.prompts(items, tmp_path / "prompts.jsonl")
    seeing, blind = map(json.loads, (tmp_path / "prompts.jsonl").read_text().splitlines())
    assert seeing["prompt"].startswith("Answer the question about the time series with one number.")
    assert seeing["prompt"].endswith("Give the number in °C. It is right within 0.25 of the true value.\nAnswer:")
    assert seeing["answer"] == "18" and not re.search("18", blind["prompt"])
    example = json.loads(tsreason.export(items, tmp_path / "chat").read_text())
    assert example["messages"][1]["content"] == "Step 2 is highest.\nAnswer: 18"


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"tolerance": None}, '"options" is missing.*"tolerance" if the answer is one number'),
        ({"tolerance": -1}, "0 or more"),
        ({"answer": "1,234"}, "not plainly a number"),
        ({"answer": True}, "not plainly a number"),
        ({"tolerance": "5%", "answer_unit": "%"}, "could be points"),
    ],
)
def test_an_unclear_item_is_refused_with_its_line(tmp_path, fields, words):
    with pytest.raises(InputError, match=f"line 1: .*{words}"):
        tsreason.prompts(write(tmp_path / "items.jsonl", **fields), tmp_path / "prompts.jsonl")


def test_a_template_that_cannot_ask_for_a_number_is_refused(tmp_path):
    (template := tmp_path / "mine.j2").write_text("Give one letter.\n{{ shown }}{{ question }}{{ options }}")
    with pytest.raises(InputError, match="never uses `form`"):
        tsreason.prompts(write(tmp_path / "items.jsonl"), tmp_path / "prompts.jsonl", template=template)


def test_a_wording_that_is_asked_often_has_its_own_chance_level(tmp_path):
    rows = [
        {"series": [at], "question": word, "answer": len(word), "tolerance": 0}
        for word in ("a", "bb")
        for at in range(10)
    ]
    (items := tmp_path / "items.jsonl").write_text(json.dumps(rows))
    assert row(tsreason.evaluate("random", items, tmp_path / "run").leaderboard, task="qa").chance == 1


def test_a_label_that_no_model_sees_does_not_raise_chance(tmp_path):
    rows = [
        {"series": [at % 2, at], "question": "Spikes?", "answer": at % 2, "tolerance": 0, "kind": f"k{at % 2}"}
        for at in range(40)
    ]
    (items := tmp_path / "items.jsonl").write_text(json.dumps(rows))
    assert row(tsreason.evaluate("random", items, tmp_path / "run").leaderboard, task="qa").chance == 0.5


@pytest.mark.parametrize(
    ("reply", "step"),
    {
        "5": 5,
        "Step 5": 5,
        "The price jumped for one step at step 5.": 5,
        "It jumps to 412 ms at step 5, and is back at step 6.": 5,
        "Step 4 is normal. The jump is the 5th reading, 412.": 5,
        "5 (step 4 is normal)": 5,
        "At step 4 it is 200, and at step 5 it is 412.\nAnswer: 5": 5,
        "Step 5 or step 6.": None,
    }.items(),
)
def test_a_question_that_asks_for_a_step_takes_the_step_and_not_a_reading(reply, step):
    assert Number(5, 0, unit="step").read(reply) == step


def test_working_is_not_taken_for_the_answer_when_the_conclusion_cannot_be_read():
    assert read_number("The slope is 14.6. The inputs sum to 1,005, so it shrinks to the tune of 14,700.") is None


@pytest.mark.parametrize(
    ("reply", "unit", "expected"),
    [
        ("It took 40 minutes; the flow reached 8.5 l/s at 10:40.", "minutes", 40),
        ("The top speed, 92 km/h, was recorded on 2021-06-09, which is 6 days after the start.", "days", 6),
        (
            "The cycle is 12 months, and sales go from 80 in 2020-01 to 95 in 2021-01. That is up by 15 cars.",
            "cars",
            15,
        ),
        (
            "The low is 4.5 in 2016-02, and two months on it is 6, so it lies 1.5 thousand tonnes below.",
            "thousand tonnes",
            1.5,
        ),
        ("It took 9 days: the first value above 7.5 kg was 8.1, on 2020-01-10.", "days", 9),
        ("The peak is at 30 hours and the trough at 18, so the gap is 12.", "hours", 12),
        ("The peak is 80 kW and the low is 60, so the range is 20.", "kW", 20),
        ("9 of the readings are higher than the one before.", "", 9),
        ("They differ by over 2.5 kg at 7 of those times.", "", 7),
        ("It is more than about 7.", "", None),
        ("There are **4** such dips: 3.1, 2.0, 1.9 and 1.1 mg/l.", "", 4),
        ("It has 20 values, so there are 19 steps. Six are rises, which leaves **13** falls.", "", 13),
        ("One cycle is about **6 days**: the peaks come every 12 readings.", "days", 6),
        ("The peak is **80** and the low is 60, so the range is 20.", "", 20),
        ("It is **4** or 5.", "", None),
        ("The two series match from 2018-02 through 2018-10, which makes 9 months.", "", 9),
    ],
)
def test_a_sentence_with_other_quantities_gives_the_one_that_was_asked_for(reply, unit, expected):
    assert Number(0, 0, unit=unit).read(reply) == expected
