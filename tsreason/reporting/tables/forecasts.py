"""The tables about forecasts, and about what a caption is worth."""

from collections import Counter
from collections.abc import Iterator

from tsreason.analysis.forecasts import benefit
from tsreason.analysis.results import Results
from tsreason.records import ForecastTarget
from tsreason.reporting.tables.cells import Cell, Table, cell, indexed, label, plain, table
from tsreason.reporting.tables.questions import Rows

SORTINGS = {
    "effect": (
        "for inferred and stated effects",
        "Effect",
        " A caption gives a stated effect in so many words, so parsing it is enough. An inferred effect has to be "
        "worked out from the caption and the history together.",
    ),
    "kind": ("by kind of context", "Kind", ""),
    "difficulty": ("by difficulty", "Difficulty", ""),
    "series": (
        "for easy and hard series",
        "Series",
        " Hard series are the half whose own past a naive forecast fits worse.",
    ),
}


def errors(results: Results) -> list[Table]:
    scores = indexed([s for s in results.scores if s.task == "forecast"], "model", "condition", "metric")
    if not scores:
        return []
    main = benefit.main_metric(results.board)
    ranks = {
        (one.score.model, one.score.condition): one.rank for one in results.standings if one.score.task == "forecast"
    }
    models = dict.fromkeys(model for model, *_ in (*ranks, *scores))
    rivals = Counter(condition for _, condition in ranks)

    def rows() -> Rows:
        for model in models:
            for condition in ForecastTarget.conditions:
                if mae := scores.get((model, condition, "mae")):
                    unparsed = scores[model, condition, "unparsed"].estimate.value
                    yield {
                        "Model": label(results, model),
                        "Condition": condition,
                        "Rank": ranks.get((model, condition)) if rivals[condition] > 1 else None,
                        "Items": mae.estimate.n,
                        **{
                            metric.upper(): cell(scores.get((model, condition, metric)), "error", metric != main)
                            for metric in ("rcrps", "crps", "mase", "mae", "mse")
                        },
                        "Coverage": cell(scores[model, condition, "coverage"], "percent", minor=True),
                        "Malformed": plain(unparsed, "percent") if unparsed else None,
                    }

    note = (
        f"Means with 95% intervals; lower is better. Ranks follow from paired tests of {main.upper()} within a "
        "condition. CRPS and MASE are scaled by each history's seasonal change, while MAE and MSE are in the series' "
        "own units. Coverage is the percentage of the truth inside the 80% interval."
    )
    return table("forecasts", "Forecast error", note, rows())


def caption_benefit(results: Results, by: str = "") -> list[Table]:
    """The gains overall, or `by` one of `SORTINGS`."""
    if not results.benefits:
        return []
    main = benefit.main_metric(results.board)
    chosen = [score for score in results.benefits if score.by == by]
    scores = indexed(chosen, "model", "level", "stretch", "condition", "metric", "against")
    title, heading, remark = SORTINGS.get(by, ("", "", ""))

    def row(model: str, level: str, stretch: str) -> dict[str, Cell]:
        metric = main if stretch == "whole" else "crps"
        own = {key[3:]: score for key, score in scores.items() if key[:3] == (model, level, stretch)}
        gains = {name: own.get((name, f"{metric}_gain", base)) for name, base in benefit.BASES.items()}
        return {
            "Model": label(results, model),
            heading: level,
            "Stretch": stretch,
            "Items": max(score.estimate.n for score in own.values()),
            "Error without": cell(own.get(("history", metric, "")), "error", minor=True),
            "Error with": cell(own.get(("caption", metric, "")), "error", minor=True),
            **{f"Gain: {name}": cell(score, "change", minor=name != "caption") for name, score in gains.items()},
            "Oracle share": cell(own.get(("caption", f"{metric}_oracle_share", benefit.CORE)), "percent", minor=True),
        }

    models = dict.fromkeys(score.model for score in chosen)
    levels = dict.fromkeys(score.level for score in chosen)
    present = {key[:3] for key in scores}
    keys = [(model, level, stretch) for model in models for level in levels for stretch in benefit.STRETCHES]
    metrics = "CRPS" if main == "crps" else "RCRPS over the whole horizon and CRPS in the affected stretch"
    note = (
        f"The error is {metrics}. A gain is the percentage of the same model's error without text that the text "
        "removes, paired by item, with its 95% interval. The share is of what the oracle gains over patch, and is "
        f"left out where that cannot be told from zero.{remark}"
    )
    slug = f"caption-benefit-by-{by}" if by else "caption-benefit"
    return table(slug, f"Caption benefit {title}".strip(), note, (row(*key) for key in keys if key in present))


def main_benefits(results: Results) -> list[Table]:
    apart = caption_benefit(results, "effect") if benefit.effects_apart(results.benefits) else []
    return apart + caption_benefit(results)


def breakdowns(results: Results) -> Iterator[Table]:
    shown = [s for s in results.breakdowns if (s.task, s.condition, s.metric) == ("forecast", "history", "crps")]
    models = dict.fromkeys(score.model for score in shown)
    for by in dict.fromkeys(score.by for score in shown):
        scores = indexed([score for score in shown if score.by == by], "level", "model")
        if len(levels := dict.fromkeys(level for level, _ in scores)) > 1:
            rows = (
                {by.capitalize(): level, **{label(results, m): cell(scores.get((level, m)), "error") for m in models}}
                for level in levels
            )
            note = "CRPS from the history alone, with 95% intervals."
            yield from table(f"forecasts-by-{by}", f"Forecast error by {by}", note, rows)
