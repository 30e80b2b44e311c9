"""An event that a caption gives to one series of a table stays away from the others, whatever the network says."""

import pytest

from tsreason.forecasters.reader.events import Event
from tsreason.forecasters.reader.passages import passages
from tsreason.forecasters.reader.sites import why_not_for

SHOPS = ("Leeds", "York", "Bath", "New York")


def reached(caption, ids=SHOPS, date="18 June"):
    """The series to which a closure on that date may apply."""
    ((passage, start),) = [
        (passage, one)
        for passage in passages(caption)
        for one in passage.mentions
        if passage.text[one.start : one.stop] == date and one.start in passage.own
    ]
    return [id for id in ids if why_not_for(id, frozenset(ids), Event("zero", start=start), passage) is None]


@pytest.mark.parametrize(
    ("caption", "expected"),
    [
        ("LEEDS: closed 18 June", ["Leeds"]),
        ("Leeds is closed all day on 18 June", ["Leeds"]),
        ("Closed 18 June, New York", ["New York"]),
        ("Leeds, York and Bath closed 18 June", ["Leeds", "York", "Bath"]),
        ("Leeds closed 17 June, York closed 18 June, Bath open as usual", ["York"]),
        ("Closed 17 June at Leeds, 18 June at York", ["York"]),
        ("Leeds\n- closed 17 June\nYork\n- new floor\n- closed 18 June\nBath\n- no news", ["York"]),
        ("Store,Day,Change\nLeeds,16 June,+20%\nBath,18 June,closed", ["Bath"]),
        ("Hi, Maria from the York shop here. We close on 18 June.", ["York"]),
        ("York closed 18 June. Sorry, that's Bath, not York.", []),
        ("Closed 18 June. York has a new manager.", SHOPS),
        ("York has a new manager. All shops close on 18 June.", SHOPS),
        ("Note of 2024-06-01: York's refit is cancelled.\nNote of 2024-06-02: Not open on 18 June.", SHOPS),
    ],
)
def test_an_event_reaches_only_the_series_that_its_clause_or_heading_names(caption, expected):
    assert reached(caption) == list(expected)


def test_a_number_or_a_letter_is_a_name_only_after_a_word_such_as_store():
    assert reached("Store 17 is closed on 18 June", ("17", "18")) == ["17"]
    assert reached("A closure on 18 June", ("A", "B")) == ["A", "B"]


def test_each_column_of_ids_is_matched():
    ids = ("Leeds/milk", "Leeds/bread", "York/milk", "York/bread")
    assert reached("Leeds is closed on 18 June", ids) == ["Leeds/milk", "Leeds/bread"]
    assert reached("No bread at York on 18 June", ids) == ["York/bread"]
