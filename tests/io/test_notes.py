import numpy as np
import pandas as pd
import pytest

from tsreason.errors import InputError
from tsreason.io.columns import TableOptions
from tsreason.io.notes import read_notes
from tsreason.io.tables import Table
from tsreason.records import History


@pytest.fixture
def read(tmp_path):
    def run(content, ids=(), text=None, **options):
        (tmp_path / "notes.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        table = Table("table", tuple(History(np.ones(2), name) for name in "abc"), id_columns=ids)
        return read_notes(tmp_path / "notes.csv", table, TableOptions.checked(**options), text)

    return run


def shown(notes, origin, series="a", count=9):
    return [notes.texts[at] for at in notes.before(series, pd.DatetimeIndex([origin]), count)[0]]


@pytest.mark.parametrize(
    ("end", "too_early", "known"),
    [
        ("2024-03-13", "2024-03-13 23:00", "2024-03-14"),
        ("13/03/2024", "2024-03-13 23:00", "2024-03-14"),
        ("2024-03-13 09:00", "2024-03-13 09:00", "2024-03-13 09:01"),
        ("2024-03-13 09:00+02:00", "2024-03-13 07:00Z", "2024-03-13 07:01Z"),
        ("2024-03-13", "2024-03-13 23:00+09:00", "2024-03-14 00:00+09:00"),
        ("March 2024", "2024-03-31", "2024-04-01"),
        ("2024-W10", "2024-03-10", "2024-03-11"),
        ("2024 Q1", "2024-03-31", "2024-04-01"),
        ("2024", "2024-12-31", "2025-01-01"),
    ],
)
def test_a_note_is_shown_only_once_it_has_ended(read, end, too_early, known):
    notes = read(f"start_date,end_date,text\n2020-01-01,{end},Shut.\n")
    assert (shown(notes, too_early), shown(notes, known)) == ([], ["Shut."])


def test_time_mmds_shape_is_read_in_any_order(read):
    notes = read(
        ',start_date,end_date,fact,preds\n0,2024-01-08,2024-01-12,"Up, a\nlittle.",Flat.\n'
        "1,2024-01-01,2024-01-05,Down.,NA\n2,2024-01-15,2024-01-19,,\n"
    )
    assert shown(notes, "2024-02-01") == ["Down.", "Up, a little. Flat."]
    assert shown(notes, "2024-02-01", count=1) == ["Up, a little. Flat."]
    assert notes.labels == ["2024-01-05", "2024-01-12"]


@pytest.mark.parametrize("ids", [["shop"], ["unique_id"], []])
def test_a_note_reaches_its_own_series_or_all(read, ids):
    content = "Mémos\n\nShop;Datum;Inhalt\na;01.02.2024;Fermé\nb;02.02.2024;Open\n;03.02.2024;Snow\n".encode("cp1252")
    notes = read(content, ids)
    assert shown(notes, "2024-03-01", "a") == shown(notes, "2024-03-01", "a/sales") == ["Fermé", "Snow"]
    assert shown(notes, "2024-03-01", "c") == ["Snow"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("date,note\n01/02/2024,Shut\n", "--date-order"),
        ("date,author,body\n2024-01-01,Ann,Shut\n", "--notes-text"),
        ("written,happens,note\n2024-01-01,2024-01-09,Shut\n", "end_date"),
        ("note\nShut\n", "no column of dates"),
        ("date,note\n2024-01-01,Shut\n,Open\n2024-01-02,Shut\n", "row 3 has a note"),
        ("date,note\n2024-01-01," + "word " * 5000, "20,000 characters"),
    ],
    ids=lambda value: value[:24],
)
def test_unclear_notes_get_their_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)
