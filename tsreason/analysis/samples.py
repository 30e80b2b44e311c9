"""What several samples of one question are worth together. Each figure belongs to the item, as one score does."""

from collections.abc import Iterator
from math import comb

from tsreason.records import Answer, Question
from tsreason.records.answers import commonest

MAJORITY = "majority"


def metrics(samples: int) -> list[str]:
    """The majority vote, and pass@k at the powers of two and at the number of samples."""
    return [MAJORITY, *(f"pass@{k}" for k in _sizes(samples))] if samples > 1 else []


def _sizes(samples: int) -> list[int]:
    return sorted({2**power for power in range(1, samples.bit_length())} | {samples})


def marks(answer: Answer, target: Question, samples: int) -> Iterator[tuple[str, float]]:
    """A tied vote is worth the share of the tied answers that are right, which is what a fair draw would give.

    pass@k is the chance that k samples, drawn from those there are, hold a right one (Chen et al., 2021).
    """
    winners = commonest(answer.draws)
    yield MAJORITY, sum(target.score(one.choice) == 1 for one in winners) / max(len(winners), 1)
    wrong = samples - answer.scores(target).count(1)
    for k in _sizes(samples):
        yield f"pass@{k}", 1 - comb(wrong, k) / comb(samples, k)
