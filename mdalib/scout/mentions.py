"""The records as lists: what one study reports for one disease at one body site."""

import numpy as np
import pandas as pd
import scipy

from mdalib.evidence.associations import Associations
from mdalib.names import sites
from mdalib.similarity.graph import normalise_rows


def times(data: Associations) -> np.ndarray:
    """Each record's place in time from 0 to 1, by its year or else its release; 0.5 where neither is known."""
    when = pd.Series(data.field("year"), dtype=float).fillna(pd.Series(data.field("release"), dtype=float))
    return when.rank(pct=True).fillna(0.5).to_numpy()


class Mentions:
    """`lists` has a row for each list and counts a microbe once in it, however many experiments repeat it."""

    def __init__(self, data: Associations, by_site: bool = True) -> None:
        where = data.field("site") if by_site else np.full(len(data), None)
        study, site = (pd.factorize(names, sort=True)[0] + 1 for names in (data.field("study"), where))
        keys = (data.rows * (study.max(initial=0) + 1) + study) * (site.max(initial=0) + 1) + site
        _, first, self.owner = np.unique(keys, return_index=True, return_inverse=True)
        count, named = len(first), study[first] > 0
        self.lists = scipy.sparse.csr_array((np.ones(len(data)), (self.owner, data.columns)), (count, data.shape[1]))
        # Without a study, a repeated record may well be another study's.
        self.lists.data = np.where(np.repeat(named, np.diff(self.lists.indptr)), 1, self.lists.data)
        self.lengths, self.disease, self.time = self.lists.sum(axis=1), data.rows[first], times(data)[first]
        by_disease = scipy.sparse.csr_array((np.ones(count), (self.disease, np.arange(count))), (data.shape[0], count))
        self.counts = by_disease @ self.lists
        self.studies = by_disease @ np.where(named, 1, np.maximum(1, self.lengths / 10))

        given = normalise_rows(sites.membership(where[first], np.arange(count), count))
        self.disease_sites = by_disease @ given
        # A list with no usable site is put where its disease is studied.
        self.sites = np.where(given.any(axis=1, keepdims=True), given, normalise_rows(self.disease_sites)[self.disease])
