from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.svm import LinearSVC
from tables import from_array

import mdalib as mda
from mdalib.evaluation import metrics


def test_the_spread_over_repeats_and_one_table_for_two_tasks(simulated, small):
    found = mda.benchmark(["RP3", "Popularity"], {"a": simulated, "b": small}, "kfold", repeats=3)
    splits = mda.splits(small, "kfold", repeats=3)
    rounds = [type(splits)(small, "kfold", splits.parts[start : start + 5], splits.aside) for start in (0, 5, 10)]
    each = pd.Series([mda.evaluate("RP3", protocol=own).summary["aupr"].iloc[0] for own in rounds])
    row = found.results(["aupr", "mcc"]).set_index(["task", "method", "metric"]).loc["b", "RP3", "aupr"]
    assert [row["mean"], row["sd"]] == pytest.approx([each.mean(), each.std()]) and row["low"] < row["mean"] < row[
        "high"
    ]
    assert found.table().loc["RP3", ("b", "aupr")] == f"{each.mean():.3f} ± {each.std():.3f}"


def test_aupr_without_a_disease_is_scikit_learns_with_weights(simulated):
    splits = mda.splits(simulated, "kfold", folds=2, repeats=1)
    splits = replace(splits, parts=splits.parts[:1])
    fold, run = next(iter(splits)), mda.evaluate("Random", protocol=splits)
    scores, ranked = mda.method("Random").fit(fold.train).values, fold.test | fold.candidates
    without = []
    for row in np.flatnonzero(fold.test.any(axis=1)):
        weights = np.where(fold.test, fold.test.sum() / (fold.test.sum() - fold.test[row].sum()), 1)
        weights[row, fold.test[row]] = 0
        without.append(average_precision_score(fold.test[ranked], scores[ranked], sample_weight=weights[ranked]))
    totals, counts = metrics.by_disease(run._pairs["Random"], "aupr", pooled=False)
    ours = (totals.sum() - totals) / (counts.sum() - counts)
    np.testing.assert_allclose(ours, without, atol=0.15 * np.ptp(without))  # centring moves each a little


def test_latex_keeps_names_as_text_and_never_bolds_a_leak(simulated):
    leaky = mda.method("KATZHMDA", microbe_similarity=mda.similarity_matrix(simulated, "gip", "microbe") ** 2)
    methods = {r"[a_b] & 5% \input{x} β": "Popularity", "leaky": leaky, "Random": "Random"}
    run = mda.evaluate(methods, simulated, "kfold", repeats=2)
    first, second, third = run.to_latex("ndcg20").splitlines()[4:7]
    assert first.startswith(r"{[a\_b] \& 5\% {\textbackslash}input\{x\} \ensuremath{\beta}} & \textbf{")
    assert f"{run.summary['ndcg20'].iloc[0]:.3f}" in first and run.summary["ndcg20"].idxmax() == "leaky"
    assert r"\dagger" in second and r"\textbf" not in second + third


def test_ablations_are_compared_with_the_first_and_sensitivity_with_the_given_value(simulated):
    splits = mda.splits(simulated, "kfold", repeats=1)
    board = mda.evaluate({"whole": "RP3", "less": mda.method("RP3", discount=1)}, protocol=splits).leaderboard()
    assert board.loc["whole", "difference"] == 0 and board.loc["less", "p_holm"] < 0.05
    table = mda.sensitivity("RP3", "discount", splits)
    assert table.loc[1, "difference"] == pytest.approx(board.loc["less", "difference"])
    assert table.index[table["given"]].tolist() == [mda.method("RP3").discount]
    recipes = mda.sensitivity("KATZHMDA", "microbe_similarity", splits, ["cosine"])
    assert [tick.get_text() for tick in mda.plots.sensitivity(recipes).get_xticklabels()] == ["cosine", "gip"]


@pytest.mark.parametrize("protocol", ["loocv", "studies", "new-microbe"])
def test_side_features_follow_the_splits(small, protocol):
    class Checks(mda.Method, listed=False):
        def score(self, network):
            assert network.microbe_features["name"].fillna(small.microbes[0]).tolist() == list(network.data.microbes)
            assert network.disease_features["name"].tolist() == list(network.data.diseases)
            return network.known

    microbes = pd.DataFrame({"name": small.microbes}, small.microbes.str.upper()).iloc[:0:-1]
    method = Checks(disease_features=pd.DataFrame({"name": small.diseases}, small.diseases), microbe_features=microbes)
    assert mda.evaluate(method, small, protocol, jobs=1).summary["test_pairs"].iloc[0] > 0
    with pytest.raises(mda.UserError, match="KATZHMDA uses no features"):
        mda.method("KATZHMDA", microbe_features=microbes)


@pytest.mark.parametrize("estimator", [LogisticRegression(), LinearSVC()])
def test_a_classifier_learns_from_side_features_what_the_network_cannot_say(estimator):
    rng = np.random.default_rng(0)
    is_common = rng.random(80) < 0.3
    data = from_array(rng.random((15, 80)) < np.where(is_common, 0.6, 0.1))
    kinds = pd.DataFrame({"kind": np.where(is_common, "common", "rare")}, data.microbes)
    methods = {"with": mda.classifier(estimator, microbe_features=kinds), "without": mda.classifier(estimator)}
    aucs = mda.evaluate(methods, data, "new-microbe", jobs=1).summary["local_auc"]
    assert aucs["with"] > 0.7 and aucs["without"] == pytest.approx(0.5)
    with pytest.raises(mda.UserError, match="no classifier"):
        mda.classifier(LinearRegression())


def test_a_case_study_by_hand():
    def table(rows):
        return mda.Associations(pd.DataFrame(rows, columns=["disease", "microbe", "direction", "study", "year"]))

    up = "increase"
    rows = [
        ("a", "w", up, "1", 2010),
        *((d, "x", up, "2", 2011) for d in "bcd"),
        *((d, "y", up, "3", 2012) for d in "bc"),
    ]
    rows += [("b", "z", up, "3", 2012)]
    more = [("a", "x", up, "1", 2010), ("a", "x", up, None, None), ("a", "z", up, "7", 2009), ("a", "z", up, "8", 2015)]

    class Rarest(mda.Method, listed=False):
        def score(self, network):
            return 0 * network.known - network.microbe_degrees

    study = mda.case_study(Rarest, table(rows), "a", n=2, reference=table(rows + more))
    assert study[["microbe", "confirmed", "studies", "later"]].to_numpy().tolist() == [
        ["z", True, "7; 8", 1],
        ["y", False, "", 0],
    ]
    assert [study.attrs[name] for name in ("confirmed", "popularity", "chance")] == pytest.approx([0.5, 0, 1 / 3])


def test_a_real_case_study(hmdad, cohorts):
    study = mda.case_study("BRWMDA", hmdad, "Colorectal carcinoma", n=300).set_index("microbe")
    known = study.loc["Solobacterium moorei" if "Solobacterium moorei" in study.index else "Roseburia"]
    assert known["confirmed"] and known["cohorts"] >= 10 and known["up"] + known["down"] >= 5
    assert not set("; ".join(study["studies"]).split("; ")) & set(hmdad.records["study"])


def test_a_classifier_does_not_learn_that_empty_columns_come_first(hmdad):
    methods = [mda.classifier(LogisticRegression(C=0.01)), "Popularity"]
    ours, counting = mda.evaluate(methods, hmdad, "kfold", repeats=1, jobs=1).summary["ndcg20"]
    assert ours > 0.8 * counting
