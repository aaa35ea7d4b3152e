"""The direction that papers alone foretell, for the sites, ranks and taxa that no cohort has measured."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mdalib.methods.dealing import deal
from mdalib.scout.forecasting.reports import OWN, SHARED, Reports
from mdalib.scout.learning import logistic_weights
from mdalib.similarity.graph import Matrix

FOLDS = 5
MOST_LISTS = 120  # held-out lists in a fold, which is plenty for six weights
# The weights where there are too few papers to learn from: two agreeing papers give odds of e to 1.
PRIOR = np.array([1.0, 0.3, 0.0, 0.3, 0.0, 0.0])
RIDGE = 10.0
SURE_LEANING = 2  # once a genus's direction is sure, further votes for it say no more of any one species


class PaperModel:
    """A logistic regression of a held-out paper's direction on the other papers' votes."""

    def __init__(self, reports: Reports) -> None:
        self.reports, rng = reports, np.random.default_rng(0)
        studies = reports.votes["study"].replace("", None)
        folds = deal(pd.factorize(studies, sort=True)[0], FOLDS, rng)
        tables, rises = [np.empty((0, len(PRIOR)))], [np.empty(0, bool)]
        for fold in range(FOLDS):
            hidden = reports.votes[folds == fold]
            others, lists = reports.without(hidden["study"]), list(hidden.groupby(["disease", "site"]))
            for place in rng.permutation(len(lists))[:MOST_LISTS]:
                (disease, site), votes = lists[place]
                votes = votes[votes["sign"] != 0]
                tables.append(self._table(others, [disease], site)[votes["taxon"]])
                rises.append(votes["sign"].to_numpy() > 0)
        rose = np.concatenate(rises)
        self.weights = logistic_weights(np.concatenate(tables), rose, np.ones(len(rose)), PRIOR, RIDGE)

    @staticmethod
    def _table(reports: Reports, diseases: Sequence[str], site: str) -> Matrix:
        features = reports.features(diseases, site)
        for name in ("own votes for the genus", "own votes for the family"):
            features[name] = features[name].clip(-SURE_LEANING, SURE_LEANING)
        return np.column_stack([features[name] for name in (*OWN, *SHARED)])

    def log_odds(self, diseases: Sequence[str], site: str) -> tuple[Matrix, Matrix]:
        """Each taxon's log odds of a rise, in two parts: from all diseases' papers, and from this one's."""
        parts = self._table(self.reports, diseases, site) * self.weights
        return parts[:, len(OWN) :].sum(axis=1), parts[:, : len(OWN)].sum(axis=1)
