import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mdalib as mda
from mdalib.sources import healthy
from mdalib.sources.measured.significance import p_from_q

GENERA = ["Akkermansia", "Roseburia", "Blautia", "Dorea", "Prevotella_9", "Prevotella 7"]


def test_the_public_cohorts(cohorts):
    table = cohorts.table.set_index("cohort")
    metagenomes = table[table["assay"] == "shotgun"]
    assert (len(metagenomes), metagenomes["disease"].nunique(), len(table)) == (24, 12, 54)
    assert table.loc["XieH_2016:asthma", ["cases", "controls"]].tolist() == [23, 177]
    assert table.loc["crc_zeller", "subjects"] == table.loc["ZellerG_2014", "subjects"]
    assert not cohorts.effects.duplicated(["cohort", "microbe"]).any()
    assert cohorts.effects[["microbe", "effect", "se", "z", "lineage"]].notna().all(axis=None)
    assert {"ZellerG_2014", "crc_zeller"} == set(table.index) - set(cohorts.without(["25432777"]).table["cohort"])


@pytest.mark.parametrize(
    ("microbe", "rows"),
    [
        ("Fusobacterium nucleatum", "s__Fusobacterium_nucleatum$"),
        ("Mediterraneibacter gnavus", "s__Ruminococcus_gnavus$"),
        ("Akkermansia", "s__Akkermansia_"),
        ("Porphyromonas", "s__Porphyromonas_"),
    ],
)
def test_z_is_scipys_rank_sum_test(cohorts, public, microbe, rows):
    profiles = pd.read_csv(public("cmd/profiles.tsv.bz2"), sep="\t", index_col=0, dtype=object)
    study = profiles.loc[:, profiles.loc["study_name"] == "ZellerG_2014"]
    abundance, ill = study[study.index.str.match(rows)].astype(float).sum(), study.loc["study_condition"] == "CRC"
    test = stats.mannwhitneyu(abundance[ill], abundance[~ill], use_continuity=False, method="asymptotic")
    sign = np.sign(test.statistic - 51 * 59 / 2)
    ours = cohorts.effects.set_index(["cohort", "microbe"]).loc["ZellerG_2014", microbe]
    assert ours["z"] == pytest.approx(sign * stats.norm.isf(test.pvalue / 2))
    assert ours["effect"] == pytest.approx(ours["z"] * np.sqrt(1 / 51 + 1 / 59))
    assert ours["prevalence"] == pytest.approx((abundance > 0).mean())


def test_both_assays_of_one_study_agree(cohorts):
    z = cohorts.common().query("rank == 'genus'").pivot(index="microbe", columns="cohort", values="z")
    assert z["ZellerG_2014"].corr(z["crc_zeller"]) > 0.6 and z.loc["Fusobacterium", "crc_zeller"] > 4
    pool = mda.meta_analysis("colorectal cancer", microbe="Fusobacterium")
    assert pool["cohort"].isin(["ZellerG_2014", "crc_zeller"]).sum() == 1


def test_p_values_come_back_from_q_values_and_are_never_too_small():
    p = np.random.default_rng(0).beta(0.3, 1, 200)
    q = pd.Series(stats.false_discovery_control(p))
    back, untied = p_from_q(q), ~q.duplicated(keep=False)
    assert (back >= p - 1e-12).all() and untied.sum() > 20
    np.testing.assert_allclose(back[untied], p[untied])


def test_a_users_results_as_a_cohort(cohorts):
    results = pd.DataFrame({"taxon": GENERA, "log2FC": [2, -1, 1, -1, 1, 1], "pvalue": [0.05, 0.01, 1, 0.5, 0.05, 1]})
    mine = mda.read_cohort(results, "PD", 50, 50, name="mine", study=12345678)
    effects = mine.effects.set_index("microbe")["effect"]
    expected = {"Akkermansia": 1.96, "Roseburia": -2.576, "Blautia": 0, "Dorea": -0.674, "Prevotella": 0.98}
    assert effects.to_dict() == pytest.approx({name: 0.2 * z for name, z in expected.items()}, abs=1e-3)
    alone = mda.signature("PD", "gut", "genus").set_index("microbe")
    joined = mda.signature("PD", "gut", "genus", cohorts=cohorts + mine).set_index("microbe")
    assert (alone.loc["Roseburia", "cohorts"], joined.loc["Roseburia", "cohorts"]) == (1, 2)
    assert (cohorts + mine).without(["12345678"]) == cohorts
    with pytest.raises(mda.UserError, match="Two cohorts are called 'mine'"):
        mine + mine
    with pytest.raises(mda.UserError, match="little but its hits"):
        mda.read_cohort(results.assign(pvalue=0.01), "PD", 50, 50)


def test_real_result_files_give_like_cohorts(combined, public):
    files = [public(f"results/parkinson-{tool}.txt") for tool in ("ancom-bc", "aldex2")]
    one, other = (mda.read_cohort(file, "PD", 201, 132).effects.set_index("microbe")["z"] for file in files)
    assert one.corr(other) > 0.7 and one["Bifidobacterium"] > 2 and one["Roseburia"] < -2


def test_healthy_prevalences(public):
    public("healthy")
    found = healthy.prevalences(mda.resolve_taxa(["Cutibacterium acnes", "Propionibacteriaceae", "no such"])["lineage"])
    assert found["skin"].tolist() == pytest.approx([0.9626, 0.9648, 0], abs=1e-4)


def test_without_the_cohorts_the_papers_still_speak(combined, no_data, caplog):
    table = mda.forecast("D010300", data=combined)
    assert set(table["basis"]) == {"papers"} and "out of reach" in caplog.text
    assert table.set_index("microbe").loc["Akkermansia", "effect"] > 0


def test_one_country_is_not_compared_with_another(cohorts):
    assert cohorts.table.set_index("cohort").loc["NielsenHB_2014:UC", ["cases", "controls"]].tolist() == [68, 59]


def test_strains_zero_p_values_and_a_typed_pubmed_id(cohorts):
    names = [f"k__Bacteria|g__Faecalibacterium|s__Faecalibacterium_prausnitzii|t__SGB1531{n}" for n in (6, 8)]
    names += ["s__Akkermansia_muciniphila", "s__Akkermansia_muciniphila|t__SGB9226", "g__Dorea|s__Dorea_SGB1"]
    results = pd.DataFrame({"taxon": names, "coef": [-1, -1, 1, 1, 1], "pval": [0.05, 1, 0, 0.5, 0.512345678]})
    mine = mda.read_cohort(results, "PD", 20, 20, study="PMID: 32566740")
    apart = stats.ranksums(np.arange(20, 40), np.arange(20)).statistic
    expected = {"Akkermansia muciniphila": apart, "Faecalibacterium prausnitzii": -0.98}
    assert mine.effects.set_index("microbe")["z"].to_dict() == pytest.approx(expected, abs=1e-3)
    assert mine.papers() == ["32566740"]
    assert "No genus is taken from your results" in mda.forecast("PD", cohorts=mine).attrs["told"]


def test_a_p_value_of_zero_is_below_its_columns_precision(tmp_path, cohorts):
    rows = [f"{name},1,{p}" for name, p in zip(GENERA, ["0.000", "0.412", "0.050", "0.733", "0.9", "0.2"], strict=True)]
    (tmp_path / "rounded.csv").write_text("\n".join(["taxon,log2FC,p", *rows]))
    expected = stats.norm.isf(0.0005 / 2) * np.sqrt(1 / 323 + 1 / 184)
    for source in (tmp_path / "rounded.csv", pd.read_csv(tmp_path / "rounded.csv")):
        assert mda.read_cohort(source, "PD", 323, 184).effects["effect"].max() == pytest.approx(expected)


def test_a_cohort_needs_the_p_values_that_are_not_significant(cohorts):
    results = pd.DataFrame({"taxon": GENERA, "log2FC": 1, "p": ["0.01", "0.03", "ns", "ns", ">0.05", "n.s."]})
    with pytest.raises(mda.UserError, match="little but its hits"):
        mda.read_cohort(results, "PD", 50, 50)


def test_the_better_of_maaslin3s_two_models_is_no_larger_than_chance():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"feature": np.repeat([f"taxon {n}" for n in range(2000)], 2), "coef": rng.normal(size=4000)})
    table = table.assign(metadata="dx", value="CD", model=["abundance", "prevalence"] * 2000)
    p = mda.read_results(table.assign(pval_individual=rng.random(4000), qval_individual=1.0))["p"]
    assert len(p) == 2000 and np.sqrt(np.mean(stats.norm.isf(p / 2) ** 2)) == pytest.approx(1, abs=0.05)


def test_one_table_is_one_cohort_and_an_assumed_sign_is_told_first(cohorts):
    results = pd.DataFrame({"taxon": GENERA, "log2FC": [2, -1, 1, -1, 1, 1], "p": [0.05, 0.01, 0.9, 0.5, 0.05, 0.7]})
    mine = mda.read_cohort(results, "PD", 50, 50, name="mine", study=12345678)
    by_another_tool = results.assign(p=results["p"] / 2)
    for table, study in ((results, 12345678), (results, None), (by_another_tool, 12345678)):
        with pytest.raises(mda.UserError, match="add only one"):
            cohorts + mine + mda.read_cohort(table, "PD", 50, 50, name="again", study=study)
    assert len(mine + mda.read_cohort(by_another_tool, "PD", 30, 20, name="validation", study=12345678)) == 2
    assert "'mine' names no group" in mda.signature("PD", cohorts=cohorts + mine).notes[0]
