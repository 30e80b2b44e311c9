"""Reading a date or a time out of a reply."""

import pytest

from tsreason.records.targets.time import Time, read_time

MINUTE, DAY, MONTH, YEAR = "2024-03-05 14:00", "2024-03-05", "2024-04", "2024"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("2024-03-05 14:00", MINUTE),
        ("**2024-03-05T14:00:00Z**", MINUTE),
        ("March 5, 2024 at 2 pm", MINUTE),
        ("At 14:00 on 5th March 2024.", MINUTE),
        ("2024-03-05 at 14:00", MINUTE),
        (r"$\boxed{\text{2024-03-05 14:00}}$", MINUTE),
        ('{"answer": "2024-03-05 14:00"}', MINUTE),
        ("Answer: 2024-03-04 09:00\nWait, I miscounted.\nAnswer: 2024-03-05 14:00", MINUTE),
        ("<think>Answer: 2024-01-01</think>2024/3/5", DAY),
        ("From 2024-03-01 to 2024-03-09, the peak is on 2024-03-05.", DAY),
        ("The series starts on 2024-03-01. Four days on, the peak comes on 2024\u201103\u201105.", DAY),
        ("2024-03-05\n\nThat is four days after 2024-03-01.", DAY),
        ("The answer is 2024-03-05, because 2024-03-06 is lower.", DAY),
        ("Answer: 2024-03-05 00:00", DAY),
        ("Answer:\n2024-03-05 (reading 5, not 6)", DAY),
        ("2024-03-01 + 4 days = 2024-03-05", DAY),
        ("April 2024", MONTH),
        ("2024-04-01", MONTH),
        ("Q2 2024", MONTH),
        ("It peaks in 2024.", YEAR),
    ],
)
def test_a_time_is_read_as_a_person_would(reply, expected):
    assert read_time(reply, len(expected)) == expected


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "14:00",
        "2024-03-05",
        "2024-02-30 14:00",
        "05/03/2024 14:00",
        "2024-03-05 14:00 or 2024-03-05 15:00",
        "2024-03-05 14:00 or 15:00",
        "Between 2024-03-05 14:00 and 2024-03-05 18:00",
        "It is not 2024-03-05 14:00.",
        "The series starts at 2024-03-05 14:00, but I cannot see it.",
        "It starts at 2024-03-05 14:00.\nAnswer: unknown",
        "<think>2024-03-05 14:00",
    ],
)
def test_a_hedge_or_a_part_of_a_time_is_no_answer(reply):
    assert read_time(reply, len(MINUTE)) is None


def test_the_ends_of_the_tolerance_are_right_and_the_instruction_tells_nothing_of_the_answer():
    target = Time("2024-02-29", "2024-02-27", "2024-03-02", "2 days")
    assert [target.score(day) for day in ("2024-02-26", "2024-02-27", "2024-03-02", "2024-03-03")] == [0, 1, 1, 0]
    assert target.instruction == "Give it as YYYY-MM-DD. It is right within 2 days of the true time."
