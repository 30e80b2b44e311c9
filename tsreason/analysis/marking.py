"""What each answer is worth: right or wrong, or a forecast's errors."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from tsreason.analysis.forecasts import metrics, rcrps
from tsreason.analysis.forecasts.scaling import Scaling, parts
from tsreason.records import Answer, Dataset, Floats, Forecast, Item

AFFECTED = "affected_"  # leads the name of a metric taken over the affected stretch alone
BATCH = 512


@np.errstate(over="ignore")  # the squared error of a wild forecast is infinite, and is reported so
def mark(data: Dataset, scaling: Scaling, answers: Mapping[int, Answer]) -> dict[str, Floats]:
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
            for metric, values in _errors(data, items, scaling.scales[batch], scaling.ceilings[batch], given):
                marks[metric][batch] = values
    return dict(marks)


def _errors(
    data: Dataset, items: list[Item], scale: Floats, ceiling: Floats, answers: list[Answer]
) -> Iterator[tuple[str, Floats]]:
    contexts, _, truths = zip(*(parts(data, item) for item in items), strict=True)
    truth, forecast = np.array(truths), Forecast(np.array([answer.quantiles for answer in answers]))
    yield "mae", metrics.mae(truth, forecast.median)
    yield "mse", metrics.mse(truth, forecast.median)
    yield "coverage", metrics.coverage(truth, forecast.quantiles)

    affected = np.full_like(truth, np.nan)
    for row, context in enumerate(contexts):
        affected[row, list(context.affected)] = truth[row, list(context.affected)]
    # The affected stretch may hold all of a horizon's error, so its ceiling is higher by as much as it is shorter.
    shorter = truth.shape[1] / np.array([len(context.affected) or 1 for context in contexts])
    for stretch, values, most in (("", truth, ceiling), (AFFECTED, affected, ceiling * shorter)):
        mase, crps = metrics.mase(values, forecast.median, scale), metrics.crps(values, forecast.quantiles) / scale
        yield stretch + "mase", np.minimum(mase, most)
        yield stretch + "crps", np.minimum(crps, most)
        if not stretch:
            yield "capped", (np.fmax(mase, crps) > most).astype(float)


def mark_rcrps(data: Dataset, answers: Mapping[int, Answer]) -> Floats:
    """Its authors give a malformed or failed forecast the worst score, where our own metrics do not."""
    marks = np.full(len(data.items), np.nan)
    for position, answer in answers.items():
        item = data.items[position]
        if item.context and item.context.has_rcrps:
            context, _, truth = parts(data, item)
            marks[position] = rcrps.rcrps(answer.quantiles if answer.status == "ok" else None, truth, context.scoring)
    return marks


def rcrps_weights(data: Dataset) -> Floats:
    """How much each item counts in the mean RCRPS, and NaN if it has none."""
    contexts = (item.context for item in data.items)
    return np.array([one.scoring["weight"] if one and one.has_rcrps else np.nan for one in contexts])
