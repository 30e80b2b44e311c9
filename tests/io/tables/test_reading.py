import datetime as dt

import numpy as np
import pandas as pd
import pytest

from tsreason.errors import InputError
from tsreason.io.tables.parsing import cells
from tsreason.io.tables.reading import read_table
from tsreason.io.tables.timing.frequency import future_index

DAYS = ["2024-01-13", "2024-01-14", "2024-01-15", "2024-01-16"]
VALUES = [1204.5, -3.25, np.nan, 1500000.0]
CLEAN = "ds,y\n2024-01-13,1204.5\n2024-01-14,-3.25\n2024-01-15,\n2024-01-16,1500000\n"
BODY = CLEAN.removeprefix("ds,y\n")


@pytest.fixture
def read(tmp_path):
    def run(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return run


def rows(days=DAYS, values=("1204.5", "-3.25", "", "1500000"), separator=";"):
    return f"ds{separator}y\n" + "".join(f"{day}{separator}{value}\n" for day, value in zip(days, values, strict=True))


def dated(days):
    return rows(days, range(len(days)))


def contents(table):
    return {one.id: one.values.tolist() for one in table.histories}


MESSY = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": ("Umsätze für März\n\n" + CLEAN).encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "bars": CLEAN.replace(",", "|"),
    "letter case and spaces": " DS , Y \n" + BODY.replace(",", " , "),
    "title": "Sales, by day, 2024\n\n" + CLEAN,
    "export details": "Exported,2024-02-01\nRows,4\nBy,the till\n" + CLEAN,
    "comments": '# Free to use; see "terms" | 2024, 2025\n' * 70 + CLEAN,
    "units row": "ds,y\n,kg\n" + BODY,
    "group row": "When,How much\nds,y\n" + BODY,
    "no header": BODY,
    "blank rows": "\n\n" + CLEAN.replace("\n", "\n\n,\n  \n"),
    "total and remark": CLEAN + "Total,1501201.25\nSource: the till\n",
    "sep line": "sep=;\n" + rows(),
    "code fence": f"```csv\n{CLEAN}```\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "pandas index": ",date,sales\n" + "".join(f"{n},{line}\n" for n, line in enumerate(BODY.split())),
    "newest first": "ds,y\n" + "\n".join(reversed(BODY.split())),
    "absent row": CLEAN.replace("2024-01-15,\n", ""),
    "empty ends": "ds,y\n2024-01-12,\n" + BODY + "2024-01-17,\n",
    "decimal commas": rows(values=["1.204,5", "-3,25", "", "1.500.000"]),
    "spaced thousands": rows(values=["1\u00a0204,5", "\u22123,25", "-", "1 500 000"]),
    "quoted thousands": rows(values=['"1,204.5"', "(3.25)", "#N/A", '"1,500,000"'], separator=","),
    "currency": rows(values=["$1204.50", "-$3.25", "n/a", "$1'500'000"]),
    "units": rows(values=["1204.5 kg", "3.25-", "NULL", "1.5e6 kg"]).replace("3.25-", "-3.25 kg"),
    "sentinel": rows(values=["1204.5", "3.25-", "-9999", "1500000"]),
    **{
        spelling: rows([dt.date.fromisoformat(day).strftime(spelling) for day in DAYS])
        for spelling in ("%d/%m/%Y", "%m/%d/%y", "%d.%m.%y", "%Y%m%d", "%d-%b-%y", "%a, %B %d, %Y", "%Y年%m月%d日")
    },
    "French months": rows([f"{day} janv. 2024" for day in range(13, 17)]),
    "serial dates": rows(range(45304, 45308)),
    "midnight": rows([f"1/{day}/2024 12:00 AM" for day in range(13, 17)]),
    "date in parts": "Year,Month,Day,y\n" + BODY.replace("2024-01-", "2024,Jan,"),
    "dates across": "name," + ",".join(DAYS) + "\nshop,1204.5,-3.25,,1500000\n",
}


@pytest.mark.parametrize("content", MESSY.values(), ids=MESSY)
def test_a_messy_file_gives_the_clean_files_series(read, content):
    (history,) = read(content).histories
    np.testing.assert_array_equal(history.values, VALUES)
    assert list(history.index) == list(pd.to_datetime(DAYS))
    assert (history.index.freqstr, history.season) == ("D", 7)


def test_excel_parquet_and_dataframes_give_the_same_series(tmp_path):
    frame = pd.DataFrame({"day": pd.to_datetime(DAYS), "sales": VALUES})
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        pd.DataFrame({"About": ["Sales of the shop"]}).to_excel(book, sheet_name="Cover", index=False)
        frame.to_excel(book, sheet_name="Data", startrow=3, startcol=2, index=False)
    frame.set_index("day").to_parquet(tmp_path / "t.parquet")
    sales = frame.set_index("day")["sales"]
    for source in (
        tmp_path / "t.xlsx",
        tmp_path / "t.parquet",
        frame,
        sales,
        sales.to_period(),
        frame.convert_dtypes(),
    ):
        (history,) = read_table(source).histories
        np.testing.assert_array_equal(history.values, VALUES)
        assert (history.id, list(history.index)) == ("sales", list(frame["day"]))


def test_of_several_sheets_with_data_the_user_picks_one(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        for factor, sheet in enumerate(["North", "South"], 1):
            pd.DataFrame({"y": np.arange(3) * factor}).to_excel(book, sheet_name=sheet, index=False)
    with pytest.raises(InputError, match=r"North, South.*--sheet"):
        read_table(tmp_path / "t.xlsx")
    assert contents(read_table(tmp_path / "t.xlsx", sheet="South")) == {"y": [0, 2, 4]}


@pytest.mark.parametrize(
    ("content", "cause", "options", "values"),
    [
        (dated(["01/02/2024", "01/03/2024", "01/04/2024"]), "row 2.*--date-order", {"date_order": "dmy"}, [0, 1, 2]),
        ("a,b\n1,2\n3,4\n", "'a', 'b'.*--target", {"target": "B"}, [2, 4]),
        ("y,y\n1,2\n3,4\n", "--target", {"target": "y (column 2)"}, [2, 4]),
        (rows(DAYS[:2], ["1.234", "987"]), "'1.234'.*--decimal", {"decimal": "comma"}, [1234, 987]),
        (rows(DAYS[:2], ["1,234", "2,500"]), "'1,234'.*--decimal", {"decimal": "comma"}, [1.234, 2.5]),
        (dated([*DAYS, DAYS[1]]), "rows 3 and 6.*duplicate.*2024-01-14", {"combine": "sum"}, [0, 5, 2, 3]),
        (rows(DAYS[:3], [1, "off", 3]), "row 3: 'off'.*--missing", {"missing": "OFF", "fill": 0}, [1, 0, 3]),
        (dated(["2024-01-13"]), "one timestamp.*--freq", {"freq": "daily"}, [0]),
        ("shop,y\na,1\na,2\nb,3\nb,4\n", "--id 'shop'", {"id": "shop"}, [1, 2]),
        ("n,ds,y\n1,1,5\n1,2,6\n2,1,7\n2,2,8\n", "duplicate.*--id", {"id": "n"}, [5, 6]),
        ("month,y\nJan,1\nFeb,2\n", "'Jan'.*--time none", {"time": "none"}, [1, 2]),
        ("from,to,y\n2024-01-01,2024-01-02,1\n2024-01-02,2024-01-03,2\n", "--time", {"time": "to"}, [1, 2]),
        (
            dated(["2024-01-01 09:13", "2024-01-01 09:20", "2024-01-01 17:45", "2024-01-02 18:01"]),
            "not evenly spaced.*--freq",
            {"freq": "D", "combine": "mean"},
            [1, 3],
        ),
        (
            dated([f"2023-10-29 0{hour}:00" for hour in (1, 2, 2, 3)]),
            "clocks went back.*--timezone",
            {"timezone": "Europe/Berlin"},
            [0, 1, 2, 3],
        ),
    ],
)
def test_an_ambiguous_file_gets_the_cause_and_the_option_that_settles_it(read, content, cause, options, values):
    with pytest.raises(InputError, match=cause):
        read(content)
    assert read(content, **options).histories[0].values.tolist() == values


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("ds,y\n", "no rows"),
        (rows(values=[""] * 4), "no readings"),
        (rows(values=[1, "inf", 2, 3]), "row 3.*infinite"),
        (rows(values=[900, "1.2k", 800, 700]), "row 3.*another unit"),
        (rows(values=["1,5", "2,5", "3.5", "4,5"]), "row 4.*decimal comma"),
        (rows(values=["about 1", 2, 3, 4]), "row 2.*not a number"),
        ("y\nabout 1\n2\n3\n4\n", "row 2.*not a number"),
        (dated(["soon", *DAYS]), "row 2.*not a date"),
        (dated([*DAYS, "2024-02-30"]), "row 6.*not a date"),
        (dated([*DAYS, "9999-12-31"]), "row 6.*between the years"),
        (dated([*DAYS, ""]), "row 6 has a value"),
        (dated([*DAYS, "2204-01-17"]), "row 6: 2204-01-17.*nearest is 2024-01-16"),
        (dated(["2024-01-01 00:00+01:00", "2024-01-01 01:00"]), "row 3.*no time zone"),
        (CLEAN.replace("1204.5", "1,204.5"), "row 2 has more cells"),
        (CLEAN.replace("-3.25", '"-3.25'), "row 3.*quote"),
        ("unique_id,ds,y\na,1,1\n,2,2\n", "row 3.*names no series"),
        (b"PK\x03\x04\x00\x00", "not text"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet", "t.tsf"])
def test_a_damaged_file_is_bad_input(read, name):
    with pytest.raises(InputError, match=name):
        read("not what it seems", name)


def test_a_table_past_the_limits_is_refused(read, monkeypatch):
    with pytest.raises(InputError, match="row of more than"):
        read("1," * cells.MAX_ROW_CHARACTERS)
    with pytest.raises(InputError, match="limit is 10,000,000"):
        read(dated(["2000-01-01", "2024-01-01"]), freq="s")
    monkeypatch.setattr(cells, "MAX_CELLS", 9)
    with pytest.raises(InputError, match="limits are"):
        read(CLEAN)


@pytest.mark.parametrize(
    ("days", "following", "season"),
    [
        (["2023-11", "2023-12", "2024-02"], "2024-03-01", 12),
        (["2023-11-30", "2023-12-31", "2024-01-31"], "2024-02-29", 12),
        (["2023-11-15", "2023-12-15", "2024-01-15"], "2024-02-15", 12),
        (["2024-01-31", "2024-02-29", "2024-03-28", "2024-04-30", "2024-05-31", "2024-06-28"], "2024-07-31", 12),
        (["2023-12-30", "2024-01-30", "2024-02-29"], "2024-03-30", 12),
        (["2023.11", "2023.12", "2024.01"], "2024-02-01", 12),
        (["Nov-23", "Dec-23", "Jan-24"], "2024-02-01", 12),
        ([f"01/{month:02}/{year}" for year in (2022, 2023) for month in range(1, 13)], "2024-01-01", 12),
        (["2023 Q3", "2023 Q4"], "2024-01-01", 4),
        (["2023-03-31", "2023-06-30", "2023-09-30"], "2023-12-31", 4),
        (["2021-06-30", "2022-06-30", "2023-06-30"], "2024-06-30", 1),
        (["2024-01-01", "2024-01-15", "2024-02-01", "2024-02-15"], "2024-03-01", 24),
        (["2024-W01", "2024-W02", "2024-W04"], "2024-01-29", 52),
        (["2024-01-02", "2024-01-16", "2024-01-30"], "2024-02-13", 26),
        (["2024-01-04", "2024-01-05", "2024-01-09", "2024-01-10", "2024-01-11", "2024-01-12"], "2024-01-15", 5),
        (["2024-01-01 11:30 PM", "2024-01-01 24:00", "2024-01-02 00:30"], "2024-01-02 01:00", 48),
        (
            ["2024-01-01 10:00:02", "2024-01-01 10:04:58", "2024-01-01 10:10:01", "2024-01-01 10:15"],
            "2024-01-01 10:20",
            288,
        ),
        (["2024-03-31T00:00+01:00", "2024-03-31T01:00+01:00", "2024-03-31T03:00+02:00"], "2024-03-31 04:00+02:00", 24),
        (["2024-03-30T00:00+01:00", "2024-03-31T00:00+01:00", "2024-04-01T00:00+02:00"], "2024-04-02", 7),
        ([1704067200, 1704070800], "2024-01-01 02:00Z", 24),
    ],
)
def test_the_future_continues_the_calendar(read, days, following, season):
    (history,) = read(dated(days)).histories
    assert future_index(history.index, 1)[0] == pd.Timestamp(following)
    assert history.season == season
    assert history.values[~np.isnan(history.values)].tolist() == list(range(len(days)))


@pytest.mark.parametrize("freq", ["h", "D"])
@pytest.mark.parametrize("end", ["2024-03-30", "2024-04-03", "2024-10-26", "2024-10-29"])
def test_a_named_zone_is_kept_across_clock_changes(freq, end):
    whole = pd.date_range(pd.Timestamp(end) - pd.Timedelta(days=9), periods=260, freq=freq, tz="Europe/Berlin")
    past = whole[whole <= pd.Timestamp(end, tz="Europe/Berlin")]
    (history,) = read_table(pd.DataFrame({"ds": list(past), "y": range(len(past))})).histories
    assert history.values.tolist() == list(range(len(past)))
    assert list(future_index(history.index, 30)) == list(whole[len(past) :][:30])


def test_each_series_finds_its_own_step_unless_it_is_too_short_to_tell():
    stamps = {
        "daily": pd.date_range("2024-01-01", periods=30),
        "monthly": pd.date_range("2024-01-01", periods=8, freq="MS"),
        "sparse": pd.to_datetime(["2024-01-03", "2024-01-10"]),
        "new": pd.to_datetime(["2024-01-30"]),
    }
    frame = pd.concat(pd.DataFrame({"unique_id": name, "ds": times, "y": 1.0}) for name, times in stamps.items())
    table = read_table(frame.sample(frac=1, random_state=0))
    found = {one.id: (one.index.freqstr, len(one.values)) for one in table.histories}
    assert found == {"daily": ("D", 30), "monthly": ("MS", 8), "sparse": ("D", 8), "new": ("D", 1)}


@pytest.mark.parametrize("freq", ["h", "B", "W-MON", "2W-FRI", "SME", "ME", "2MS", "BQE", "YS"])
def test_series_that_start_and_end_apart_keep_their_own_timestamps(freq):
    starts = pd.date_range("2020-01-01", periods=5, freq="45D")
    stamps = {f"s{n}": pd.date_range(start, periods=12 - n, freq=freq) for n, start in enumerate(starts[::-1])}
    frame = pd.concat(pd.DataFrame({"unique_id": name, "ds": times, "y": 1.0}) for name, times in stamps.items())
    for history in read_table(frame).histories:
        assert list(history.index) == list(stamps[history.id])
        assert future_index(history.index, 1)[0] == stamps[history.id].shift(1)[-1]


def test_long_wide_and_row_layouts_hold_the_same_series(read):
    wanted = {"007": [1, 2, 3, 4, 5, 6], "NA": [7, 8]}
    long = "".join(f"{name},2024-01-{13 + n},{y}\n" for name, ys in wanted.items() for n, y in enumerate(ys))
    wide = "".join(f"2024-01-{13 + n},{n + 1},{n + 7 if n < 2 else ''}\n" for n in range(6))
    assert contents(read("unique_id,ds,y\n" + long)) == wanted
    assert contents(read("store,date,sales\n" + long)) == wanted
    assert contents(read("date,007,NA\n" + wide, target="all")) == wanted
    assert contents(read("Country,2001,2002,2003,2004,2005,2006\n007,1,2,3,4,5,6\nNA,7,8\n")) == wanted
    assert contents(read("V1,V2,V3,V4,V5,V6,V7\nH1,1,2,3,4,5,6\nH2,7,8,,,,\n")) == {"H1": wanted["007"], "H2": [7, 8]}


def test_one_name_in_two_spellings_is_one_series():
    frame = pd.DataFrame({"unique_id": ["Caf\u00e9 Nord", "Cafe\u0301\u00a0Nord "], "ds": [1, 2], "y": [5, 6]})
    assert contents(read_table(frame)) == {"Caf\u00e9 Nord": [5, 6]}


@pytest.mark.parametrize("slip", ["north quay", "NORTH QUAY", "North  Quay", "NorthQuay"])
def test_ids_that_differ_in_case_or_spacing_are_one_series(slip):
    names = [slip, "North Quay", "North Quay", "Mill", "Mill", "Mill"]
    table = read_table(pd.DataFrame({"shop": names, "ds": DAYS[:3] * 2, "y": range(6)}), static="shop")
    assert contents(table) == {"North Quay": [0, 1, 2], "Mill": [3, 4, 5]}
    assert repr(slip) in table.notes[0]


def test_ids_that_differ_in_case_stay_apart_if_they_share_a_timestamp():
    table = read_table(pd.DataFrame({"sku": ["aB", "aB", "Ab", "Ab"], "ds": DAYS[:2] * 2, "y": range(4)}))
    assert contents(table) == {"aB": [0, 1], "Ab": [2, 3]}
    assert "stay apart" in table.notes[0]


def test_transactions_are_summed_across_the_spellings_of_their_shop():
    frame = pd.DataFrame({"shop": ["Mill"] * 4 + ["mill"], "ds": [*DAYS[:2], *DAYS[:2], DAYS[1]], "y": 1})
    assert contents(read_table(frame, id="shop", combine="sum")) == {"Mill": [2, 3]}


@pytest.mark.parametrize("freq", ["h", "D", "B", "W-FRI", "ME", "QS", None])
def test_fill_runs_to_the_end_of_the_table(freq):
    steps = pd.date_range("2022-01-03", periods=9, freq=freq, tz="Europe/Paris") if freq else np.arange(9)
    wide = pd.DataFrame({"ds": steps, "steady": [1] * 8 + [None], "dropped": [None, 2, 2, None, 2, *[None] * 4]})
    long = wide.melt("ds", var_name="sku", value_name="y").dropna()
    for table in (read_table(wide, target="all", fill=0), read_table(long, fill=0)):
        assert contents(table) == {"steady": [1] * 8, "dropped": [2, 2, 0, 2, 0, 0, 0]}
        assert not freq or list(table.histories[1].index) == list(steps[1:8])


def test_sensors_that_report_in_turn_are_not_merged(read):
    lines = "".join(f"{'ab'[n % 2]},2024-01-01 0{n}:00,{n}\n" for n in range(6))
    assert contents(read("Sensor,time,level\n" + lines)) == {"a": [0, 2, 4], "b": [1, 3, 5]}


def test_one_column_is_one_series(read):
    assert contents(read("Wert\n12,5\n13\n14,25\n")) == {"Wert": [12.5, 13, 14.25]}
    assert contents(read("1.125\n2.250\n")) == {"column 1": [1.125, 2.25]}


def test_an_empty_line_in_a_table_of_one_column_is_not_a_reading(read):
    table = read('y\n1\n\n2\n""\n3\nNaN\n4\n')
    np.testing.assert_array_equal(table.histories[0].values, [1, 2, np.nan, 3, np.nan, 4])
    assert "Blank rows were skipped: 1." in table.notes[0]


def test_a_year_and_a_week_give_mondays(read):
    (history,) = read("year,week,y\n2020,52,1\n2020,53,2\n2021,1,3\n").histories
    assert list(history.index) == list(pd.date_range("2020-12-21", periods=3, freq="W-MON"))


def test_an_hour_column_joins_the_date(read):
    (history,) = read("day,hr,y\n1/13/11,22,1\n1/13/11,23,2\n1/14/11,1,4\n", date_order="mdy").histories
    np.testing.assert_array_equal(history.values, [1, 2, np.nan, 4])
    assert history.index[-1] == pd.Timestamp("2011-01-14 01:00")


def test_covariates_line_up_with_the_steps(read):
    content = (
        "shop,size,ds,y,price,promo,rain\n"
        "a,40,2024-01-04,4,1.4,0,0.4\na,40,2024-01-01,1,1.1,1,0.1\na,40,2024-01-02,2,1.2,0,0.2\na,40,2024-01-05,,1.5,1,\n"
    )
    options = {"known": ["price", "promo"], "observed": "rain", "static": ["shop", "size"], "categorical": "promo"}
    covariates = read(content, **options).histories[0].covariates
    assert covariates.known["price"].tolist() == [1.1, 1.2, 1.2, 1.4, 1.5]
    assert covariates.known["promo"].dtype == "category"
    np.testing.assert_array_equal(covariates.observed["rain"], [0.1, 0.2, np.nan, 0.4])
    assert covariates.static == {"shop": "a", "size": 40}
    with pytest.raises(InputError, match="'price' changes"):
        read(content, static="price")
    with pytest.raises(InputError, match="both a target and a covariate"):
        read(content, target="y", known="y")


def test_what_was_skipped_or_assumed_is_noted(read):
    notes = " ".join(read("Title\n\nds,a,b\n2024-01-01,1,\n2024-01-02,-999,\n2024-01-03,3,\n", target=["a", "b"]).notes)
    assert "skipped: 1." in notes and "-999" in notes and "left out: 'b'" in notes and "no reading: 1." in notes


def test_a_monash_file_gives_names_timestamps_and_gaps(read):
    header = "# About\n@attribute series_name string\n@attribute state string\n@attribute start_timestamp date\n"
    data = "@frequency half_hourly\n@data\nT1:VIC:2002-01-01 00-30-00:1,?,3\nT2:NSW:2002-01-02 00-00-00:4.5\n"
    first, second = read(header + data, "t.tsf").histories
    np.testing.assert_array_equal(first.values, [1, np.nan, 3])
    assert (first.id, first.season, first.index[-1]) == ("T1", 48, pd.Timestamp("2002-01-01 01:30"))
    assert second.covariates.static == {"state": "NSW"}
    with pytest.raises(InputError, match="line 8"):
        read(header + data.replace("4.5", "many"), "t.tsf")


@pytest.mark.parametrize(("freq", "sales"), [("B", 40), ("W-TUE", 8)])
def test_fill_gives_a_product_that_sells_on_some_weekdays_the_tables_days(freq, sales):
    days = {name: pd.date_range("2023-05-02", "2023-06-26", freq=freq) for name in ("a", "b")}
    days["daily"] = pd.date_range("2023-05-02", "2023-06-26")
    table = read_table(pd.concat(pd.DataFrame({"sku": name, "ds": ds, "y": 1}) for name, ds in days.items()), fill=0)
    assert [(len(one.values), one.values.sum()) for one in table.histories] == [(56, sales), (56, sales), (56, 56)]
    assert "longer one: 'a', 'b'" in table.notes[0]


def test_fill_names_a_monthly_series_that_keeps_its_step_among_days():
    days = {
        "rent": pd.date_range("2023-01-01", periods=8, freq="MS"),
        "sales": pd.date_range("2023-01-01", periods=220),
    }
    table = read_table(pd.concat(pd.DataFrame({"sku": name, "ds": ds, "y": 1}) for name, ds in days.items()), fill=0)
    assert len(table.histories[0].values) == 8 and "'rent'. To fill all alike, give --freq D." in table.notes[0]


def test_a_weekly_step_in_the_hour_that_a_clock_change_skips_is_named():
    frame = pd.DataFrame({"ds": pd.date_range("2022-01-30 01:00", periods=12, freq="7D", tz="UTC"), "y": 1.0})
    with pytest.raises(InputError, match="clock change in Europe/Berlin"):
        read_table(frame, timezone="Europe/Berlin")
