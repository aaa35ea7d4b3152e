"""The hierarchical model against one large Gaussian, written out in full."""

import numpy as np
import pytest
from scipy import stats
from tables import assert_close

from mdalib.scout.forecasting import detection, hierarchy


def planted(rng, taxa, diseases, spreads, weights):
    points = rng.normal(size=(taxa, 3))
    kernels = np.array([np.eye(taxa), points @ points.T / 3])
    noise = 0.8 * np.eye(taxa) + 0.2
    levels = np.tensordot(np.square(spreads), kernels, 1)
    shared, cohorts = rng.multivariate_normal(np.zeros(taxa), levels[0]), []
    features = {disease: rng.normal(size=(taxa, len(weights))) for disease in sorted(set(diseases))}
    own = {name: rng.multivariate_normal(shared + table @ weights, levels[1]) for name, table in features.items()}
    for disease in diseases:
        seen = np.sort(rng.choice(taxa, taxa * 5 // 6, replace=False))
        visibility = rng.uniform(0.5, 1, len(seen))
        effects = visibility * rng.multivariate_normal(own[disease], levels[2])[seen]
        effects += rng.multivariate_normal(np.zeros(taxa), 0.1**2 * noise)[seen]
        cohorts.append(hierarchy.Measured(disease, seen, effects, 0.1, visibility))
    return cohorts, features, kernels, noise


def test_the_posterior_is_that_of_the_joint_gaussian():
    rng, taxa = np.random.default_rng(0), 12
    spreads = rng.uniform(0.1, 0.3, (3, 2))
    cohorts, features, kernels, noise = planted(rng, taxa, "aaabbcd", spreads, np.array([0.2, -0.1]))
    variances = hierarchy.Variances(spreads**2, np.array([0.04, 0.01]), dict.fromkeys("abcd", 1.5))
    fit, _ = hierarchy.solve(cohorts, features, kernels, noise, variances)

    shared, between_diseases, between_cohorts = np.tensordot(spreads**2, kernels, 1)

    def of_diseases(one, other):
        through_weights = features[one] @ np.diag([0.04, 0.01]) @ features[other].T
        return shared + through_weights + (one == other) * 1.5 * between_diseases

    def looks(cohort):
        return cohort.visibility[:, None] * np.eye(taxa)[cohort.taxa]

    def of_cohorts(one, other):
        true = looks(one) @ (of_diseases(one.disease, other.disease) + (one is other) * 1.5 * between_cohorts)
        return true @ looks(other).T + (one is other) * 0.01 * noise[np.ix_(one.taxa, other.taxa)]

    joint = np.block([[of_cohorts(one, other) for other in cohorts] for one in cohorts])
    solved = np.linalg.solve(joint, np.concatenate([cohort.effects for cohort in cohorts]))
    features["new"] = rng.normal(size=(taxa, 2))
    for disease, own in (("a", ["a"]), ("c", ["c"]), ("new", [])):
        exact = np.hstack([of_diseases(disease, cohort.disease) @ looks(cohort).T for cohort in cohorts]) @ solved
        expected = fit.shared + features[disease] @ fit.weights
        assert_close(expected + fit.given(own, expected)[0], exact)
    assert (fit.given(["a"], expected)[1] < fit.given([], expected)[1]).all()


def test_the_fit_recovers_planted_weights_and_spreads():
    spreads = np.array([[0.2, 0], [0.1, 0.2], [0.15, 0]])
    diseases = [f"d{number}" for number in range(15) for _ in range(3)]
    fit = hierarchy.fit(*planted(np.random.default_rng(1), 80, diseases, spreads, np.array([0.2, 0])))
    assert fit.weights == pytest.approx([0.2, 0], abs=0.02)
    assert np.sqrt(fit.variances.of_kernels) == pytest.approx(spreads, abs=0.04)


def test_the_direction_of_a_report_by_simulation():
    rng = np.random.default_rng(0)
    measured = rng.normal(rng.normal(0.1, 0.3, 400_000), 0.2)
    reported = measured[2 * stats.norm.sf(np.abs(measured) / 0.2) < 0.05]
    assert detection.chance_reported_up(0.1, 0.3) == pytest.approx((reported > 0).mean(), abs=0.005)
