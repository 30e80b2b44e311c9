"""The order of a block's records that its fingerprint follows. It is the one in which generator version 1 made them."""

import heapq
import re
from collections.abc import Sequence

from tsreason.records import Item, Series

_NAME = re.compile(r"s\d+-f(\d+)(?:-(mixed|changed|delayed|forecast))?")
_STAGES = (None, "mixed", "changed", "delayed", "forecast")


def _family_places(series: Sequence[Series]) -> dict[str, tuple[int, int]]:
    """Each family's stage and index. One that mixes four others was made with the last of them."""
    places: dict[str, tuple[int, int]] = {}
    for one in series:
        name = one.provenance.family
        family, member = _NAME.match(name), _NAME.match(one.id)
        if family and member:
            places[name] = max(places.get(name, (0, 0)), (_STAGES.index(family[2]), int(member[1])))
    return places


def interleaved(splits: Sequence[tuple[list[Series], list[Item]]]) -> tuple[list[Series], list[Item]]:
    """The series and items of a block's splits, each of which keeps its own order."""
    if len(splits) == 1:
        return splits[0]
    places = _family_places([one for series, _ in splits for one in series])

    series, items = zip(*splits, strict=True)
    return (
        list(heapq.merge(*series, key=lambda one: places.get(one.provenance.family, (0, 0)))),
        list(heapq.merge(*items, key=lambda item: places.get(item.traits.family, (0, 0)))),
    )
