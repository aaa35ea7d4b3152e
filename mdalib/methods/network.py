"""What a method is given: the training matrix and its two similarities."""

import copy
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import SupportsFloat

import numpy as np
import pandas as pd

from mdalib.evidence.associations import Associations
from mdalib.similarity.annotated import own_features
from mdalib.similarity.graph import Matrix
from mdalib.similarity.recipes import Parsed
from mdalib.similarity.side import both_sides

Features = tuple[pd.DataFrame | None, pd.DataFrame | None]


def twin_groups(known: Matrix) -> tuple[Matrix, Matrix, Matrix]:
    """For each distinct column its first place; for each column its group; and each group's size."""
    packed = np.ascontiguousarray(np.packbits(known, axis=0).T)
    return np.unique(
        packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True, return_counts=True
    )[1:]


class Network:
    """`known` (diseases x microbes), the similarities `diseases` and `microbes`, and the records in `data`.

    For a method that declares `Twins.MERGED`, equal columns of `known` stand as one and `sizes` counts them. Each
    column of `microbes` is then multiplied by its size, so that row sums and `known @ microbes.T` keep their values.
    """

    def __init__(
        self, data: Associations, recipes: tuple[Parsed, Parsed], merge: bool = False, features: Features = (None, None)
    ) -> None:
        self.data, self._recipes, self._merge, self._features = data, recipes, merge, features
        each = np.arange(data.shape[1])
        first, groups, sizes = twin_groups(data.known) if merge else (each, each, np.ones_like(each))
        self._groups: Matrix = groups
        self.known: Matrix = data.known.take(first, axis=1).astype(float)
        self.sizes: Matrix = sizes.astype(float)
        self._sides = both_sides(data, self.known, self.sizes)
        self.trace: list[float] | None = None

    @cached_property
    def diseases(self) -> Matrix:
        return self._recipes[0](self._sides[0])

    @cached_property
    def microbes(self) -> Matrix:
        similarity = self._recipes[1](self._sides[1])
        similarity *= self.sizes
        return similarity

    @cached_property
    def disease_features(self) -> pd.DataFrame | None:
        """The method's own `disease_features`, with a row for each row of `known`."""
        return None if self._features[0] is None else own_features(self._sides[0], self._features[0])

    @cached_property
    def microbe_features(self) -> pd.DataFrame | None:
        """The method's own `microbe_features`, with a row for each column of `known`."""
        return None if self._features[1] is None else own_features(self._sides[1], self._features[1])

    @property
    def disease_degrees(self) -> Matrix:
        """Each disease's number of microbes, as a column."""
        return self.known @ self.sizes[:, None]

    @property
    def microbe_degrees(self) -> Matrix:
        """Each microbe's number of diseases."""
        return self.known.sum(axis=0)

    def without(self, pairs: Matrix) -> "Network":
        """The network once the marked pairs are held out, with its similarities computed anew."""
        return Network(
            self.data.subset(~pairs[self.data.rows, self.data.columns]), self._recipes, self._merge, self._features
        )

    def denoised(self, profiles: Matrix) -> "Network":
        """The network with GIP computed from these profiles, shaped like `known`. Similarities that are set stay."""
        network, (diseases, microbes) = copy.copy(self), self._sides
        network._sides = replace(diseases, denoised=profiles), replace(microbes, denoised=profiles.T)
        return network

    def watch(self, objective: Callable[[], SupportsFloat]) -> None:
        """Note the value that an iteration should lower. It is computed only for `Method.trace`."""
        if self.trace is not None:
            self.trace.append(float(objective()))

    def unmerged(self, scores: Matrix) -> Matrix:
        """Scores with a column for every microbe."""
        return scores.take(self._groups, axis=1) if self._merge else scores
