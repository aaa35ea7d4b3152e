import pandas as pd
import pytest

import mdalib as mda
from mdalib import storage
from mdalib.names import diseases


def test_a_near_match_is_suggested_and_not_merged(public):
    public("mesh")
    data = mda.harmonise(
        mda.read(pd.DataFrame({"disease": ["Astma", "Asthma"], "microbe": ["Prevotela", "Prevotella"]}))
    )
    assert data.shape == (2, 2)
    assert mda.unmatched(data).to_numpy().tolist() == [
        ["disease", "Astma", "Asthma"],
        ["microbe", "Prevotela", "Prevotella"],
    ]


def test_the_crosswalk_agrees_with_mesh(public):
    terms = pd.read_csv(public("mesh/terms.tsv"), sep="\t").set_index("mesh_id")["mesh_name"]
    table = storage.table("diseases.csv").query("mesh_id != ''")
    older = table[table["mesh_id"].str.len() == 7]
    assert (older["heading"] == older["mesh_id"].map(terms)).all()
    assert table.groupby(table["name"].map(diseases.key))["mesh_id"].nunique().max() == 1


def test_diseases_are_found_by_synonym(hmdad, combined):
    assert hmdad.find_disease("IBS") == "Irritable bowel syndrome(IBS)"
    assert hmdad.find_disease("crohn’s disease") == "Crohn's disease(CD)"
    for name in ("IBD", "inflammatory bowel disease", "D015212"):
        assert combined.find_disease(name) == "Inflammatory Bowel Diseases"


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("name,mesh_id,heading\nBrüst #2,D001249,Asthma\n", "utf-8"),
        ("# Ours\nHeading;Name;MeSH ID;Note\r\n\r\n# chest\r\nAsthma ; Brüst #2; D001249 ;seen\r\n", "cp1252"),
    ],
)
def test_users_extend_the_tables(monkeypatch, tmp_path, content, encoding):
    (tmp_path / "diseases.csv").write_bytes(content.encode(encoding))
    (tmp_path / "microbes.csv").write_text("name,ncbi_name\nF. prau,Faecalibacterium prausnitzii\n")
    monkeypatch.setenv("MDALIB_VOCABULARY", str(tmp_path))
    data = mda.harmonise(mda.read(pd.DataFrame({"disease": ["Brüst #2"], "microbe": ["F. prau"]})))
    found = data.records.loc[0, ["disease", "disease_id", "microbe"]].tolist()
    assert found == ["Asthma", "D001249", "Faecalibacterium prausnitzii"]


def test_an_unquoted_comma_in_a_users_table_is_refused(monkeypatch, tmp_path):
    (tmp_path / "diseases.csv").write_text("name,mesh_id,heading\nUC,D003093,Colitis, Ulcerative\n")
    monkeypatch.setenv("MDALIB_VOCABULARY", str(tmp_path))
    with pytest.raises(mda.UserError, match=r"line 2: .* in quotes"):
        diseases.labelled("UC")
