"""The commands that ask models and score them: `eval`, `backtest` and `report`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import tsreason
from tsreason.cli.app import command
from tsreason.cli.forecast import TableFile
from tsreason.errors import RunError
from tsreason.options.evaluation import NOT_IN_A_BACKTEST, Asking, Backend, Rows, Selection, Spending, Style, Tools
from tsreason.options.tables import Backtest, TableOptions

_UNFINISHED = {
    "failed": "failed",
    "missing": "not asked",
    "too_long": "too long for the model",
    "cut": "cut off at the token limit",
}
_OUT = Option(help="The run folder. The same command resumes it.")


def _show_levels(rows: Any, is_priced: bool) -> None:
    print(f"{'level':>7}{'calls':>10}{'tokens in':>14}{'tokens out':>14}" + f"{'cost':>12}" * is_priced)
    for row, has_level in zip(rows.itertuples(), rows["level"].notna(), strict=True):
        cost = f"{row.cost:>12,.2f}" if is_priced else ""
        print(f"{row.level if has_level else 'none':>7}{row.calls:>10,}{row.tokens_in:>14,}{row.tokens_out:>14,}{cost}")


def _show_estimate(estimate: Any) -> None:
    is_ladder, is_priced = "level" in estimate, bool(estimate["cost"].notna().any())
    for model, rows in estimate.groupby("model", sort=False):
        total = rows[["calls", "answers", "stored", "tokens_in", "tokens_out"]].sum()
        cost = f", costing about {rows['cost'].sum():,.2f}" if is_priced else ""
        print(
            f"{model}: {'at most ' * is_ladder}{total.calls:,} calls for {total.answers:,} answers "
            f"({total.stored:,} more are stored), "
            f"with about {total.tokens_in:,} tokens in and {total.tokens_out:,} out{cost}."
        )
        if is_ladder and total.calls:
            _show_levels(rows, is_priced)
    if is_ladder:
        print("That is if every level is reached. The early stop may save the higher ones, and --levels picks some.")
    print("Nothing was asked. Retries, tool turns, checks for cut prompts and hidden reasoning would come on top.")


def _show_run(report: Any) -> None:
    """Under `accelerate launch`, only the first process has a report."""
    if report is None:
        return
    from tsreason.reporting.terminal import show

    show(report)
    if report.partial:
        counts = report.answers["status"].value_counts()
        causes = ", ".join(f"{counts[status]:,} {words}" for status, words in _UNFINISHED.items() if status in counts)
        hint = " The same command resumes it." if {"failed", "missing"} & set(counts.index) else ""
        hint += " A higher --max-tokens asks again for those that were cut off." * ("cut" in counts)
        raise RunError(f"The run is partial: {causes}.{hint}")


@command("eval", Selection, Rows, Style, Asking, Tools, Backend, Spending)
def evaluate(
    model: Annotated[
        list[str],
        Argument(
            metavar="MODEL...",
            help="hf:<hub id or folder>, openai:<name>, replies:<file>, solver, random or a forecaster.",
        ),
    ],
    out: Annotated[Path | None, _OUT] = None,
    **options: Any,
) -> None:
    """Evaluate models on a suite or dataset, and write the report."""
    show = _show_estimate if options.get("dry_run") else _show_run
    show(tsreason.evaluate(model, out=out, **options))


@command("backtest", Backtest, TableOptions, Asking, Backend, Spending, without=NOT_IN_A_BACKTEST)
def backtest(
    file: TableFile,
    horizon: Annotated[int, Option(help="Steps to forecast from each origin.")],
    out: Annotated[Path, _OUT],
    model: Annotated[
        list[str] | None,
        Option(help="Repeat for each model. Default: patch (patch-text with notes) and seasonal-naive."),
    ] = None,
    **options: Any,
) -> None:
    """Score models on your own series from rolling origins, and measure what your notes add.

    The default conditions are history, and with notes also caption and placebo.
    """
    show = _show_estimate if options.get("dry_run") else _show_run
    show(tsreason.backtest(file, horizon, model, out=out, **options))


@command("report")
def report(
    runs: Annotated[list[Path], Argument(help="Run folders, and any files of answers saved from a quiz.")],
    out: Annotated[
        Path | None, Option(help="The folder to write. Default: the run's own, or `report` for several.")
    ] = None,
) -> None:
    """Score stored answers again, and compare runs in one report."""
    from tsreason.reporting.terminal import show

    show(tsreason.report(runs, out))
