import pandas as pd
import pytest

from tsreason.errors import InputError
from tsreason.io.tables.notes import read_notes
from tsreason.io.tables.reading import read_table
from tsreason.options.tables import TableOptions

DAYS = pd.DataFrame({"ds": ["2024-01-01", "2024-01-02"], "y": 1, "visits": 2})


@pytest.fixture
def read(tmp_path):
    def run(content, ids=None, id=None, target="y"):
        (tmp_path / "notes.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        ids = ids or {"shop": ["a", "b", "c"]}
        table = read_table(pd.DataFrame(ids).merge(DAYS, how="cross"), id=list(ids), target=target)
        return read_notes(tmp_path / "notes.csv", table, TableOptions(), id=id)

    return run


def shown(notes, origin="2024-03-01", series="a"):
    return [notes.texts[at] for at in notes.before(series, pd.DatetimeIndex([origin]))[0]]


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
    assert notes.labels == ["2024-01-05", "2024-01-12"]


@pytest.mark.parametrize("column", ["shop", "unique_id"])
@pytest.mark.parametrize(("target", "suffix"), [("y", ""), ("all", "/visits")])
def test_a_note_reaches_its_own_series_or_all(read, column, target, suffix):
    content = "Mémos\n\nShop;Datum;Inhalt\na;01.02.2024;Fermé\nb;02.02.2024;Open\n;03.02.2024;Snow\n".encode("cp1252")
    notes = read(content, {column: ["a", "b", "c"]}, target=target)
    assert shown(notes, series=f"a{suffix}") == ["Fermé", "Snow"]
    assert shown(notes, series=f"c{suffix}") == ["Snow"]


@pytest.mark.parametrize(
    ("ids", "column", "typed"),
    [
        (["Old Mill", "Quay"], "where", "OLD  MILL"),
        (["Old Mill", "Quay"], "where", "oldmill"),
        (["Old Mill", "Quay", "Park"], "where", '"Park, Old Mill"'),
        ([7, 8], "Shop No", "7"),
        ([7, 8], "branch", "7.0"),
        (["007", "008"], "store_id", "7"),
    ],
)
def test_a_series_is_found_however_its_column_and_name_are_written(read, ids, column, typed):
    notes = read(f"{column},date,note\n{typed},2024-01-13,Shut\nAll,2024-01-14,Snow\n", {"shop": ids})
    assert (shown(notes, series=str(ids[0])), shown(notes, series=str(ids[1]))) == (["Shut", "Snow"], ["Snow"])
    assert not notes.remarks


def test_a_note_may_name_a_part_of_an_id(read):
    ids = {"shop": [1, 1, 2, 2], "item": [1, 2, 1, 2]}
    notes = read("date,item_id,shop_id,note\n2024-01-13,,2,Shut\n2024-01-14,2,1,Offer\n", ids)
    assert [shown(notes, series=name) for name in ("1/1", "1/2", "2/1", "2/2")] == [[], ["Offer"], ["Shut"], ["Shut"]]


@pytest.mark.parametrize(
    ("column", "cell", "cause", "id", "second"),
    [
        ("store", "Shop 1", "has no 'Shop 1'.*--notes-id none", [], ["Shut"]),
        ("priority", "1", "--notes-id 'priority'.*--notes-id none", [], ["Shut"]),
        ("unit", "1", "--notes-id 'unit'", ["unit"], []),
    ],
)
def test_a_column_that_may_name_series_is_never_passed_over(read, column, cell, cause, id, second):
    content = f"{column},date,note\n{cell},2024-01-13,Shut\n"
    with pytest.raises(InputError, match=cause):
        read(content, {"shop": [1, 2]})
    assert shown(read(content, {"shop": [1, 2]}, id=id), series="2") == second


def test_other_columns_are_not_taken_for_the_series(read):
    notes = read("shop,date,capacity,shop notice\n2,2024-01-13,1,1 and 2 are shut\n", {"shop": [1, 2]})
    assert (shown(notes, series="1"), shown(notes, series="2")) == ([], ["1 and 2 are shut"])


def test_a_name_that_the_table_lacks_is_reported(read):
    notes = read("shop,date,note\na,2024-01-13,Shut\nd,2024-01-13,Open\n")
    assert shown(notes) == ["Shut"] and "does not have: 'd'" in notes.remarks[0]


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


@pytest.mark.parametrize("cell", ['"a, Smith and Sons"', "Smith and Sons; a"])
def test_an_unknown_name_in_a_list_does_not_hide_the_note_from_the_others(read, cell):
    notes = read(f"shop,date,note\n{cell},2024-01-13,Shut\n")
    assert (shown(notes), shown(notes, series="b")) == (["Shut"], [])
    assert notes.remarks == ["Some notes name series that the table does not have: 'Smith and Sons'."]


def test_a_table_of_one_shop_gets_only_that_shops_notes():
    table = read_table(DAYS.assign(shop="Quay"), target="y")
    rows = pd.DataFrame({"store": ["quay", "Park"], "date": "2024-01-13", "note": ["Ours", "Theirs"]})
    notes = read_notes(rows, table, TableOptions())
    assert shown(notes, series="y") == ["Ours"] and "does not have: 'Park'." in notes.remarks[0]
    with pytest.raises(InputError, match="has no 'Park'"):
        read_notes(rows[1:].rename(columns={"store": "shop"}), table, TableOptions())


def test_a_text_column_that_is_not_shown_is_named(read):
    notes = read("shop,date,note,more\na,2024-01-13,Shut,For a week\n")
    assert shown(notes) == ["Shut"] and notes.remarks[0].endswith("give --notes-text note,more.")
