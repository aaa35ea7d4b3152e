"""Where each test pair of a fold stands. Every metric is a summary of this."""

from typing import NamedTuple

import numpy as np

from mdalib.evaluation.folds import Fold
from mdalib.ties import chance_within, standing

COLUMNS = (
    *("disease", "microbe", "score", "warm"),
    *("above", "tied", "candidates"),  # among all candidates
    *("local_above", "local_tied", "local_candidates"),  # among its own disease's
    *("ndcg20", "precision10"),  # its part in its disease's value; NaN if it is not ranked
    *("called", "calls"),  # whether it passes the threshold, and how many unknown pairs do
)
_GAINS = np.concatenate([[0], np.cumsum(1 / np.log2(np.arange(2, 22)))])  # the sum of the first n discounts


class Outcome(NamedTuple):
    pairs: np.ndarray  # a row for each test pair, in the order of COLUMNS
    unscored: int
    seconds: float


def _top_list(found: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each found pair's part in nDCG@20 and in precision at 10, in expectation over the orders of ties."""
    above, group = standing(found, np.concatenate([found, others]))
    gain = (_GAINS[np.minimum(above + group, 20)] - _GAINS[np.minimum(above, 20)]) / group
    return gain / _GAINS[min(len(found), 20)], chance_within(10, above, group) / 10


def judge(scores: np.ndarray, fold: Fold, protocol: str) -> np.ndarray:
    """A row of `COLUMNS` for each test pair."""
    known, (rows, columns) = fold.train.known, np.divmod(np.flatnonzero(fold.test), scores.shape[1])
    found, others = scores[rows, columns], scores[fold.candidates]
    studied, reported = known.max(axis=1), known.max(axis=0)
    listed = ~reported if protocol == "new-microbe" else reported

    local, top = np.empty((3, len(found))), np.full((2, len(found)), np.nan)
    for row in np.unique(rows):
        own, candidates = rows == row, fold.candidates[row]
        local[:2, own], local[2, own] = standing(found[own], scores[row, candidates]), candidates.sum()
        own &= listed[columns]
        if own.any() and (studied[row] or protocol == "new-disease"):
            top[:, own] = _top_list(found[own], scores[row, candidates & listed])

    above, tied = standing(found, others)
    fellows_above, fellows = standing(found, found)
    # The threshold calls the same share of the unknown pairs as the training matrix has known ones.
    calls = round(np.count_nonzero(known) / max(known.size, 1) * (len(found) + len(others)))
    called = chance_within(calls, above + fellows_above, tied + fellows)
    each = np.ones(len(found))
    pair = fold.diseases[rows], fold.microbes[columns], found, studied[rows] & reported[columns]
    return np.array([*pair, above, tied, each * len(others), *local, *top, called, each * calls]).T
