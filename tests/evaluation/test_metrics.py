import numpy as np
import pandas as pd
import plain
import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk
from tables import from_array

import mdalib as mda
from mdalib.evaluation import statistics
from mdalib.evaluation.folds import Split, Splits


def judged(known, test, scores):
    """One split that holds out `test`, judged on given scores."""
    data = from_array(known)
    splits = Splits(
        data, "kfold", [Split("only", np.flatnonzero(test[data.rows, data.columns]))], np.zeros(len(data), bool)
    )
    return mda.judge_scores(splits, data.label(scores).stack().rename("score").reset_index().assign(split="only"))


@given(st.integers(0, 10_000), st.sampled_from([2, 5, 10**6]))
def test_metrics_agree_with_scikit_learn_ties_included(seed, levels):
    rng = np.random.default_rng(seed)
    kind = rng.choice(3, (6, 40), p=[0.7, 0.2, 0.1])
    kind[0], kind[1:, :4] = 1, [0, 1, 2, 2]  # every pair is warm, and every disease but the first has a test pair
    scores, test, unknown = rng.integers(levels, size=kind.shape).astype(float), kind == 2, kind != 1
    ours = judged(kind > 0, test, scores).summary.iloc[0]
    rows = [(test[row, unknown[row]], scores[row, unknown[row]]) for row in range(1, 6)]
    assert ours["global_auc"] == pytest.approx(sk.roc_auc_score(test[unknown], scores[unknown]))
    assert ours["aupr"] == pytest.approx(sk.average_precision_score(test[unknown], scores[unknown]))
    assert ours["local_auc"] == pytest.approx(
        np.average([sk.roc_auc_score(*row) for row in rows], weights=test.sum(axis=1)[1:])
    )
    assert ours["ndcg20"] == pytest.approx(np.mean([sk.ndcg_score([truth], [own], k=20) for truth, own in rows]))
    if len(np.unique(scores[unknown])) == unknown.sum():
        called = scores[unknown] >= np.sort(scores[unknown])[-round((kind == 1).mean() * unknown.sum())]
        assert ours["mcc"] == pytest.approx(sk.matthews_corrcoef(test[unknown], called))
        assert ours["precision10"] == pytest.approx(
            np.mean([truth[np.argsort(-own)[:10]].sum() / 10 for truth, own in rows])
        )


def test_pooled_local_auc_hits_and_rounding_by_hand():
    known, test = np.array([[1, 1, 0, 0], [1, 1, 1, 0]]), np.array([[0, 1, 0, 0], [0, 0, 1, 0]], bool)
    run = judged(known, test, np.array([[0, 2, 3, 1], [0, 0, 5, 2 + 1e-12]]))
    # Ranks 2 of 3 and 1 of 2. (FPR, TPR): (0, 0), (1/3, 1/2), (2/3, 1), (1, 1).
    assert run.summary["pooled_local_auc"].iloc[0] == pytest.approx(1 / 12 + 1 / 4 + 1 / 3)
    assert run.pairs("imported")[["above", "tied", "warm"]].to_numpy().tolist() == [[1, 1, True], [0, 0, False]]
    assert run.hits([1, 2, 3]).iloc[0].tolist() == [1, 1.5, 2]


def test_loocv_matches_a_plain_loop_and_the_curves_have_those_areas(simulated):
    run = mda.evaluate("KATZHMDA", simulated)
    ours = run.summary.iloc[0]
    assert ours[["global_auc", "local_auc"]].tolist() == pytest.approx(
        plain.loocv(plain.katzhmda, simulated.known * 1.0, None)
    )
    for kind in ("global", "local", "pooled_local"):
        curve = run.roc("KATZHMDA", kind)
        assert np.trapezoid(curve["tpr"], curve["fpr"]) == pytest.approx(ours[f"{kind}_auc"], abs=0.003)


def test_overlaps_are_those_of_the_methods_sets(simulated):
    run = mda.evaluate(["KATZHMDA", "BRWMDA"], simulated)
    katz, brw = (set(run.pairs(name).query("above + (tied + 1) / 2 <= 300").index) for name in run.methods)
    counts = run.overlaps(300).set_index(run.methods)["pairs"].to_dict()
    assert counts == {(True, True): len(katz & brw), (True, False): len(katz - brw), (False, True): len(brw - katz)}


def test_the_baselines_on_hmdad(hmdad):
    expected = {
        "DiseaseDegree": [0.8628, 0.5],
        "Popularity": [0.3833, 0.3876],
        "DegreeProduct": [0.8696, 0.3876],
        "EmptyFirst": [0.9423, 0.8854],
    }
    summary = mda.evaluate(list(expected), hmdad).summary
    np.testing.assert_allclose(summary[["global_auc", "local_auc"]], list(expected.values()), atol=5e-5)


def test_random_scores_one_half_within_its_interval(simulated):
    run = mda.evaluate(["Random", "Popularity", "DegreeProduct"], simulated, "kfold")
    for metric in ("global_auc", "local_auc"):
        assert run.leaderboard(metric).loc["Random", "low"] < 0.5 < run.leaderboard(metric).loc["Random", "high"]
    board = run.leaderboard()
    pd.testing.assert_series_equal(board["ndcg20"], run.summary["ndcg20"][board.index])
    assert board.loc["Random", "p_holm"] < 0.01
    assert board.loc["DegreeProduct", ["difference_low", "difference_high", "p_holm"]].tolist() == [0, 0, 1]  # paired


def test_holm_by_hand():
    assert statistics.holm(np.array([0.04, 0.01, 0.03, 0.5])) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_the_sign_flip_test_and_the_interval_are_scipys():
    differences = np.random.default_rng(0).normal(0.5, 1, (9, 1))
    exact = scipy.stats.permutation_test((differences[:, 0],), np.sum, permutation_type="samples")
    assert statistics.sign_flip_test(differences) == pytest.approx([exact.pvalue])
    low, high = scipy.stats.ttest_1samp(differences[:, 0], 0).confidence_interval()
    assert statistics.margins(differences, np.ones(9)) == pytest.approx([(high - low) / 2])


@pytest.mark.parametrize("diseases", [4, 10, 39])
def test_two_random_methods_seldom_differ_and_their_intervals_cover(diseases):
    rng = np.random.default_rng(diseases)
    counts = np.ceil(100 / np.arange(1, diseases + 1) ** 1.3).astype(int)  # as skewed as HMDAD
    one, other = (np.array([rng.random((count, 1000)).sum(axis=0) for count in counts]) for _ in range(2))
    assert (statistics.sign_flip_test(one - other) < 0.05).mean() <= 0.06
    assert (np.abs(one.sum(axis=0) / counts.sum() - 0.5) <= statistics.margins(one, counts)).mean() >= 0.93
