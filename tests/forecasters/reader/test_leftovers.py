"""Mentions that play no part hold back an event that was read in part, and complete a size that is a range."""

import pytest

from tsreason.forecasters.reader.events import Event
from tsreason.forecasters.reader.leftovers import drops_a_time, leftovers, with_middle_of_range
from tsreason.forecasters.reader.passages import passages


def read_as(caption, **words):
    """A rise whose parts are those words, with what it leaves over and its passage."""
    (passage,) = passages(caption)
    by_words = {passage.text[one.start : one.stop]: one for one in passage.mentions}
    parts = {name: by_words[text] for name, text in words.items()}
    event = Event("up", sentences=tuple(map(passage.sentence_of, parts.values())), **parts)
    return event, leftovers([event], passage), passage


@pytest.mark.parametrize(
    ("caption", "words", "drops"),
    [
        ("Opens 3 August, busier for the first two weeks", {"start": "3 August"}, True),
        ("Busier from 3 August until further notice", {"start": "3 August"}, False),
        ("As agreed on 1 July, busier from 3 August", {"start": "3 August"}, False),
        ("Busier from 3 August. The audit is on 9 August", {"start": "3 August"}, False),
        ("Busier tomorrow from 08:00 through 12:00", {"start": "tomorrow", "end": "12:00"}, True),
        ("Busier tomorrow from 08:00 through 12:00", {"start": "08:00", "end": "12:00"}, False),
    ],
)
def test_a_time_that_may_belong_to_an_event_holds_it_back(caption, words, drops):
    assert drops_a_time(*read_as(caption, **words)) is drops


@pytest.mark.parametrize(
    ("caption", "size", "expected"),
    [
        ("Should add between 400 and 600 kits", "400", 500),
        ("Should add 400-600 kits", "600", 500),
        ("Up between 10% and 20%", "20%", 0.15),
        ("Up from 400 to 600", "600", 600),
        ("Up 400 and 600 in the other shop", "400", 400),
    ],
)
def test_a_range_of_sizes_is_its_middle(caption, size, expected):
    assert with_middle_of_range(*read_as(caption, size=size)).size.value == pytest.approx(expected)
