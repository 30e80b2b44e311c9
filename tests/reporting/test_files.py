import csv
import io
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from made_runs import NASTY, always_a, chooser, knows, mixed_run, nasty_run, questions, row, run
from rich.console import Console

from tsreason import InputError, report
from tsreason.reporting.plots import forecast_plot, save_figure
from tsreason.reporting.terminal import show

DATA = questions()


def printed(result, width=80):
    console = Console(file=io.StringIO(), width=width)
    show(result, console)
    return console.file.getvalue()


def test_scores_csv_has_the_promised_columns_and_one_row_for_each_combination(tmp_path):
    result = report(mixed_run(), tmp_path)
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert list(scores) == ["model", "task", "condition", "metric", "value", "low", "high", "n"]
    assert not scores.duplicated(["model", "task", "condition", "metric"]).any()
    assert set(scores.task) == {"etiology", "qa", "forecast"}
    assert ((scores.low <= scores.value) & (scores.value <= scores.high)).all()
    pd.testing.assert_frame_equal(scores, result.scores)


def test_a_papers_tables_hold_the_same_numbers_in_each_format(tmp_path):
    report(run(DATA, chooser(DATA, "m", series=always_a)), tmp_path)
    assert "| 1 | m | 480 | 25.0 (20.4 to 29.6) |" in (tmp_path / "tables/leaderboard.md").read_text()
    assert r"1 & m & 480 & 25.0 {\scriptsize (20.4 to 29.6)} &" in (tmp_path / "tables/leaderboard.tex").read_text()
    found = pd.read_csv(tmp_path / "tables/leaderboard.csv").iloc[0]
    assert list(found[["overall", "overall low", "overall high"]]) == pytest.approx([25, 20.4, 29.6], abs=0.05)


def test_text_stays_text_in_every_file_and_in_the_terminal(tmp_path):
    result = report(nasty_run(), tmp_path)
    cells = {
        cell
        for path in tmp_path.rglob("*.csv")
        for line in csv.reader(io.StringIO(path.read_text("utf-8")))
        for cell in line
    }
    assert {cell[0] for cell in cells if NASTY in cell} == {"'"}
    latex = (tmp_path / "tables/leaderboard.tex").read_text("utf-8")
    assert r"\textbackslash{}input\{a\} 5\% a\_b \textbar{}" in latex
    markdown = (tmp_path / "tables/leaderboard.md").read_text("utf-8")
    assert r"\</script\>\<img" in markdown
    assert r"a\_b \|" in markdown
    figures = list(tmp_path.glob("figures/*.svg"))
    assert len(figures) == 8
    assert all("</script>" in "".join(ElementTree.parse(path).getroot().itertext()) for path in figures)
    assert "[red]x[/red]" in printed(result, 200)
    assert "\x1b" not in printed(result)
    assert "<script" not in result._repr_html_()


def test_a_partial_run_is_marked_wherever_its_scores_appear(tmp_path):
    answers = chooser(DATA, "m", series=lambda item: "failed" if item.id == "set0-0-0" else 0, blind=always_a)
    result = report(run(DATA, answers), tmp_path)
    for path in [*tmp_path.glob("tables/*"), *tmp_path.glob("figures/*"), result.path]:
        assert "m (partial)" in path.read_text("utf-8"), path
    for path in tmp_path.glob("*.csv"):
        frame = pd.read_csv(path)
        assert "partial" in set(frame.metric) if path.name == "scores.csv" else frame.partial.all(), path
    assert "m (partial)" in printed(result)
    assert "(partial)" in repr(result)


def test_the_terminal_keeps_numbers_whole_at_80_columns():
    result = report(mixed_run())
    text, accuracy = (
        printed(result),
        row(result.scores, model="reader", task="qa", condition="series", metric="accuracy"),
    )
    assert f"[{100 * accuracy.low:.1f},{100 * accuracy.high:.1f}]" in text
    assert "Questions: no better than chance." in text
    assert "…" not in text


def test_runs_on_the_same_data_are_compared_and_shared_baselines_appear_once():
    runs = [
        run(DATA, chooser(DATA, "m", series=knows(share)), chooser(DATA, "base", series=always_a), name=name)
        for name, share in (("a", 0.9), ("b", 0.4))
    ]
    leaders = report(runs).leaderboard.query("task == 'all'")
    assert list(zip(leaders.model, leaders["rank"], strict=True)) == [("m (a)", 1), ("m (b)", 2), ("base", 3)]


def test_runs_on_different_data_are_not_ranked_together():
    other = questions(11)
    result = report(
        [run(DATA, chooser(DATA, "good", series=knows(1))), run(other, chooser(other, "bad", series=always_a))]
    )
    assert result.comparisons.empty
    assert result.leaderboard.data.nunique() == 2
    assert "different data, so they are not ranked" in printed(result, 200)


def test_a_new_report_removes_its_own_stale_files_and_no_others(tmp_path):
    report(mixed_run(), tmp_path)
    (tmp_path / "tables/mine.csv").write_text("mine")
    report(run(DATA, chooser(DATA, "m", series=always_a)), tmp_path)
    assert not (tmp_path / "caption_benefit.csv").exists()
    assert not (tmp_path / "figures/crps.svg").exists()
    assert (tmp_path / "tables/mine.csv").read_text() == "mine"


def test_a_users_file_is_never_replaced(tmp_path):
    (tmp_path / "usage.csv").write_text("mine")
    with pytest.raises(InputError, match=r"usage\.csv is not from a report"):
        report(mixed_run(), tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("horizon", [1, 5])
def test_a_forecast_plot_draws_the_median_at_its_times(tmp_path, horizon):
    days, deciles = pd.date_range("2024-01-01", periods=20 + horizon), np.tile(np.arange(9.0), (horizon, 1))
    figure = forecast_plot(np.zeros(20), deciles, past=days[:20], future=days[20:], title=r"$\oops$")
    median = figure.axes[0].lines[1]
    assert (list(median.get_xdata()), list(median.get_ydata())) == (list(days[20:]), [4] * horizon)
    save_figure(figure, tmp_path / "plot.png")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
