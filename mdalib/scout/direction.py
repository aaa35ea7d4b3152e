"""Whether a new pair is likely to be reported as an increase or a decrease."""

import numpy as np
import scipy

from mdalib.scout.features import Evidence, Queries
from mdalib.scout.holdouts import holdouts
from mdalib.scout.learning import logistic_weights
from mdalib.similarity.graph import Matrix, unit_rows

SURE = 0.65  # a direction less likely than this is "unclear"


class History:
    """The directions reported so far."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.leanings = evidence, evidence.data.leanings
        self.profiles = unit_rows(self.leanings)

    def features(self, queries: Queries, own: Matrix) -> Matrix:
        """How each microbe has leant: anywhere, at the site, in like diseases, and with its kin in `own`."""
        evidence, signs, count = self.evidence, self.leanings, np.abs(self.leanings)

        def among(weights: Matrix, prior: float) -> Matrix:
            return weights @ signs / (np.abs(weights) @ count + prior)

        def in_kin(values: Matrix) -> Matrix:
            kin = values @ evidence.groups @ evidence.groups.T + values @ evidence.ancestors
            return kin + values @ evidence.parents.T

        everywhere = np.ones((1, len(signs)))
        columns = (
            among(everywhere, 3),
            among(queries.sites @ evidence.sites.T, 3),
            among(unit_rows(own) @ self.profiles.T * queries.others, 0.5),
            among(queries.mesh, 1),
            in_kin(everywhere @ signs) / (in_kin(everywhere @ count) + 10),
            in_kin(own) / (in_kin(np.abs(own)) + 2),
            own.sum(axis=1, keepdims=True) / (np.abs(own).sum(axis=1, keepdims=True) + 10),
            np.ones((1, 1)),
        )
        return np.stack(np.broadcast_arrays(*columns), axis=2)


class Directions:
    """A logistic model of direction, fitted on the new pairs of held-out studies."""

    def __init__(self, evidence: Evidence, seed: int) -> None:
        self.history, tables, rises = History(evidence), [], []
        truth = self.history.leanings
        for _, train, new in holdouts(evidence.data, seed) if truth.any() else ():
            new = new & (truth != 0)
            if len(places := np.flatnonzero(new.any(axis=1))[: max(1, 1_000_000 // new.shape[1])]):
                past = History(Evidence(train))
                tables.append(past.features(past.evidence.queries(places), past.leanings[places])[new[places]])
                rises.append(truth[places][new[places]] > 0)
        self.weights = None
        if tables:
            table, rose = np.concatenate(tables), np.concatenate(rises)
            # Each pair is held out about twice, so it counts half each time.
            self.weights = logistic_weights(table, rose, np.full(len(rose), 0.5), np.zeros(table.shape[1]), ridge=2)

    def chance_of_increase(self, queries: Queries) -> Matrix:
        if self.weights is None:
            return np.full(queries.counts.shape, np.nan)
        own = np.sign(~queries.others @ self.history.leanings)
        return scipy.special.expit(self.history.features(queries, own) @ self.weights)


def in_words(chance_of_increase: Matrix) -> np.ndarray:
    return np.select([chance_of_increase >= SURE, chance_of_increase <= 1 - SURE], ["increase", "decrease"], "unclear")
