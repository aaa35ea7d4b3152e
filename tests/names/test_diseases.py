"""Diseases as people say them."""

import pandas as pd
import pytest

import mdalib as mda
from mdalib import cli


def table_of(*diseases):
    return mda.read(pd.DataFrame({"disease": diseases, "microbe": ["Dorea", "Blautia", "Rothia"][: len(diseases)]}))


@pytest.mark.parametrize(
    ("typed", "chosen", "among"),
    [
        ("IBD", "Inflammatory Bowel Diseases", ["Crohn Disease", "Colitis, Ulcerative"]),
        ("colon cancer", "Colorectal Neoplasms", ["Colonic Neoplasms", "Rectal Neoplasms"]),
        ("diabetes", "Diabetes Mellitus", ["Diabetes Mellitus, Type 1", "Diabetes Mellitus, Type 2"]),
        ("depression", "Depressive Disorder", ["Depressive Disorder, Major"]),
        ("oesophageal cancer", "Esophageal Neoplasms", ["Esophageal Squamous Cell Carcinoma"]),
        ("MASLD", "Non-alcoholic Fatty Liver Disease", []),
        ("eczema", "Eczema", ["Dermatitis, Atopic"]),
        ("celiac", "Celiac Disease", []),
    ],
)
@pytest.mark.parametrize("method", ["Scout", "Popularity"])
def test_a_heading_takes_in_its_subtypes_and_nothing_known_there_is_new(combined, typed, chosen, among, method):
    answer, records = mda.predict(typed, combined, method), combined.records
    known = records.loc[records["disease"].isin([chosen, *among]), "microbe"]
    assert set(answer["disease"]) == {chosen} and len(answer) == 20 and not answer["microbe"].isin(known).any()
    assert set(among) <= set(combined.ask(typed).members)


def test_a_subtype_takes_in_neither_its_heading_nor_its_siblings(combined):
    for alone in ("Crohn's", "RA", "MS", "CDI", "oral squamous cell carcinoma"):
        assert len(combined.ask(alone).members) == 1
    assert "Inflammatory Bowel Diseases" not in set(mda.discover().diseases("Faecalibacterium", 400)["disease"])


def test_a_rows_own_name_gives_the_papers_top_list(hmdad):
    fitted, name = mda.method("Popularity").fit(hmdad), "Inflammatory bowel disease(IBD)"
    assert len(fitted.top(name, 292)) == 292 - hmdad.matrix.loc[name].sum() > len(fitted.top("IBD", 292))


def test_the_command_says_what_it_chose(combined, capsys):
    with pytest.raises(SystemExit):
        cli.main(["predict", "IBD", "--top", "1"])
    assert (
        "Inflammatory Bowel Diseases (you asked for 'IBD'), with Colitis, Ulcerative; Crohn" in capsys.readouterr().err
    )


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("CD", "'Crohn Disease' or 'Celiac Disease'"),
        ("AD", "'Alzheimer Disease' or 'Dermatitis, Atopic'"),
        ("ulcerative colitus", "did you mean 'Colitis, Ulcerative'"),
        ("autisim", "did you mean 'Autism Spectrum Disorder'"),
        ("Malaria", "a real disease .* no record of it; the forecast"),
        ("long COVID", "it has the wider 'COVID-19'"),
        ("hemorrhagic stroke", r"Unknown disease 'hemorrhagic stroke'\.$"),
        ("pediatric Crohn's disease", "did you mean 'Crohn Disease'"),
        ("qwertyitis", r"Unknown disease 'qwertyitis'\.$"),
    ],
)
def test_a_suggestion_is_near_or_absent(combined, typed, message):
    with pytest.raises(mda.UserError, match=message):
        mda.predict(typed, combined)


def test_a_sibling_is_never_substituted(combined):
    with pytest.raises(mda.UserError, match="no record of it"):
        mda.predict("Viral diarrhea", table_of("Osmotic diarrhea", "Asthma"), "Popularity")
    assert table_of("Osmotic diarrhea").ask("diarrhoea").members == ("Osmotic diarrhea",)
    both = table_of("Crohn's disease", "UC", "Asthma")
    assert mda.predict("IBD", both, "Popularity")[["disease", "microbe"]].to_numpy().tolist() == [
        ["Inflammatory Bowel Diseases", "Rothia"]
    ]


def test_different_diseases_stay_apart(combined):
    for one, other in (("Liver fibrosis", "Cirrhosis"), ("Megaesophagus", "Esophageal Achalasia")):
        assert len(mda.harmonise(table_of(one, other)).diseases) == 2
    assert table_of("Cervical intraepithelial neoplasia").disease_info["disease_id"].tolist() == ["D002578"]


def test_every_word_and_parent_is_a_heading(combined):
    from mdalib import storage
    from mdalib.names import diseases

    assert all(diseases.find(heading).heading == heading for heading in storage.table("disease_words.csv")["heading"])
    assert all(map(diseases.find, storage.table("disease_parents.csv")[["mesh_id", "parent"]].to_numpy().ravel()))


def test_what_is_known_for_eczema_is_not_new_for_atopic_dermatitis(combined):
    scout, eczema = mda.discover(combined), combined.matrix.loc["Eczema"]
    assert not eczema[scout.microbes("atopic dermatitis", 50)["microbe"]].any()
    only_there = eczema[eczema > combined.matrix.loc["Dermatitis, Atopic"]].index[0]
    assert "Dermatitis, Atopic" not in set(scout.diseases(only_there, 1000)["disease"])
