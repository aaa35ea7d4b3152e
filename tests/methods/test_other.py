import numpy as np
import pandas as pd
from scipy.stats import norm
from sklearn.cluster import KMeans
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier
from tables import DATA, SD, SM, A, assert_close, assert_falls, made, scores

import mdalib as mda
from mdalib.algebra.pairs import PairFeatures
from mdalib.methods.other.bmcmda import within_nuclear_ball

FEATURES = np.array([[*SD[d], *SM[m]] for d in range(7) for m in range(10)])


def test_abhmdas_k_means_is_scikit_learns_on_the_full_table():
    unknown = FEATURES[A.ravel() == 0]
    start = unknown[np.random.default_rng(0).choice(len(unknown), 4, replace=False)]
    expected = KMeans(4, init=start, n_init=1, tol=0).fit_predict(unknown)
    assert (PairFeatures(SD, SM).k_means(A == 0, 4, np.random.default_rng(0)) == expected).all()


def test_abhmda_boosts_trees_on_balanced_samples():
    method = made("ABHMDA", clusters=4, trees=5, depth=2)
    negatives = method.negatives(PairFeatures(SD, SM), A > 0)
    assert not A.ravel()[negatives].any() and abs(len(negatives) - A.sum()) <= 6
    cells = np.concatenate([np.flatnonzero(A), negatives])
    boosted = AdaBoostClassifier(
        DecisionTreeClassifier(max_depth=2, max_features="sqrt"), n_estimators=5, random_state=0
    )
    boosted.fit(FEATURES[cells], A.ravel()[cells])
    expected = boosted.estimator_weights_ @ [tree.predict_proba(FEATURES)[:, 1] for tree in boosted.estimators_]
    assert_close(method.fit(DATA).values.ravel(), expected)


def test_the_nuclear_ball_by_hand():
    assert_close(within_nuclear_ball(np.diag([4.0, 2, 0.5]), 4), np.diag([3, 1, 0]))
    assert_close(within_nuclear_ball(np.diag([1.0, 2]), 4), np.diag([1, 2]))


def test_bmcmda_meets_the_condition_for_an_optimum():
    """On the edge of the ball, the gradient's largest singular value times the radius is its product with X."""
    x, signs, radius = norm.ppf(scores("BMCMDA", bound=1, rounds=1000)), 2 * A - 1, np.sqrt(70)
    gradient = signs * norm.pdf(x) / norm.cdf(signs * x)
    assert_close(np.linalg.norm(x, "nuc"), radius, 1e-6)
    assert_close((gradient * x).sum(), radius * np.linalg.norm(gradient, 2), 1e-6)
    assert_falls("BMCMDA")


def test_mchmda_is_singular_value_thresholding():
    whole = np.block([[SD, A], [A.T, SM]])
    dual = whole
    for _ in range(20):
        left, values, right = np.linalg.svd(dual)
        completed = left @ np.diag(np.maximum(values - 10, 0)) @ right
        dual = dual + (whole > 0) * (whole - completed)
    assert_close(scores("MCHMDA"), completed[:7, 7:])
    assert_falls("MCHMDA")


def test_microbes_share_a_site_by_its_group():
    records = pd.DataFrame({"disease": "d", "microbe": list("abcd"), "site": ["Stool", "Colon", "Saliva", None]})
    sites = np.asarray(mda.method("MCHMDA").network(mda.Associations(records), merge=True).microbe_sites)
    assert np.argwhere(np.triu(sites @ sites.T)).tolist() == [[0, 0], [0, 1], [1, 1], [2, 2]]
