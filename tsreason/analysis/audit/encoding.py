"""Sparse features with a row for each option: categories, words, ranks, and their products."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from scipy import sparse

from tsreason.analysis.audit.sheet import Sheet
from tsreason.analysis.boards import codes
from tsreason.analysis.intervals import Groups
from tsreason.records import Floats

Matrix: TypeAlias = sparse.csr_array

HASHED = 2**20  # columns at most in a product of features
CHUNK = 8192  # rows that are worked on at a time
_WORD = re.compile(r"\d+(?:\.\d+)?|\w+|[^\w\s]")


def category(numbers: Groups) -> Matrix:
    return Matrix((np.ones(len(numbers)), numbers.astype(np.int32), np.arange(len(numbers) + 1, dtype=np.int32)))


def stack(*blocks: Matrix, copies: Groups | None = None) -> Matrix:
    """Side by side, less the columns that fewer than two options have: those cannot carry over to another fold."""
    whole = sparse.hstack(blocks, format="csr")
    useful = np.bincount(whole.indices, minlength=whole.shape[1]) > 1
    if copies is not None:  # the number of options that share each row
        useful[whole[copies > 1].indices] = True
    useful[0] = True  # so that the matrix is never without columns
    return Matrix(whole[:, useful])


def bags(*lists: Sequence[str], pairs: bool = False, most: int = 1000) -> list[Matrix]:
    """The first `most` distinct words of each text, with their `pairs` if asked for. All share their columns."""
    distinct = dict.fromkeys(text for texts in lists for text in texts)
    columns: dict[object, int] = {}
    indices: list[int] = []
    ends = [0]
    for row, text in enumerate(distinct):
        words = _WORD.findall(text.lower())
        terms = list(dict.fromkeys([*words, *(pairwise(words) if pairs else ())]))
        indices += [columns.setdefault(term, len(columns)) for term in terms[:most]]
        ends.append(len(indices))
        distinct[text] = row
    parts = np.ones(len(indices)), np.array(indices, np.int32), np.array(ends, np.int32)
    whole = Matrix(parts, shape=(len(distinct), len(columns) + 1))
    return [whole[np.array([distinct[text] for text in texts])] for texts in lists]


def damped(words: Matrix, power: float = 0.5) -> Matrix:
    """Long texts count for little more than short ones."""
    lengths = np.diff(words.indptr)
    return Matrix((words.data / np.repeat(lengths, lengths) ** power, words.indices, words.indptr), shape=words.shape)


def paired(combine: Callable[[Matrix, Matrix], Matrix], items: Matrix, options: Matrix, owner: Groups) -> Matrix:
    """Each option's row combined with its item's, a chunk at a time: the steps take far more memory than the result."""
    chunks = (slice(start, start + CHUNK) for start in range(0, len(owner), CHUNK))
    return sparse.vstack([combine(items[owner[chunk]], options[chunk]) for chunk in chunks], format="csr")


def product(left: Matrix, right: Matrix) -> Matrix:
    """Each row's features on the left times each of its features on the right, hashed if there are many."""
    met = right[np.repeat(np.arange(left.shape[0]), np.diff(left.indptr))]
    times = np.diff(met.indptr)
    columns = np.repeat(left.indices.astype(np.uint64) * right.shape[1], times) + met.indices.astype(np.uint64)
    width = left.shape[1] * right.shape[1]
    if width > HASHED:
        columns, width = (columns * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(65 - HASHED.bit_length()), HASHED
    parts = np.repeat(left.data, times) * met.data, columns.astype(np.int32), met.indptr[left.indptr]
    return Matrix(parts, shape=(left.shape[0], width))


def ranks(sheet: Sheet, values: Floats) -> Matrix:
    """Where each option's value stands among those of its item. An option with NaN has no features."""
    table = np.full((len(sheet.items), sheet.counts.max()), np.nan)
    table[sheet.owner, sheet.position] = values
    others, known = table[sheet.owner], ~np.isnan(values)
    above, below = (others > values[:, None]).sum(axis=1), (others < values[:, None]).sum(axis=1)
    ends = np.column_stack([above == 0, below == 0, (above == 0) & (below + 1 == sheet.counts[sheet.owner])])
    ordered = np.sort(np.nan_to_num(table, nan=-np.inf), axis=1)[sheet.owner]
    high, low = ordered[:, -1], np.fmin.reduce(table, axis=1)[sheet.owner]
    with np.errstate(all="ignore"):
        share = np.nan_to_num((values - low) / (high - low), posinf=0, neginf=0)
        lead = np.nan_to_num(np.maximum(values - ordered[:, -2], 0), posinf=0)
    centre = np.add.reduceat(share, sheet.starts)[sheet.owner] / sheet.counts[sheet.owner]
    # How far the largest stands out tells an option that was padded from one that is the longest by luck.
    steps = np.quantile(lead[lead > 0], [0.4, 0.6, 0.7, 0.8, 0.9]) if lead.any() else np.zeros(1)
    shape = np.column_stack([ends, share, np.abs(share - centre), lead[:, None] > steps])
    features = sparse.hstack([category(above * table.shape[1] + below), Matrix(shape)], format="csr")
    return product(Matrix(known[:, None].astype(float)), features)


def extremes(sheet: Sheet, values: Floats) -> Matrix:
    """Whether each option's value is the largest of its item, and whether the smallest. Options that tie share it."""
    high, low = (end.reduceat(values, sheet.starts)[sheet.owner] for end in (np.fmax, np.fmin))
    flags = np.column_stack([values == high, values == low]) & (high > low)[:, None]
    sharing = np.add.reduceat(flags.astype(float), sheet.starts)[sheet.owner]
    return Matrix(flags / np.sqrt(np.maximum(sharing, 1)))


def thirds(values: Floats) -> Matrix:
    """Whether each value is in the top third of them all, and whether in the bottom third. NaN is in neither."""
    known = values[np.isfinite(values)]
    low, high = np.quantile(known, [1 / 3, 2 / 3]) if len(known) else (0, 0)
    return Matrix(np.column_stack([values > high, values < low]).astype(float))


def bins(values: Floats, counts: Sequence[int]) -> Matrix:
    """Which quantile each value is in, at several resolutions."""
    edges = [np.unique(np.quantile(values, np.arange(1, count) / count)) for count in counts]
    # A value that many items share gets a bin to itself.
    places = [np.searchsorted(one, values, "left") + np.searchsorted(one, values, "right") for one in edges]
    return sparse.hstack([category(one) for one in places], format="csr")


def exact(values: Sequence[object]) -> Matrix:
    return category(codes(values))
