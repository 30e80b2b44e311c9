"""What each answer is worth: right or wrong, a score on the ladder, or a forecast's errors."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from tsreason.analysis import samples
from tsreason.analysis.forecasts import metrics, rcrps
from tsreason.analysis.forecasts.scaling import Scaling, parts
from tsreason.records import Answer, Dataset, Floats, Forecast, ForecastTarget, Item, Question

AFFECTED = "affected_"  # leads the name of a metric taken over the affected stretch alone
BATCH = 512


@np.errstate(over="ignore")  # the squared error of a wild forecast is infinite, and is reported so
def mark(data: Dataset, scaling: Scaling, answers: Mapping[int, Answer], drawn: int = 1) -> dict[str, Floats]:
    """Each metric for every item, given answers by the item's position. It is NaN where it does not apply.

    Where so many samples were `drawn` for each question, its marks are their means.
    """
    marks: dict[str, Floats] = defaultdict(lambda: np.full(len(data.items), np.nan))
    by_horizon = defaultdict(list)
    for position, answer in answers.items():
        if answer.status != "unreached":
            marks["unparsed"][position] = sum(one.status == "unparsed" for one in answer.draws) / len(answer.draws)
    for position, question in data.having(Question).items():
        if given := answers.get(position):
            scores = given.scores(question.target)
            marks["accuracy"][position] = scores.count(1) / len(scores)
            if question.traits.level is not None:
                marks["score"][position] = sum(scores) / len(scores)
            for metric, value in samples.marks(given, question.target, drawn) if drawn > 1 else ():
                marks[metric][position] = value
    for position, forecast in data.having(ForecastTarget).items():
        if position in answers:
            by_horizon[forecast.target.horizon].append(position)
    for positions in by_horizon.values():
        for first in range(0, len(positions), BATCH):
            batch = positions[first : first + BATCH]
            items, own = [data.items[at] for at in batch], [answers[at] for at in batch]
            for metric, values in _errors(data, items, scaling.scales[batch], scaling.ceilings[batch], own):
                marks[metric][batch] = values
    return dict(marks)


def _errors(
    data: Dataset, items: list[Item], scale: Floats, ceiling: Floats, answers: list[Answer]
) -> Iterator[tuple[str, Floats]]:
    targets, truths = [item.target for item in items], [parts(data, item)[1] for item in items]
    truth, forecast = np.array(truths), Forecast(np.array([answer.quantiles for answer in answers]))
    yield "mae", metrics.mae(truth, forecast.median)
    yield "mse", metrics.mse(truth, forecast.median)
    yield "coverage", metrics.coverage(truth, forecast.quantiles)

    affected = np.full_like(truth, np.nan)
    for row, target in enumerate(targets):
        affected[row, list(target.affected)] = truth[row, list(target.affected)]
    # The affected stretch may hold all of a horizon's error, so its ceiling is higher by as much as it is shorter.
    shorter = truth.shape[1] / np.array([len(target.affected) or 1 for target in targets])
    for stretch, values, most in (("", truth, ceiling), (AFFECTED, affected, ceiling * shorter)):
        mase, crps = metrics.mase(values, forecast.median, scale), metrics.crps(values, forecast.quantiles) / scale
        yield stretch + "mase", np.minimum(mase, most)
        yield stretch + "crps", np.minimum(crps, most)
        if not stretch:
            yield "capped", (np.fmax(mase, crps) > most).astype(float)


def mark_rcrps(data: Dataset, answers: Mapping[int, Answer]) -> Floats:
    """Its authors give a malformed or failed forecast the worst score, where our own metrics do not."""
    marks = np.full(len(data.items), np.nan)
    for position, item in data.having(ForecastTarget).items():
        if (answer := answers.get(position)) and item.target.has_rcrps:
            deciles = answer.quantiles if answer.status == "ok" else None
            marks[position] = rcrps.rcrps(deciles, parts(data, item)[1], item.target.scoring)
    return marks


def rcrps_weights(data: Dataset) -> Floats:
    """How much each item counts in the mean RCRPS, and NaN if it has none."""
    weights = np.full(len(data.items), np.nan)
    for position, item in data.having(ForecastTarget).items():
        if item.target.has_rcrps:
            weights[position] = item.target.scoring["weight"]
    return weights
