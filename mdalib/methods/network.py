"""What a method is given: the training matrix and its two similarities."""

import copy
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, SupportsFloat

import pandas as pd

from mdalib.algebra.blocks import merge_columns
from mdalib.evidence.associations import Associations
from mdalib.methods.interchangeable import ANYTHING, groups_of, sites_of
from mdalib.similarity.annotated import own_features
from mdalib.similarity.graph import Matrix
from mdalib.similarity.recipes import Parsed
from mdalib.similarity.side import Side, both_sides

Features = tuple[pd.DataFrame | None, pd.DataFrame | None]


class Network:
    """What a method's `score` is given: the training matrix and its two similarities.

    They are NumPy arrays. For a method that says what `microbes_differ_by`, they may be `Merged` arrays instead, which
    give the same results sooner.

    Attributes
    ----------
    known : ndarray
        0 or 1, diseases x microbes.
    diseases : ndarray
        The diseases' similarity, computed from the training pairs alone.
    microbes : ndarray
        The microbes' similarity.
    data : Associations
        The training records.

    Examples
    --------
    >>> mda.method("KATZHMDA").network(mda.toy()).microbe_degrees.tolist()
    [1.0, 2.0, 2.0, 1.0]
    """

    def __init__(
        self,
        data: Associations,
        recipes: tuple[Parsed, Parsed],
        microbes_differ_by: frozenset[str] = ANYTHING,
        features: Features = (None, None),
    ) -> None:
        self.data, self.groups = data, groups_of(data, microbes_differ_by)
        self._recipes, self._differ_by, self._features = recipes, microbes_differ_by, features
        self.trace: list[float] | None = None

    @cached_property
    def known(self) -> Matrix:
        return merge_columns(self.data.known, self.groups)

    @cached_property
    def _sides(self) -> tuple[Side, Side]:
        return both_sides(self.data, self.known)

    @cached_property
    def diseases(self) -> Matrix:
        return self._recipes[0](self._sides[0])

    @cached_property
    def microbes(self) -> Matrix:
        return self._recipes[1](self._sides[1])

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
        return self.known.sum(axis=1, keepdims=True)

    @property
    def microbe_degrees(self) -> Matrix:
        """Each microbe's number of diseases."""
        return self.known.sum(axis=0)

    @property
    def microbe_sites(self) -> Matrix:
        """Microbes x groups of body sites: 1 where a record puts the microbe there."""
        return merge_columns(sites_of(self.data).max(axis=0), self.groups).T

    def without(self, pairs: Matrix) -> "Network":
        """The network once the marked pairs are held out, with its similarities computed anew."""
        kept = self.data.subset(~pairs[self.data.rows, self.data.columns])
        return Network(kept, self._recipes, self._differ_by, self._features)

    def denoised(self, profiles: Matrix) -> "Network":
        """The network with GIP computed from these profiles, shaped like `known`. Similarities that are set stay."""
        network: Any = copy.copy(self)
        diseases, microbes = self._sides
        network._sides = replace(diseases, denoised=profiles), replace(microbes, denoised=profiles.T)
        return network

    def watch(self, objective: Callable[[], SupportsFloat]) -> None:
        """Note the value that an iteration should lower. It is computed only for `Method.trace`."""
        if self.trace is not None:
            self.trace.append(float(objective()))
