"""A split of the records, and what it leaves to train on and to score."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mdalib import storage
from mdalib.evidence.associations import Associations


class Split(NamedTuple):
    name: str
    held: np.ndarray  # positions of the held-out records
    repeat: int = 1


@dataclass(frozen=True)
class Fold:
    """`train` is all that a method sees. The masks are shaped like its matrix."""

    train: Associations
    test: np.ndarray
    candidates: np.ndarray
    diseases: np.ndarray  # the place of each row in the whole matrix
    microbes: np.ndarray
    unscored: int  # test pairs that fall outside the training matrix


@dataclass(frozen=True, eq=False)
class Splits:
    """The splits of one protocol. Records marked `aside` are on neither side of any."""

    data: Associations
    protocol: str
    parts: list[Split]
    aside: np.ndarray

    def fold(self, split: Split) -> Fold:
        data, keep = self.data, ~self.aside
        keep[split.held] = False
        held = np.zeros(data.shape, bool)
        held[data.rows[split.held], data.columns[split.held]] = True
        if self.protocol in ("loocv", "kfold"):  # the matrix keeps its shape, as in the papers
            return Fold(data.subset(keep), held, ~data.known, np.arange(len(held)), np.arange(held.shape[1]), 0)

        trained = data.subset(keep).known
        test, candidates = held & ~trained, ~data.known
        diseases, microbes = trained.sum(axis=1) > 0, trained.sum(axis=0) > 0
        # Only the new rows or columns are candidates, or "empty first" would win by spotting them.
        if self.protocol == "new-disease":
            diseases, candidates = diseases | held.any(axis=1), candidates & held.any(axis=1, keepdims=True)
        if self.protocol == "new-microbe":
            microbes, candidates = microbes | held.any(axis=0), candidates & held.any(axis=0)
        inside = np.ix_(diseases, microbes)
        places = np.flatnonzero(diseases), np.flatnonzero(microbes)
        unscored = int(test.sum() - test[inside].sum())
        return Fold(data.subset(keep, diseases, microbes), test[inside], candidates[inside], *places, unscored)

    def sample(self, count: int, seed: int = 0) -> "Splits":
        """Some of the splits, drawn at random."""
        drawn = np.random.default_rng(seed).permutation(len(self))[:count]
        return replace(self, parts=[self.parts[number] for number in sorted(drawn)])

    @property
    def checksum(self) -> str:
        """With a split's held-out records, all that decides its fold."""
        return storage.digest([self.data.checksum, self.protocol, self.aside.tobytes()])

    def __iter__(self) -> Iterator[Fold]:
        return map(self.fold, self.parts)

    def __len__(self) -> int:
        return len(self.parts)

    def __repr__(self) -> str:
        return f"{len(self)} {self.protocol} split(s) of {self.data!r}"
