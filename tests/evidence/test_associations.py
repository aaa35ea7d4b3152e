import pandas as pd
import pytest

import mdalib as mda


def test_records_round_trip_in_any_order(simulated):
    again = mda.read(simulated.records.sample(frac=1, random_state=0))
    assert again == simulated
    pd.testing.assert_frame_equal(again.records, simulated.records)


def test_simulated_has_hmdads_size_and_skew(simulated):
    assert (*simulated.shape, simulated.n_pairs, len(simulated)) == (39, 292, 450, 483)
    assert (simulated.known.sum(axis=0) == 1).sum() > 200 and simulated.records.notna().all(axis=None)


def test_changing_what_is_returned_changes_nothing(simulated):
    records, matrix = simulated.records, simulated.matrix
    records.loc[0, ["site", "rank", "disease"]], matrix.iloc[:] = "elsewhere", 0
    assert "elsewhere" not in simulated.records.to_csv() and simulated.matrix.sum(axis=None) == 450


def test_at_rank_counts_species_for_their_genus_under_the_tables_own_name():
    names = ["Propionibacterium acnes", "Prevotella bivia", "Prevotella", "Firmicutes", "Mystery bug"]
    data = mda.read(pd.DataFrame({"disease": list("abcde"), "microbe": names}))
    assert data.at_rank("genus").records["microbe"].tolist() == ["Cutibacterium", "Prevotella", "Prevotella"]
    assert list(data.at_rank("phylum").microbes) == ["Actinomycetota", "Bacteroidota", "Firmicutes"]


def test_at_site_groups_spellings():
    sites = ["Stool", "Colon mucosa tissue", "Feces,Mouth", "Saliva", "Gallbladder mucosa tissue", None]
    data = mda.Associations(pd.DataFrame({"disease": "d", "microbe": list("abcdef"), "site": sites}))
    assert list(data.at_site("gut").microbes) == list("abc") and list(data.at_site("Mouth").microbes) == list("cd")
    with pytest.raises(mda.UserError, match="did you mean 'gut'"):
        data.at_site("guts")
    with pytest.raises(mda.UserError, match="No record"):
        data.at_site("urinary")


def test_filter(simulated):
    cut, records = 2015, simulated.records
    expected = records[(records["year"] > cut) & (records["rank"] == "genus")]
    assert simulated.filter("year > @cut", rank="Genus") == mda.Associations(expected)
    with pytest.raises(mda.UserError, match="did you mean 'increase'"):
        simulated.filter(direction="increased")
    with pytest.raises(mda.UserError, match="the columns are"):
        simulated.filter("yaer > 3")
