import pickle

import pandas as pd
import pytest

import mdalib as mda

ROWS = pd.DataFrame(
    [
        ("Asthma", "Dorea", "1", "Stool", 20, "16S", 0.5),
        ("Asthma", "Rothia", "1", "Stool", 20, "16S", 1.5),
        ("Asthma", "Rothia", "1", "Sputum", 12, "PCR", 2.5),
        ("IBD", "Dorea", "2", "Stool", None, "16S", 3.5),
    ],
    columns=["disease", "microbe", "study", "site", "cases", "assay", "my score"],
)


def test_a_contrast_is_one_comparison_in_one_paper():
    data = mda.Associations(ROWS)
    found = data.contrasts.set_index(["study", "site"]).sort_index()
    assert found["findings"].tolist() == [1, 2, 1] and found["cases"].tolist() == [12, 20, pd.NA]
    assert found["contrast"].is_unique and set(found["contrast"]) == set(data.records["contrast"])
    assert mda.Associations(ROWS[::-1]).checksum == data.checksum


def test_own_columns_follow_their_records_through_every_view():
    data = mda.harmonise(mda.Associations(ROWS, "mine"))
    assert data.records.sort_values("my score")["microbe"].tolist() == ROWS["microbe"].tolist()
    assert data.at_site("gut").at_rank("genus").records["my score"].tolist() == [0.5, 1.5, 3.5]
    assert data.filter("`my score` > 1 and cases >= 20").records["my score"].tolist() == [1.5]


def test_a_view_keeps_what_is_known_of_its_contrasts(simulated):
    whole = simulated.contrasts.set_index("contrast")
    columns = ["comparison", "cases", "controls", "assay"]
    for view in (simulated.at_site("gut").at_rank("genus"), mda.harmonise(simulated), simulated.filter("cases > 60")):
        part = view.contrasts.set_index("contrast")
        assert 0 < len(part) <= len(whole) and part[columns].equals(whole.loc[part.index, columns])
    assert set(simulated.filter(assay="shotgun").contrasts["assay"]) == {"shotgun"}


def test_a_held_out_contrast_leaves_no_trace():
    data = mda.Associations(ROWS)
    data.records, data.contrasts  # noqa: B018 - so that there are tables to forget
    train = data.subset(data.field("site") != "Sputum")
    assert len(train.contrasts) == 2 and 2.5 not in train.records["my score"].tolist()
    assert b"Sputum" not in pickle.dumps(vars(train)) and b"PCR" not in pickle.dumps(vars(train))


def test_the_checksum_sees_a_change_of_group_size(simulated):
    larger = simulated.full_records.assign(cases=999)
    assert mda.Associations.from_full_records(larger, "larger").checksum != simulated.checksum
    assert mda.Associations.from_full_records(simulated.full_records, "same").checksum == simulated.checksum


def test_the_tables_are_built_once(simulated, monkeypatch):
    records, matrix = simulated.records, simulated.matrix
    monkeypatch.setattr(type(simulated._findings), "table", pytest.fail)
    monkeypatch.setattr(mda.Associations, "label", pytest.fail)
    assert simulated.records.equals(records) and simulated.matrix.equals(matrix)


def test_saved_full_records_come_back_with_their_contrasts(combined, tmp_path):
    combined.full_records.to_csv(tmp_path / "saved.csv", index=False)
    assert mda.read(tmp_path / "saved.csv").checksum == combined.checksum


def test_a_filter_takes_names_as_people_say_them():
    rows = [("Crohn Disease", "Bacillota", "Feces"), ("Crohn Disease", "Dorea", "Saliva"), ("Asthma", "Dorea", "Colon")]
    data = mda.read(pd.DataFrame(rows, columns=["disease", "microbe", "site"]).assign(study="0123", cases="n=30"))
    assert list(data.filter(disease="Crohn's", site="gut").records["microbe"]) == ["Bacillota"]
    assert list(data.filter(microbe="Firmicutes").records["site"]) == ["Feces"]
    assert list(data.at_site("oral").records["site"]) == ["Saliva"]
    assert data.contrasts[["study", "cases"]].to_numpy().tolist() == [["0123", 30]] * 3
