"""Scout: rehearse on held-out studies, learn what foretold their findings, then look ahead."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from mdalib.errors import choose
from mdalib.evidence.associations import Associations
from mdalib.methods import Matrix, Method, Network, Question, parameter
from mdalib.scout.features import NAMES, REASONS, Evidence, Queries
from mdalib.scout.forecasting.forecaster import forecaster
from mdalib.scout.holdouts import holdouts
from mdalib.scout.learning import logistic_weights, rank_weights

# Before any learning, a microbe is as likely as its rate of mention at the disease's sites, times the root of its
# prevalence there: a taxon that most people carry is tested in most studies.
PRIOR = np.array([{"mentions": 1, "site": 1, "healthy": 0.5}.get(name, 0) for name in NAMES], float)
BLOCK = 1_000_000  # pairs whose features are held at once
BEND = 1e-3  # the rate of mention at which the map from score to probability may change its slope
TAIL = 100  # candidates drawn from beyond a shortlist, to calibrate the low scores


class _Rehearsal(NamedTuple):
    """One disease in one hold-out: its shortlist first, then a sample of the other candidates."""

    kind: str
    features: Matrix
    found: Matrix
    counts: Matrix  # the candidates that each row stands for
    effort: Matrix


def _effort(queries: Queries) -> Matrix:
    """How much has been reported for each disease, which tells how much more will be."""
    return np.log1p(np.column_stack([(queries.counts > 0).sum(axis=1), queries.studies]))


def _terms(scores: Matrix, effort: Matrix) -> Matrix:
    """The inputs of the calibration."""
    above = scores - np.log(BEND)
    return np.stack(np.broadcast_arrays(np.minimum(above, 0), np.maximum(above, 0), 1, *effort), axis=-1)


@dataclass(frozen=True, eq=False)
class Learnt:
    """All that a fit leaves: the evidence, a weight for each feature, and the map from score to probability."""

    evidence: Evidence
    weights: Matrix
    calibration: Matrix
    rehearsed_on: str  # "studies" or "pairs"

    def probabilities(self, queries: Queries, features: Matrix | None = None) -> Matrix:
        scores = (self.evidence.features(queries) if features is None else features) @ self.weights
        return scipy.special.expit(_terms(scores, _effort(queries).T[:, :, None]) @ self.calibration)

    def everything(self) -> Matrix:
        """The probability of every pair of the data."""
        diseases, microbes = self.evidence.data.shape
        blocks = np.array_split(np.arange(diseases), min(diseases, diseases * microbes // BLOCK + 1))
        return np.vstack([self.probabilities(self.evidence.queries(block)) for block in blocks])


@dataclass(frozen=True)
class Scout(Method):
    """Start from how often a microbe is reported at the disease's body sites, and learn what else foretells a report.

    A score is the chance that the pair is reported, if the records grow by a quarter and add anything for the
    disease. `without` leaves out reasons, separated by commas. It makes its own similarities.
    """

    squares, tables = 0, 12

    shortlist: int = parameter(100, between=(20, 1000), log=True, about="candidates that the ranking is learnt on")
    ridge: float = parameter(100.0, between=(1, 10_000), log=True, about="pull of the weights towards the prior")
    without: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._used()

    def _dropped(self) -> list[str]:
        return [choose("reason", reason.strip(), REASONS) for reason in self.without.split(",") if reason.strip()]

    def _used(self) -> Matrix:
        return ~np.isin(NAMES, [name for reason in self._dropped() for name in REASONS[reason]])

    def _rehearsals(self, data: Associations) -> list[_Rehearsal]:
        rng, rehearsals, used = np.random.default_rng(self.seed), [], self._used()
        for kind, train, new in holdouts(data, self.seed):
            if not new.any():
                continue
            places = rng.permutation(np.flatnonzero(new.any(axis=1)))[: max(1, BLOCK // data.shape[1])]
            evidence = Evidence(train, self._dropped())
            queries = evidence.queries(places)
            for place, features, effort in zip(
                places, evidence.features(queries) * used, _effort(queries), strict=True
            ):
                order = np.argsort(-(features @ PRIOR).round(9), kind="stable")
                order = order[(evidence.degrees[order] > 0) & ~train.known[place, order]]
                head, rest = order[: self.shortlist], order[self.shortlist :]
                finds, misses = rest[new[place, rest]], rest[~new[place, rest]]
                drawn = rng.permutation(misses)[:TAIL]
                chosen = np.concatenate([head, finds, drawn])
                counts = np.where(np.arange(len(chosen)) < len(head) + len(finds), 1, len(misses) / max(len(drawn), 1))
                rehearsals.append(_Rehearsal(kind, features[chosen], new[place, chosen], counts, effort))
        return rehearsals

    def learn(self, data: Associations) -> Learnt:
        """Fit on these records alone."""
        self.check_memory(*data.shape)
        rehearsals, top = self._rehearsals(data), slice(self.shortlist)
        useful = [one for one in rehearsals if one.found[top].any()]
        lists = [one.features[top] for one in useful], [one.found[top] for one in useful]
        weights = rank_weights(*lists, PRIOR * self._used(), self.ridge)

        kind = "studies" if any(one.kind == "studies" for one in rehearsals) else "pairs"
        fifths = [one for one in rehearsals if one.kind == kind]
        # With too little to rehearse on, a disease is expected to gain a quarter of the mean number of pairs.
        calibration = np.array([1, 1, np.log(BEND * max(data.n_pairs / data.shape[0] / 4, 1)), 0, 0])
        if fifths:
            table = np.concatenate([_terms(one.features @ weights, one.effort) for one in fifths])
            found, counts = (
                np.concatenate(parts) for parts in zip(*((o.found, o.counts) for o in fifths), strict=True)
            )
            calibration = logistic_weights(table, found, counts, calibration)
            calibration[:2] = np.maximum(calibration[:2], 0.05)  # a higher score always means a higher probability
        return Learnt(Evidence(data, self._dropped()), weights, calibration, kind)

    def score(self, network: Network) -> Matrix:
        return self.learn(network.data).everything()

    def forecast(self, question: Question) -> pd.DataFrame:
        fitted = forecaster(question.data, question.cohorts)
        return fitted.expected(question.disease, question.site, (question.rank,))
