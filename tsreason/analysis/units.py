"""The independent units of a dataset, which intervals leave out one at a time."""

from collections import defaultdict
from itertools import pairwise

from tsreason.records import Dataset
from tsreason.runs.blocks import BACKTEST_KINDS, block_size

FEW_SERIES = 10
ENOUGH_BLOCKS = 5


def _blocks_of_origins(data: Dataset) -> list[int] | None:
    """For a backtest of a few series, each window's block, counted back from the end.

    A block spans all the series, which may share their good and bad weeks. So two series give as many units as one,
    with more in each. None if the series themselves are the better units.
    """
    origins, windows = defaultdict(list), []
    for item in data.items:
        if item.context is None or item.kind not in BACKTEST_KINDS:
            return None
        origins[item.series_ids[0]].append(item.context.origin)
        windows.append((item.series_ids[0], item.context))
    strides = [later - earlier for own in origins.values() for earlier, later in pairwise(sorted(own))]
    if not 1 < len(origins) < FEW_SERIES or not strides:
        return None
    stride, last = min(strides), {name: max(own) for name, own in origins.items()}
    size = block_size(max(map(len, origins.values())), windows[0][1].horizon, stride)
    blocks = [(last[name] - context.origin) // stride // size for name, context in windows]
    return blocks if len(set(blocks)) >= min(len(origins), ENOUGH_BLOCKS) else None


def units(data: Dataset) -> list[int] | list[str]:
    """A label for each item."""
    return _blocks_of_origins(data) or [item.group or item.scenario or item.series_ids[0] for item in data.items]
