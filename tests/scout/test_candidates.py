import numpy as np
import pandas as pd
import pytest
from tables import from_array

import mdalib as mda
from mdalib.discovery import validation

SKIN = "Fictitious disease 04"


@pytest.fixture(scope="module")
def data():
    return mda.simulate(60, 300, 1500)


@pytest.fixture(scope="module")
def scout(data):
    return mda.discover(data)


def test_candidates_are_the_methods_top_list(scout, data):
    ours, top = (
        mda.predict(SKIN, data, n=10, site="all", restatements=True),
        mda.method("Scout").fit(data).top(SKIN, 10),
    )
    assert ours["microbe"].equals(top["microbe"])
    np.testing.assert_allclose(ours["probability"], top["score"])
    back = scout.diseases(ours["microbe"][0], 60).set_index("disease")
    assert back.loc[SKIN, "probability"] == pytest.approx(ours["probability"][0])
    assert not data.matrix.loc[back.index, ours["microbe"][0]].any()


def test_site_rank_and_specific(scout, data):
    table = scout.microbes(SKIN, 10, site="saliva", rank="genus")
    assert set(table["site"]) == {"mouth"} and set(table["rank"]) == {"genus"}
    assert set(table["microbe"]) <= set(data.at_site("mouth").microbes)
    assert (
        scout.microbes(SKIN, 10, specific=True)["specificity"].mean() > scout.microbes(SKIN, 10)["specificity"].mean()
    )


def test_restatements_of_known_taxa_are_left_out():
    known = ["Lachnospiraceae", "Fusobacteriaceae", "Akkermansia", "Bilophila wadsworthia"]
    restating = {
        "Fusobacterium": "child of Fusobacteriaceae",
        "Akkermansia muciniphila": "child of Akkermansia",
        "Bilophila": "parent of Bilophila wadsworthia",
        "Desulfovibrionaceae": "parent of Bilophila wadsworthia",
    }
    news = ["Roseburia", "Blautia", "Dorea", "Desulfovibrio"]
    pairs = [("asthma", name) for name in known] + [("gout", name) for name in [*restating, *news]]
    scout = mda.discover(mda.harmonise(mda.Associations(pd.DataFrame(pairs, columns=["disease", "microbe"]))))
    flags = scout.microbes("asthma", restatements=True).set_index("microbe")["relative_of_known"]
    assert flags.to_dict() == restating | dict.fromkeys(news, "")
    assert set(scout.microbes("asthma")["microbe"]) == set(news)


def test_candidates_take_their_direction_from_the_forecast_and_can_be_ranked_by_it(cohorts):
    table = mda.predict("Parkinson's disease", site="gut", rank="genus", by="forecast")
    forecast = mda.forecast("Parkinson's disease").set_index("microbe").loc[table["microbe"]]
    np.testing.assert_allclose(table[["effect", "chance_up"]], forecast[["effect", "chance_up"]])
    assert (table["chance_up"] - 0.5).abs().is_monotonic_decreasing
    assert table["direction"].tolist() == np.where(table["effect"] > 0, "increase", "decrease").tolist()


def test_a_new_disease_is_steered_by_its_site_or_its_microbes(scout, data):
    at_skin = data.at_site("skin").matrix.sum()
    typical = list((at_skin / data.matrix.sum()).dropna()[at_skin > 2].nlargest(4).index)
    for table in (scout.new_disease(site="skin", n=10), scout.new_disease(microbes=typical, n=10)):
        assert table["microbe"].isin(at_skin.index).mean() >= 0.8
    assert not table["microbe"].isin(typical).any() and table["site"].mode()[0] == "skin"
    with pytest.raises(mda.UserError, match="Describe the new disease"):
        scout.new_disease()


def test_the_factors_multiply_to_the_order_of_the_list(scout):
    top = scout.microbes(SKIN, 8)["microbe"]
    assert pd.Series([scout.explain(SKIN, name)["factor"].prod() for name in top]).is_monotonic_decreasing


def test_probabilities_and_directions_hold_on_held_out_studies(data):
    splits = mda.splits(data, "studies")
    table = validation.reliability(splits)
    assert table["stated"] @ table["pairs"] == pytest.approx(table["observed"] @ table["pairs"], rel=0.2)
    found = validation.direction_accuracy(splits)
    assert found["accuracy when stated"] > found["accuracy"] > found["majority"]


def test_a_bare_matrix_has_no_direction_or_site(small):
    scout = mda.discover(from_array(small.known))
    assert scout.microbes("d00")[["direction", "site"]].drop_duplicates().to_numpy().tolist() == [
        ["unclear", "unknown"]
    ]
    assert len(scout.evidence("d00", "m03")) and len(scout.explain("d00", "m03")) == 7
    with pytest.raises(mda.UserError, match="no body site"):
        scout.microbes("d00", site="gut")


def test_real_questions(combined):
    scout = mda.discover()
    assert scout.microbes("IBD").equals(mda.predict("inflammatory bowel disease"))
    microbe = scout.microbes("Parkinson's disease")["microbe"][0]
    linked = scout.evidence("PD", microbe).dropna(subset="link")
    assert len(linked) and (linked["link"] == "https://pubmed.ncbi.nlm.nih.gov/" + linked["study"] + "/").all()
    assert len(linked.merge(combined.records[["disease", "microbe", "study"]].drop_duplicates())) == len(linked)
    assert scout.new_disease("Pulpitis")["site"].mode()[0] == "mouth"
    assert scout.diseases("Clostridium difficile").equals(scout.diseases("1496"))


def test_consensus_by_hand():
    table = mda.consensus("D1", ["Popularity", "DiseaseDegree"], mda.toy(), n=1)
    assert table.iloc[0].tolist() == ["M3", pytest.approx((11 / 11 + 11 / 11.5) / 2), 0.75, 1, 1.5, 1, "D1"]
