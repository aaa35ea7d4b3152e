import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from tables import assert_close, from_array

import mdalib as mda
from mdalib.scout.features import Evidence
from mdalib.scout.inner_folds import inner_folds
from mdalib.scout.learning import logistic_weights, rank_weights


def test_site_rates_by_hand_and_a_study_counts_once():
    rows = [("a", "x", "Stool", "1"), ("a", "x", "Stool", "1"), ("a", "y", "Stool", "1"), ("b", "x", "Saliva", "2")]
    evidence = Evidence(mda.Associations(pd.DataFrame(rows, columns=["disease", "microbe", "site", "study"])))
    assert_close(evidence.rate, [2 / 3, 1 / 3])
    assert_close(evidence.site_rates[0], [101 / 152, 51 / 152])


def test_the_ranking_loss_recovers_planted_weights():
    rng, truth = np.random.default_rng(0), np.array([1.0, -0.5])
    features = list(rng.normal(size=(3000, 20, 2)))
    found = [np.arange(20) == rng.choice(20, p=softmax(table @ truth)) for table in features]
    assert_close(rank_weights(features, found, np.zeros(2), 1), truth, 0.06)


def test_the_logistic_fit_is_scikit_learns():
    rng = np.random.default_rng(0)
    table, counts = rng.normal(size=(200, 3)), rng.integers(1, 4, 200)
    found = table[:, 0] + rng.normal(size=200) > 0
    expected = LogisticRegression(fit_intercept=False, tol=1e-9).fit(table, found, counts).coef_[0]
    assert_close(logistic_weights(table, found, counts, np.zeros(3)), expected, 1e-3)


def test_inner_folds_hide_whole_studies(simulated):
    sizes = simulated.records["study"].value_counts()
    parts = [part for part in inner_folds(simulated, 0) if part.kind == "studies"]
    assert len(parts) == 10
    for part in parts:
        left = part.train.records["study"].value_counts()
        assert left.equals(sizes[left.index]) and len(left) < len(sizes)
        assert not (part.new & part.train.known).any()


def test_scout_finds_planted_structure_and_needs_its_reasons_to():
    data = mda.simulate(60, 300, 1500)
    blind = mda.method("Scout", without="body site, similar microbiomes, related diseases, related taxa")
    board = mda.evaluate({"Scout": "Scout", "blind": blind, "Popularity": "Popularity"}, data, "studies").leaderboard()
    assert board.loc["Scout", "difference_low"] > 0
    assert board.loc["Scout", "ndcg20"] > 1.05 * board.loc["blind", "ndcg20"]


def test_scout_works_on_a_bare_matrix(simulated):
    summary = mda.evaluate(["Scout", "Popularity"], from_array(simulated.known), "kfold", repeats=1).summary
    assert summary.loc["Scout", "ndcg20"] == pytest.approx(summary.loc["Popularity", "ndcg20"], abs=0.06)


def test_without_body_site_no_site_reaches_a_score():
    data = mda.simulate(30, 120, 500)
    moved = data.with_records(data.records.assign(site=np.random.default_rng(0).permutation(data.field("site"))))
    blind, seeing = mda.method("Scout", without="body site"), mda.method("Scout")
    assert_close(blind.fit(moved).values, blind.fit(data).values, 1e-6)
    assert np.abs(seeing.fit(moved).values - seeing.fit(data).values).max() > 0.01


def test_of_two_taxa_reported_alike_the_one_that_healthy_people_carry_comes_first(public):
    public("healthy")
    rows = [("asthma", "Dorea", "Stool"), ("gout", "Bacteroides", "Stool"), ("gout", "Treponema", "Stool")]
    data = mda.harmonise(mda.Associations(pd.DataFrame(rows, columns=["disease", "microbe", "site"])))
    scores = mda.method("Scout").fit(data).scores.loc["Asthma"]
    assert scores["Bacteroides"] > 1.5 * scores["Treponema"]
