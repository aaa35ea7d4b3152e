"""Scout: hold out studies in inner folds, learn what foretold their findings, then look ahead."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy
from numpy.random import Generator

from mdalib.errors import choose
from mdalib.evidence.associations import Associations
from mdalib.methods import Matrix, Memory, Method, Network, Question, parameter
from mdalib.scout.features import NAMES, REASONS, Evidence, Queries
from mdalib.scout.forecasting.forecaster import forecaster
from mdalib.scout.inner_folds import InnerFold, inner_folds
from mdalib.scout.learning import logistic_weights, rank_weights

# Before any learning, a microbe is as likely as its rate of mention at the disease's sites, times the root of its
# prevalence there: a taxon that most people carry is tested in most studies.
PRIOR = np.array([{"mentions": 1, "site": 1, "healthy": 0.5}.get(name, 0) for name in NAMES], float)
BLOCK = 1_000_000  # pairs whose features are held at once
BEND = 1e-3  # the rate of mention at which the map from score to probability may change its slope
TAIL = 100  # candidates drawn from beyond a shortlist, to calibrate the low scores


class _Example(NamedTuple):
    """One disease in one inner fold: its shortlist first, then a sample of the other candidates."""

    kind: str
    features: Matrix
    found: Matrix
    counts: Matrix  # the candidates that each row stands for
    effort: Matrix


def _effort(queries: Queries) -> Matrix:
    """How much has been reported for each disease, which tells how much more will be."""
    return np.log1p(np.column_stack([(queries.counts > 0).sum(axis=1), queries.studies]))


def _terms(scores: Matrix, effort: Matrix) -> Matrix:
    """The inputs of the calibration: the score below the bend and above it, an intercept, and the two of `_effort`."""
    above = scores - np.log(BEND)
    return np.stack(np.broadcast_arrays(np.minimum(above, 0), np.maximum(above, 0), 1, *effort), axis=-1)


def _calibration(data: Associations, examples: list[_Example], weights: Matrix) -> Matrix:
    """The logistic regression on `_terms` that turns a score into a probability."""
    # With nothing to learn from, a disease is expected to gain a quarter of the mean number of pairs.
    expected_gain = max(data.n_pairs / data.shape[0] / 4, 1)
    prior = np.array([1, 1, np.log(BEND * expected_gain), 0, 0])
    if not examples:
        return prior
    table = np.concatenate([_terms(example.features @ weights, example.effort) for example in examples])
    found = np.concatenate([example.found for example in examples])
    counts = np.concatenate([example.counts for example in examples])
    calibration = logistic_weights(table, found, counts, prior)
    calibration[:2] = np.maximum(calibration[:2], 0.05)  # a higher score always means a higher probability
    return calibration


@dataclass(frozen=True, eq=False)
class Learnt:
    """All that a fit leaves: the evidence, a weight for each feature, and the map from score to probability."""

    evidence: Evidence
    weights: Matrix
    calibration: Matrix
    calibrated_on: str  # "studies" or "pairs"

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

    uses_similarities = False
    memory = Memory(similarities=0, like_known=12)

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

    def _example(self, fold: InnerFold, place: int, features: Matrix, effort: Matrix, rng: Generator) -> _Example:
        is_candidate, is_found = fold.reported & ~fold.train.known[place], fold.new[place]
        order = np.argsort(-(features @ PRIOR).round(9), kind="stable")
        order = order[is_candidate[order]]
        shortlist, rest = order[: self.shortlist], order[self.shortlist :]
        finds, misses = rest[is_found[rest]], rest[~is_found[rest]]
        drawn = rng.permutation(misses)[:TAIL]
        chosen = np.concatenate([shortlist, finds, drawn])
        counts = np.ones(len(chosen))
        counts[len(shortlist) + len(finds) :] = len(misses) / max(len(drawn), 1)
        return _Example(fold.kind, features[chosen], is_found[chosen], counts, effort)

    def _examples(self, data: Associations) -> list[_Example]:
        rng, examples = np.random.default_rng(self.seed), []
        for fold in inner_folds(data, self.seed):
            if not fold.new.any():
                continue
            places = rng.permutation(np.flatnonzero(fold.new.any(axis=1)))[: max(1, BLOCK // data.shape[1])]
            evidence = Evidence(fold.train, self._dropped())
            queries = evidence.queries(places)
            features = evidence.features(queries) * self._used()
            for place, own_features, effort in zip(places, features, _effort(queries), strict=True):
                examples.append(self._example(fold, place, own_features, effort, rng))
        return examples

    def learn(self, data: Associations) -> Learnt:
        """Fit on these records alone."""
        self.network(data)  # this refuses a table that is too large
        examples, shortlist = self._examples(data), slice(self.shortlist)
        useful = [example for example in examples if example.found[shortlist].any()]
        features = [example.features[shortlist] for example in useful]
        found = [example.found[shortlist] for example in useful]
        weights = rank_weights(features, found, PRIOR * self._used(), self.ridge)

        kind = "studies" if any(example.kind == "studies" for example in examples) else "pairs"
        calibration = _calibration(data, [example for example in examples if example.kind == kind], weights)
        return Learnt(Evidence(data, self._dropped()), weights, calibration, kind)

    def score(self, network: Network) -> Matrix:
        return self.learn(network.data).everything()

    def forecast(self, question: Question) -> pd.DataFrame:
        fitted = forecaster(question.data, question.cohorts)
        return fitted.expected(question.disease, question.site, (question.rank,))
