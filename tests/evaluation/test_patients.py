import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

import mdalib as mda
from mdalib.evaluation.patients.folds import cohort_splits
from mdalib.evaluation.patients.metrics import judge

SIGNED = ["Scout", "Votes", "MetaAnalysis", "Generic"]
FIRST = "Fictitious cohort 01"


def test_the_metrics_by_other_means():
    rng = np.random.default_rng(0)
    z = rng.normal(0, 2, 90)
    forecast, truth = z / 10 + rng.normal(0, 0.2, 90), pd.DataFrame({"z": z, "se": 0.1, "effect": z / 10})
    best = np.argsort(-np.abs(forecast))[:20]
    right, significant = np.sign(forecast[best]) == np.sign(z[best]), 2 * stats.norm.sf(np.abs(z)) < 0.05
    low, high = stats.norm.interval(0.8, forecast, np.hypot(0.15, 0.1))
    assert judge(forecast, np.full(90, 0.15), True, truth) == pytest.approx(
        {
            "spearman": stats.spearmanr(forecast, z).statistic,
            "sign20": right.mean(),
            "confirmed20": (right & significant[best]).mean(),
            "detection_auc": roc_auc_score(significant, np.abs(forecast)),
            "coverage80": ((low < z / 10) & (z / 10 < high)).mean(),
        }
    )
    silent = judge(np.zeros(90), np.full(90, np.nan), True, truth)
    assert list(silent.values())[:4] == pytest.approx([0, 0.5, significant.mean() / 2, 0.5])
    unsigned = judge(forecast, np.full(90, np.nan), False, truth)
    assert np.isnan(unsigned["spearman"])
    assert unsigned["detection_auc"] == pytest.approx(roc_auc_score(significant, forecast))


def test_a_cohorts_samples_and_papers_cannot_reach_its_forecast(simulated):
    cohorts, rng = mda.cohorts(simulated), np.random.default_rng(0)
    table = cohorts.table
    table.loc[1, "subjects"], table.loc[0, "pooled_in"] = FIRST, "a meta-analysis"
    honest = mda.Cohorts(table, cohorts.effects, cohorts.samples)

    # Other measurements in the cohort and its twin, and reports that give those away.
    held, effects = list(table["cohort"][:2]), cohorts.effects
    effects.loc[effects["cohort"].isin(held), ["effect", "z"]] *= -3
    samples = cohorts.samples | {name: cohorts.samples[name].apply(rng.permutation) for name in held}
    answers = effects[effects["cohort"] == FIRST][["microbe", "rank", "lineage", "z"]]
    told = answers.assign(direction=np.where(answers.pop("z") > 0, "increase", "decrease"), site="Faeces")
    told = told.assign(**table.loc[0, ["disease", "disease_id"]])

    def forecasts(studies, cohorts):
        records = pd.concat([simulated.full_records, *(told.assign(study=study) for study in studies)])
        methods = [*SIGNED, "Popularity", "KATZHMDA"]
        run = mda.evaluate(methods, mda.Associations(records), "cohorts", cohorts=cohorts, only=FIRST, jobs=1)
        return pd.DataFrame({name: run.forecasts(name, FIRST)["forecast"] for name in methods})

    clean = forecasts([], honest)
    spoilt = forecasts([*table["study"][:2], "a meta-analysis", None], mda.Cohorts(table, effects, samples))
    pd.testing.assert_frame_equal(spoilt, clean)
    moved = (forecasts(["another paper"], honest) != clean).any()
    assert moved[["Scout", "Votes", "Popularity", "KATZHMDA"]].all()


def test_what_goes_with_a_real_cohort(combined, cohorts):
    splits = cohort_splits(combined, cohorts, "shotgun", None)
    (question,) = splits.questions(["ZellerG_2014"])
    assert set(cohorts.table["cohort"]) - set(question.cohorts.table["cohort"]) == {"ZellerG_2014", "crc_zeller"}
    assert "ZellerG_2014" not in question.cohorts.samples and len(splits.judged) == 24
    for data in (question.data, splits.matrix_for(["ZellerG_2014"])):
        studies = set(data.field("study"))
        assert "31171880" in studies and not studies & {"25432777", "30936547", "30936548", None}
    assert ["XieH_2016:asthma", "XieH_2016:migraine"] in splits.groups()


def test_the_baselines_score_as_in_an_independent_trial(combined, cohorts):
    summary = mda.evaluate(["Votes", "Generic"], protocol="cohorts", jobs=1).summary
    assert summary["spearman"].tolist() == pytest.approx([0.16, 0.32], abs=0.01)


def test_meta_analysis_of_one_other_cohort_is_that_cohorts_z(combined, cohorts):
    found = mda.evaluate("MetaAnalysis", protocol="cohorts", only="NielsenHB_2014:UC")
    found = found.forecasts("MetaAnalysis", "NielsenHB_2014:UC").set_index("microbe")["forecast"]
    other = cohorts.only(["HMP_2019_ibdmdb:UC"]).effects.set_index("microbe")["z"]
    np.testing.assert_allclose(found, other.reindex(found.index, fill_value=0))


def test_scout_finds_planted_effects_and_its_intervals_cover(simulated):
    summary = mda.evaluate(SIGNED, simulated, "cohorts").summary
    assert summary["spearman_by_disease"].idxmax() == "Scout" and summary.loc["Scout", "spearman"] > 0.4
    assert 0.7 < summary.loc["Scout", "coverage80"] < 0.9


def test_a_users_signed_methods(simulated):
    class Usual(mda.Method, listed=False):
        signed = True

        def score(self, network):
            return 0 * network.known + network.data.leanings.sum(axis=0)

    class ByName(mda.Method, listed=False):
        def forecast(self, question):
            return question.cohorts.effects.groupby("microbe")["z"].mean()

    run = mda.evaluate([Usual, ByName, "Popularity"], simulated, "cohorts")
    others = mda.cohorts(simulated).effects.query("cohort != @FIRST").groupby("microbe")["z"].mean()
    found = run.forecasts("ByName", FIRST)
    np.testing.assert_allclose(found["forecast"], others[found["microbe"]])
    assert (run.summary.loc[["Usual", "ByName"], "spearman"] > 0.1).all()
    assert list(run.leaderboard().index) == ["ByName", "Usual"] and len(run.leaderboard("detection_auc")) == 3
    with pytest.raises(mda.UserError, match="use protocol='cohorts'"):
        mda.evaluate("Votes", simulated, "kfold")


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (pd.DataFrame({"microbe": ["Fictus1 primus"], "effect": [1]}), "indexed by taxon"),
        (pd.Series({"Fictus1": 1}), "none of the taxa that were asked for"),
        ({"Fictus1 primus": 1}, "must be a Series"),
    ],
)
def test_a_forecast_that_names_no_judged_taxon_is_refused(simulated, answer, message):
    class Mistaken(mda.Method, listed=False):
        def forecast(self, question):
            return answer

    with pytest.raises(mda.UserError, match=message):
        mda.evaluate(Mistaken, simulated, "cohorts", only=FIRST)
