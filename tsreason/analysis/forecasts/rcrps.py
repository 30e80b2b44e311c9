"""RCRPS, the score of Context is Key: a scaled CRPS that stresses a region of interest and punishes broken bounds."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tsreason.records import DECILES, Floats

CAP = 5.0
PENALTY = 10.0

# The benchmark scores sample paths, and the pinball loss of nine deciles would overstate their CRPS by a tenth. So the
# deciles are joined by straight lines, with the outer tenths at the outer deciles, and read at each percentile.
_LEVELS = (np.arange(100) + 0.5) / 100
_PERCENTILES = np.array([np.interp(_LEVELS, DECILES, row) for row in np.eye(len(DECILES))])


@lru_cache(maxsize=64)
def _dealing(horizon: int) -> NDArray[np.int64]:
    """Which percentile each path takes at each step, shaped (horizon, paths), and the same every time.

    Steps are independent. Paths that moved together would gather all breaks of a bound in a few, and pay less for them.
    """
    return np.random.default_rng(0).permuted(np.tile(np.arange(len(_LEVELS)), (horizon, 1)), axis=1)


def _crps(truth: Floats, paths: Floats) -> Floats:
    """Exact for equally likely paths, which lie along the last axis."""
    misses = truth[..., None] - np.sort(paths, axis=-1)
    return 2 * np.maximum(_LEVELS * misses, (_LEVELS - 1) * misses).mean(axis=-1)


def rcrps(quantiles: Floats | None, truth: Floats, scoring: Mapping[str, Any]) -> float:
    """One item's score from deciles shaped (horizon, 9). Average the scores with `scoring["weight"]`.

    No score is above `CAP`, which is also the score of a failure.
    """
    if quantiles is None or not np.isfinite(quantiles).all():
        return CAP
    paths = np.take_along_axis(quantiles @ _PERCENTILES, _dealing(len(quantiles)), axis=1)
    errors = _crps(truth, paths)
    inside = np.isin(np.arange(len(truth)), scoring["region"])
    present = ~np.isnan(truth)
    error = np.mean([errors[part].mean() for part in (inside & present, ~inside & present) if part.any()])
    violation = np.zeros(len(_LEVELS))
    for bound in scoring["bounds"]:
        excess = paths[bound["steps"] or slice(None)] - np.reshape(bound["values"], (-1, 1))
        violation += np.maximum(excess if bound["side"] == "upper" else -excess, 0).mean(axis=0)
    return float(min(scoring["scaling"] * (error + _crps(np.zeros(()), PENALTY * violation)), CAP))
