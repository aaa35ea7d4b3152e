"""A Gaussian hierarchical model of cohorts' effects, fitted by empirical Bayes.

    a cohort's effects = features @ weights + shared + its disease's part + its own part + sampling error

Each of the three parts is a vector over taxa, whose covariance is a sum of kernels, each with a variance to learn.
Some diseases upset the microbiome far more than others, so each has a `scale` on the two lower parts.
Evidence is carried in information form: a `precision` matrix, and `information`, the precision times the data.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from mdalib.similarity.graph import Matrix

LEVELS = ("shared", "disease", "cohort")
START = 0.04**2  # every variance before the first round: small beside any effect that a cohort can detect
ROUNDS = 8
SCALE_FREEDOM = 4  # of the inverse chi-squared prior on the scales: the usual choice for robust, Student t errors
TINY = 1e-12


class Measured(NamedTuple):
    """One cohort."""

    disease: str
    taxa: np.ndarray  # the places of those that it measured
    effects: Matrix
    se: float
    visibility: Matrix  # the share of each taxon's change that shows, which is less in a taxon that few people carry


class Evidence(NamedTuple):
    """What some cohorts say about a vector over the taxa at `places`."""

    places: np.ndarray
    precision: Matrix
    information: Matrix

    def through(self, covariance: Matrix) -> "Evidence":
        """What they say about the level above, from which this one differs with that covariance."""
        spread = np.eye(len(self.places)) + self.precision @ _block(covariance, self.places)
        solved = np.linalg.solve(spread, np.column_stack([self.precision, self.information]))
        return Evidence(self.places, solved[:, :-1], solved[:, -1])

    def weighted_residuals(self, expected: Matrix) -> Matrix:
        """The precision times the data's departure from what is expected."""
        return self.information - self.precision @ expected[self.places]


def _block(matrix: Matrix, places: np.ndarray) -> Matrix:
    return matrix.take(places, axis=0).take(places, axis=1)


def together(parts: list[Evidence]) -> Evidence:
    """The evidence of independent cohorts."""
    places = np.unique(np.concatenate([part.places for part in parts]))
    precision, information = np.zeros((len(places), len(places))), np.zeros(len(places))
    for part in parts:
        at = places.searchsorted(part.places)
        precision[np.ix_(at, at)] += part.precision
        information[at] += part.information
    return Evidence(places, precision, information)


def _evidence(cohort: Measured, between_cohorts: Matrix, noise: Matrix) -> Evidence:
    """What a cohort says about its disease's effects."""
    visible = np.outer(cohort.visibility, cohort.visibility)
    inverse = np.linalg.inv(visible * _block(between_cohorts, cohort.taxa) + cohort.se**2 * _block(noise, cohort.taxa))
    return Evidence(cohort.taxa, visible * inverse, cohort.visibility * (inverse @ cohort.effects))


class Variances(NamedTuple):
    """All that empirical Bayes learns."""

    of_kernels: Matrix  # `LEVELS` x kernels
    of_weights: Matrix
    scales: dict[str, float]


class _Tally:
    """How far one level's vectors vary along each kernel, and how far the present variances expect them to."""

    def __init__(self, kernels: Matrix) -> None:
        self.kernels, self.seen, self.expected = kernels, np.zeros(kernels.shape[1:]), np.zeros(kernels.shape[1:])

    def add(self, places: np.ndarray, residuals: Matrix, precision: Matrix) -> None:
        self.seen[np.ix_(places, places)] += np.outer(residuals, residuals)
        self.expected[np.ix_(places, places)] += precision

    def sums(self) -> Matrix:
        """Those two, for each kernel."""
        return np.array([np.tensordot(self.kernels, self.seen), np.tensordot(self.kernels, self.expected)])


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """A fit."""

    variances: Variances
    weights: Matrix
    shared: Matrix
    shared_covariance: Matrix  # how uncertain `shared` still is
    between_diseases: Matrix
    between_cohorts: Matrix  # the diagonal alone
    evidence: dict[str, Evidence]  # for each disease, from its cohorts
    cohorts: dict[str, int]  # and their number

    def given(self, diseases: list[str], expected: Matrix) -> tuple[Matrix, Matrix]:
        """What these diseases' cohorts add to the `expected` effects, and each one's variance in a new cohort."""
        spreads = {disease: np.sqrt(scale) for disease, scale in self.variances.scales.items()}
        # One cohort may be unusually quiet or loud, so the typical disease counts as a further one.
        each = [spreads[disease] for disease in diseases for _ in range(self.cohorts[disease])]
        scale = np.mean([*each, np.mean(list(spreads.values()))]) ** 2
        variance = self.shared_covariance.diagonal() + scale * (self.between_diseases.diagonal() + self.between_cohorts)
        if not diseases:
            return np.zeros(len(expected)), variance
        own = together([self.evidence[disease] for disease in diseases])
        between_diseases = scale * self.between_diseases
        unknown = self.shared_covariance + between_diseases
        added = between_diseases[:, own.places] @ own.through(between_diseases).weighted_residuals(expected)
        links = unknown[:, own.places]
        return added, variance - ((links @ own.through(unknown).precision) * links).sum(axis=1)


def _top_level(
    above: dict[str, Evidence], features: dict[str, Matrix], prior: Matrix, taxa: int
) -> tuple[Evidence, Matrix]:
    """All diseases' evidence on the shared part and the weights, as one vector; and its mean given the prior."""
    parts, of_weights = [], np.arange(taxa, len(prior))
    for disease, (places, precision, information) in above.items():
        table = features[disease][places]
        cross = precision @ table
        joint = np.block([[precision, cross], [cross.T, table.T @ cross]])
        parts.append(Evidence(np.append(places, of_weights), joint, np.append(information, information @ table)))
    evidence = together(parts).through(prior)
    return evidence, prior[:, evidence.places] @ evidence.information


def _lower_levels(own: Evidence, cohorts: list[Evidence], expected: Matrix, between: Matrix, kernels: Matrix) -> Matrix:
    """One disease's `_Tally.sums` for its own part and for its cohorts'.

    They take the shared part as known, which saves half the work and is nearly true.
    """
    of_disease, of_cohorts = _Tally(kernels), _Tally(kernels)
    residuals = own.weighted_residuals(expected)
    of_disease.add(own.places, residuals, own.precision)
    if len(cohorts) == 1:  # then the two parts are seen only as their sum
        return np.array([of_disease.sums()] * 2)
    links = between[:, own.places]
    effects, unsure = expected + links @ residuals, between - links @ own.precision @ links.T
    for one in cohorts:
        explained = one.precision @ _block(unsure, one.places) @ one.precision
        of_cohorts.add(one.places, one.weighted_residuals(effects), one.precision - explained)
    return np.array([of_disease.sums(), of_cohorts.sums()])


def solve(
    cohorts: list[Measured], features: dict[str, Matrix], kernels: Matrix, noise: Matrix, variances: Variances
) -> tuple[Hierarchy, Variances]:
    """The posterior under these variances, and better variances, by MacKay's rule for the marginal likelihood."""
    taxa, scales = len(noise), variances.scales
    shared, between_diseases, between_cohorts = np.tensordot(variances.of_kernels, kernels, 1)
    each: dict[str, list[Evidence]] = {disease: [] for disease in scales}
    for cohort in cohorts:
        each[cohort.disease].append(_evidence(cohort, scales[cohort.disease] * between_cohorts, noise))
    of_disease = {disease: together(parts) for disease, parts in each.items()}
    above = {disease: own.through(scales[disease] * between_diseases) for disease, own in of_disease.items()}
    top, mean = _top_level(above, features, scipy.linalg.block_diag(shared, np.diag(variances.of_weights)), taxa)
    unsure = shared - shared @ top.precision[:taxa, :taxa] @ shared
    counts = {disease: len(parts) for disease, parts in each.items()}
    found = Hierarchy(
        variances, mean[taxa:], mean[:taxa], unsure, between_diseases, between_cohorts.diagonal(), of_disease, counts
    )

    of_shared = _Tally(kernels)
    of_shared.add(np.arange(taxa), top.information[:taxa], top.precision[:taxa, :taxa])
    sums, new_scales = np.full((len(LEVELS), 2, len(kernels)), TINY), {}
    sums[0] += of_shared.sums()
    for disease, scale in scales.items():
        expected = found.shared + features[disease] @ found.weights
        own = scale * _lower_levels(above[disease], each[disease], expected, scale * between_diseases, kernels)
        sums[1:] += own
        seen, freedom = np.einsum("lsk,lk->s", own, variances.of_kernels[1:])
        new_scales[disease] = (SCALE_FREEDOM + scale * seen) / (SCALE_FREEDOM + freedom)
    # What all scales have in common is the kernels' to learn.
    typical = np.exp(np.log(list(new_scales.values())).mean())
    new_scales = {disease: scale / typical for disease, scale in new_scales.items()}
    weight_ratios = (top.information[taxa:] ** 2 + TINY) / (top.precision.diagonal()[taxa:] + TINY)
    of_kernels = variances.of_kernels * sums[:, 0] / sums[:, 1]
    return found, Variances(of_kernels, variances.of_weights * weight_ratios, new_scales)


def fit(cohorts: list[Measured], features: dict[str, Matrix], kernels: Matrix, noise: Matrix) -> Hierarchy:
    """Learn every variance and weight from these cohorts, which must measure each taxon between them.

    `features` has a table of taxa x features for each disease, on like scales. `noise` is the correlation of the
    taxa's sampling errors. A kernel that the cohorts do not bear out loses its variance.
    """
    of_weights = np.full(features[cohorts[0].disease].shape[1], START)
    variances = Variances(np.full((len(LEVELS), len(kernels)), START), of_weights, dict.fromkeys(features, 1.0))
    for _ in range(ROUNDS):
        found, variances = solve(cohorts, features, kernels, noise, variances)
    return found
