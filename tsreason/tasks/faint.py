"""The lengths at which a kind cannot be balanced well enough, and its items are tagged for it.

These are the kinds on which a learned guesser of benchmarks/shortcuts.py comes to 30% or near it.
"""

FAINT = "faint"
USUAL_LENGTHS = range(96, 257)
_ALWAYS = {"extreme-value"}
_WHEN_SHORT = {"level-change", "mean", "mean-excess", "median", "value-at"}
_WHEN_LONG = {
    *("after-extreme", "apart-count", "before-extreme", "fitted-change", "largest-swing"),
    *("level-change", "longest-agreement", "mean", "mean-excess", "mean-move", "peak-excess", "peak-to-trough"),
    *("range", "recovery-time", "seasonal-mean"),
}


def tags_at(kind: str, length: int) -> tuple[str, ...]:
    hinting = _WHEN_SHORT if length < USUAL_LENGTHS.start else _WHEN_LONG
    return (FAINT,) if kind in _ALWAYS or (kind in hinting and length not in USUAL_LENGTHS) else ()
