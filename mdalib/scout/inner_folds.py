"""Folds inside the training data: hide some records, and see which new pairs they hold."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from mdalib.evidence.associations import Associations
from mdalib.methods.dealing import deal
from mdalib.scout.mentions import times

ENOUGH = 1000  # new pairs to learn from; held-out studies that give fewer are joined by held-out pairs


class InnerFold(NamedTuple):
    kind: str  # "studies", "time" or "pairs"
    train: Associations
    reported: np.ndarray  # the microbes that `train` knows
    new: np.ndarray  # the pairs that only the hidden records hold, among those microbes


def _hide(data: Associations, kind: str, hidden: np.ndarray) -> InnerFold:
    train = data.subset(~hidden)
    reported = train.known.sum(axis=0) > 0
    return InnerFold(kind, train, reported, data.known & ~train.known & reported)


def _fifths(data: Associations, kind: str, groups: np.ndarray, rng: np.random.Generator) -> Iterator[InnerFold]:
    for _ in range(2):
        dealt = deal(groups, 5, rng)
        yield from (_hide(data, kind, dealt == fifth) for fifth in range(5))


def inner_folds(data: Associations, seed: int) -> Iterator[InnerFold]:
    """Whole studies and later years where the records have them, since that is what a prediction will face."""
    rng, found = np.random.default_rng(seed), 0
    studies, when = pd.factorize(data.field("study"), sort=True)[0], times(data)
    if studies.max(initial=-1) >= 4:
        for fold in _fifths(data, "studies", studies, rng):
            found += fold.new.sum()
            yield fold
    if len(data) and np.ptp(when):
        for cut in np.unique(np.quantile(when, [0.5, 0.7, 0.85], method="lower")):
            yield _hide(data, "time", when > cut)
    if found < ENOUGH:
        yield from _fifths(data, "pairs", data.pair_numbers, rng)
