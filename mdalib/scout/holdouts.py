"""Rehearsals inside the training data: hide some records, and see which new pairs they hold."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from mdalib.evidence.associations import Associations
from mdalib.methods.dealing import deal
from mdalib.scout.mentions import times

ENOUGH = 1000  # new pairs to learn from; held-out studies that give fewer are joined by held-out pairs


class Holdout(NamedTuple):
    kind: str  # "studies", "time" or "pairs"
    train: Associations
    new: np.ndarray  # the pairs that only the hidden records hold, among microbes that `train` knows


def _hide(data: Associations, kind: str, hidden: np.ndarray) -> Holdout:
    train = data.subset(~hidden)
    return Holdout(kind, train, data.known & ~train.known & train.known.any(axis=0))


def _fifths(data: Associations, kind: str, groups: np.ndarray, rng: np.random.Generator) -> Iterator[Holdout]:
    for _ in range(2):
        dealt = deal(groups, 5, rng)
        yield from (_hide(data, kind, dealt == fifth) for fifth in range(5))


def holdouts(data: Associations, seed: int) -> Iterator[Holdout]:
    """Whole studies and later years where the records have them, since that is what a prediction will face."""
    rng, found = np.random.default_rng(seed), 0
    studies, when = pd.factorize(data.field("study"), sort=True)[0], times(data)
    if studies.max(initial=-1) >= 4:
        for holdout in _fifths(data, "studies", studies, rng):
            found += holdout.new.sum()
            yield holdout
    if len(data) and np.ptp(when):
        for cut in np.unique(np.quantile(when, [0.5, 0.7, 0.85], method="lower")):
            yield _hide(data, "time", when > cut)
    if found < ENOUGH:
        yield from _fifths(data, "pairs", data.pair_numbers, rng)
