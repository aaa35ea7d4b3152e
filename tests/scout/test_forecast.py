import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mdalib as mda


def top(table, n, sign):
    return set(table.head(n).query(f"effect * {sign} > 0")["microbe"])


def test_answers_that_everyone_knows(cohorts):
    textbook = {"Fusobacterium nucleatum", "Parvimonas micra", "Peptostreptococcus stomatis", "Gemella morbillorum"}
    for name in ("colorectal cancer", "colon cancer"):
        assert textbook <= top(mda.forecast(name, rank="species"), 10, 1)
    assert "Faecalibacterium prausnitzii" in top(mda.forecast("Crohn's disease", rank="species"), 10, -1)
    parkinson = mda.forecast("Parkinson's disease")
    assert {"Akkermansia", "Lactobacillus"} <= top(parkinson, 20, 1) and "Roseburia" in top(parkinson, 20, -1)
    red_complex = {"Porphyromonas gingivalis", "Tannerella forsythia", "Treponema denticola"}
    assert red_complex <= top(mda.forecast("periodontitis", "mouth", "species"), 5, 1)
    assert "Lactobacillus" in top(mda.forecast("bacterial vaginosis", "vagina"), 5, -1)


def test_less_evidence_is_told_and_widens_the_interval(cohorts):
    asked = [
        ("colorectal cancer", "gut"),
        ("Parkinson's disease", "gut"),
        ("Marfan syndrome", "gut"),
        ("asthma", "lung"),
    ]
    tables = [mda.forecast(*question, "species").set_index("microbe") for question in asked]
    widths = [(table["high"] - table["low"])["Streptococcus salivarius"] for table in tables[:3]]
    assert widths[0] < widths[1] < widths[2] < (tables[3]["high"] - tables[3]["low"]).min()
    assert "Nothing specific" in tables[2].attrs["told"] and (tables[2]["own"] == 0).all()
    assert "Too few cohorts have measured the airway" in tables[3].attrs["told"]


def test_the_columns_agree_with_each_other_and_with_the_signature(cohorts):
    table, wide = mda.forecast("IBD"), mda.forecast("IBD", level=0.95)
    spread = (table["high"] - table["low"]) / (2 * 1.281552)
    np.testing.assert_allclose(table["effect"], table["shared"] + table["own"])
    np.testing.assert_allclose(table["chance_up"], stats.norm.cdf(table["effect"] / spread), atol=1e-5)
    np.testing.assert_allclose(wide["high"], table["effect"] + 1.959964 * spread, atol=1e-5)
    both = table.merge(mda.signature("IBD", "gut", "genus"), on="microbe")
    assert len(both) > 100 and (both["up_x"] == both["up_y"]).all() and (both["down_x"] == both["down_y"]).all()
    assert "HMP_2019_ibdmdb:CD" in table.set_index("microbe").loc["Faecalibacterium", "cohorts"]


def test_without_is_as_if_the_papers_and_their_cohorts_had_never_been(simulated):
    cohorts, disease = mda.cohorts(simulated), mda.cohorts(simulated).table["disease"][0]
    papers = [cohorts.table["study"][0], simulated.filter(disease=disease).records["study"].mode()[0]]
    left_out = mda.forecast(disease, rank="species", without=papers, data=simulated)
    less = simulated.subset(~np.isin(simulated.field("study"), papers))
    never = mda.forecast(disease, rank="species", data=less, cohorts=cohorts.only(cohorts.table["cohort"][1:]))
    assert left_out.equals(never) and not left_out.equals(mda.forecast(disease, rank="species", data=simulated))


def test_your_cohort_moves_the_forecast_even_at_a_site_without_others(cohorts):
    results = pd.DataFrame({"taxon": ["Rothia", "Neisseria", "Gemella"], "lfc": [2, -2, 1], "p": [1e-8, 1e-8, 0.9]})
    mine = mda.read_cohort(results, "Marfan syndrome", 60, 60, site="saliva")
    before, after = (
        mda.forecast("Marfan syndrome", "mouth", cohorts=own).set_index("microbe") for own in (cohorts, cohorts + mine)
    )
    assert after.loc["Rothia", "own"] > 0.3 > -0.3 > after.loc["Neisseria", "own"]
    assert (after["high"] - after["low"])["Gemella"] < (before["high"] - before["low"])["Gemella"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": 80}, "between 0 and 1"),
        ({"rank": "genera"}, "did you mean 'genus'"),
        ({"cohorts": "x"}, "mda.cohorts"),
    ],
)
def test_mistakes(simulated, options, message):
    with pytest.raises(mda.UserError, match=message):
        mda.forecast(simulated.best_studied, data=simulated, **options)
