"""What each answer is worth: right or wrong, or a forecast's errors."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from tsreason.analysis import metrics, rcrps
from tsreason.records import Answer, Context, Dataset, Floats, Forecast, Item

AFFECTED = "affected_"  # leads the name of a metric taken over the affected stretch alone
BATCH = 512


def parts(data: Dataset, item: Item) -> tuple[Context, Floats, Floats]:
    """A forecast item's context, history and truth."""
    context, values = item.context, data.series[item.series_ids[0]].values
    assert context is not None
    return context, values[: context.origin], values[context.origin : context.origin + context.horizon]


def scales(data: Dataset) -> Floats:
    """What each forecast item's errors are divided by."""
    found = (parts(data, item) if item.context else None for item in data.items)
    return np.array([metrics.seasonal_scale(one[1], one[0].season) if one else np.nan for one in found])


@np.errstate(over="ignore")  # the squared error of a wild forecast is infinite, and is reported so
def mark(data: Dataset, scale: Floats, answers: Mapping[int, Answer]) -> dict[str, Floats]:
    """Each metric for every item, given answers by the item's position. It is NaN where it does not apply."""
    marks: dict[str, Floats] = defaultdict(lambda: np.full(len(data.items), np.nan))
    by_horizon = defaultdict(list)
    for position, answer in answers.items():
        item = data.items[position]
        marks["unparsed"][position] = answer.status == "unparsed"
        if item.context is None:
            marks["accuracy"][position] = answer.status == "ok" and answer.choice == item.answer
        else:
            by_horizon[item.context.horizon].append(position)
    for positions in by_horizon.values():
        for first in range(0, len(positions), BATCH):
            batch = positions[first : first + BATCH]
            items, given = [data.items[at] for at in batch], [answers[at] for at in batch]
            for metric, values in _errors(data, items, scale[batch], given):
                marks[metric][batch] = values
    return dict(marks)


def _errors(data: Dataset, items: list[Item], scale: Floats, answers: list[Answer]) -> Iterator[tuple[str, Floats]]:
    contexts, _, truths = zip(*(parts(data, item) for item in items), strict=True)
    truth, forecast = np.array(truths), Forecast(np.array([answer.quantiles for answer in answers]))
    yield "mae", metrics.mae(truth, forecast.median)
    yield "mse", metrics.mse(truth, forecast.median)
    yield "coverage", metrics.coverage(truth, forecast.quantiles)

    affected = np.full_like(truth, np.nan)
    for row, context in enumerate(contexts):
        affected[row, list(context.affected)] = truth[row, list(context.affected)]
    for stretch, values in (("", truth), (AFFECTED, affected)):
        yield stretch + "mase", metrics.mase(values, forecast.median, scale)
        yield stretch + "crps", metrics.crps(values, forecast.quantiles) / scale

    if any(map(_has_rcrps, contexts)):
        yield "rcrps", np.array([_rcrps(*each) for each in zip(contexts, truth, answers, strict=True)])


def _has_rcrps(context: Context) -> bool:
    return context.scoring.get("metric") == "rcrps"


def _rcrps(context: Context, truth: Floats, answer: Answer) -> float:
    if not _has_rcrps(context):
        return np.nan
    # Its authors give a malformed forecast the worst score, where our own metrics score the fallback.
    return rcrps.rcrps(answer.quantiles if answer.status == "ok" else None, truth, context.scoring)


def rcrps_weights(data: Dataset) -> Floats:
    """How much each item counts in the mean RCRPS, and NaN if it has none."""
    contexts = (item.context for item in data.items)
    return np.array([one.scoring["weight"] if one and _has_rcrps(one) else np.nan for one in contexts])
