"""The independent units of a dataset, which intervals leave out one at a time."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import pairwise

from tsreason.records import Dataset
from tsreason.runs.backtests.blocks import BACKTEST_KINDS, block_size

FEW_SERIES = 10
ENOUGH_BLOCKS = 5


def _blocks_of_origins(data: Dataset) -> list[int]:
    """For a backtest of several series, each window's block, counted back from the end. A block spans all series."""
    origins, windows = defaultdict(list), []
    for item in data.items:
        if item.task != "forecast" or item.kind not in BACKTEST_KINDS:
            return []
        origins[item.series_ids[0]].append(item.target.origin)
        windows.append((item.series_ids[0], item.target))
    strides = [later - earlier for own in origins.values() for earlier, later in pairwise(sorted(own))]
    if len(origins) < 2 or not strides:
        return []
    stride, last = min(strides), {name: max(own) for name, own in origins.items()}
    size = block_size(max(map(len, origins.values())), windows[0][1].horizon, stride)
    return [(last[name] - target.origin) // stride // size for name, target in windows]


def groupings(data: Dataset) -> list[Sequence[Hashable]]:
    """One or two ways to label the items, the main one first.

    A few series are too few to be the units, and blocks of origins take their place. Many series may still share their
    good and bad weeks, so there the blocks are a second grouping.
    """
    groups = [item.traits.group or item.traits.scenario or item.series_ids[0] for item in data.items]
    blocks, series = _blocks_of_origins(data), len(set(groups))
    if not blocks:
        return [groups]
    return [blocks] if series < FEW_SERIES and len(set(blocks)) >= min(series, ENOUGH_BLOCKS) else [groups, blocks]
