"""Each rule of evidence, on a case whose answer everyone knows and on a table worked by hand."""

from pathlib import Path

import pandas as pd
import pytest
from tables import papers

import mdalib as mda
from mdalib.sources.results import examples

NO_COHORTS = mda.Cohorts.none()
RED_COMPLEX = ["Porphyromonas gingivalis", "Tannerella forsythia", "Treponema denticola"]


def raised(*names):
    return pd.DataFrame({"taxon": names, "log2FC": 2.0, "q": 0.001})


@pytest.fixture
def drugs(cohorts, public):
    public("drugs")


def test_lesions_do_not_vote_and_stay_in_the_matrix(combined, cohorts):
    row = mda.signature("gastric cancer").set_index("microbe").loc["Helicobacter pylori"]
    assert row[["direction", "up", "down", "tissue_down"]].tolist() == ["increase", 1, 0, 3]
    assert mda.compare(raised("Helicobacter pylori"), "gastric cancer")["verdict"].item() == "replicates"
    assert combined.label(combined.leanings).loc["Stomach Neoplasms", "Helicobacter pylori"] == 1

    data = mda.read(papers("Asthma 1 Dorea-\nAsthma 2 Rothia+").assign(comparison=["tissue", "case-control"]))
    assert data.n_pairs == 2 and data.votes()[["down", "tissue_down"]].iloc[0].tolist() == [0, 1]
    assert mda.compare(raised("Dorea"), "asthma", data=data, cohorts=NO_COHORTS)["verdict"].item() == (
        "reported in lesions"
    )


def test_a_specimen_is_not_a_site(combined, cohorts):
    found = {site: mda.signature("colorectal cancer", site) for site in ("stool", "biopsy", "gut")}
    cited = {site: set(mda.papers(table[table["studies"] != ""])["study"]) for site, table in found.items()}
    assert cited["stool"] | cited["biopsy"] <= cited["gut"] and len(cited["gut"] - cited["stool"]) >= 8
    assert "26515465" in cited["biopsy"] - cited["stool"]  # Nakatsu 2015 sampled the mucosa alone
    assert found["stool"]["cohorts"].any() and not found["biopsy"]["cohorts"].any()

    table = papers("Asthma 1 Dorea+\nAsthma 2 Dorea+\nAsthma 3 Dorea+\nAsthma 4 Dorea+\nAsthma 5 Dorea+")
    data = mda.read(table.assign(site=["Feces", "Colon biopsy", "Saliva", "Dental plaque", "Oral swab"]))
    for site, studies in {
        "gut": "1; 2",
        "faeces": "1",
        "biopsy": "2",
        "saliva": "3",
        "plaque": "4",
        "swab": "5",
    }.items():
        assert mda.signature("asthma", site, data=data)["studies"].item() == studies
        assert "; ".join(sorted(data.at_site(site).records["study"])) == studies


def test_a_biopsy_whose_organ_is_not_named_still_counts_at_its_site(combined):
    assert "17699621" in set(combined.at_site("gut").records["study"])  # Frank 2007, filed as "Tissue biopsie"


def test_no_site_means_the_main_site(combined, cohorts):
    expected = mda.forecast("bacterial vaginosis", rank="species").set_index("microbe")
    assert set(expected["site"]) == {"vagina"} and expected.loc["Lactobacillus crispatus", "effect"] < 0
    assert set(mda.forecast("vulvovaginal candidiasis")["site"]) == {"vagina"}  # it has no paper, and its relatives do
    assert set(mda.predict("bacterial vaginosis", n=5)["site"]) == {"vagina"}

    data = mda.read(papers("A 1 Dorea+\nA 2 Dorea-\nA 3 Dorea-").assign(site=["Stool", "Saliva", "Tongue"]))
    known = mda.signature("A", data=data)
    assert known["studies"].item() == "2; 3" and "the mouth" in known.notes[1] and "the gut (1)" in known.notes[2]
    assert mda.signature("A", "all", data=data)["studies"].item() == "1; 2; 3"


@pytest.mark.parametrize(
    ("up", "down", "direction", "strength"),
    [
        (1, 0, "increase", "weak"),
        (2, 1, "increase", "weak"),
        (2, 2, "conflicting", ""),
        (0, 2, "decrease", "moderate"),
        (4, 2, "increase", "moderate"),
        (3, 0, "increase", "strong"),
        (2, 6, "decrease", "strong"),
        (9, 6, "increase", "weak"),
    ],
)
def test_every_question_has_one_direction_and_strength(up, down, direction, strength):
    data = mda.read(papers("\n".join(f"A {n + 1} Dorea{'+-'[n >= up]} Rothia+" for n in range(up + down))))
    for table in (data.votes(), mda.signature("A", data=data), mda.signature(microbe="Dorea", data=data)):
        assert table[["direction", "strength"]][table["microbe"] == "Dorea"].iloc[0].tolist() == [direction, strength]
    verdict = {"increase": "replicates", "decrease": "contradicts", "conflicting": "disputed"}[direction]
    assert mda.compare(raised("Dorea"), "A", data=data)[["verdict", "strength"]].iloc[0].tolist() == [verdict, strength]


def test_the_sign_test_is_against_an_even_split(combined, cohorts):
    row = mda.signature("bacterial vaginosis", rank="genus").set_index("microbe").loc["Gardnerella"]
    assert row[["up", "down"]].tolist() == [9, 0] and row["fdr"] < 0.01


def test_the_same_people_count_once():
    # Ahn 2013 and Vogtmann 2016 share their people, and 33947803 only re-analyses those and others.
    table = papers("A 24316595 Dorea+ Rothia+\nA 27171425 Dorea+ Rothia-\nA 33947803 Dorea+ Blautia+\nA 7 Dorea+")
    known = mda.signature("A", data=mda.read(table.assign(cases=10, controls=10))).set_index("microbe")
    assert known[["up", "down", "both"]].T.to_dict("list") == {
        "Dorea": [2, 0, 0],
        "Rothia": [0, 0, 1],
        "Blautia": [1, 0, 0],
    }
    assert len(known.loc["Dorea", "studies"].split("; ")) == 4


@pytest.mark.parametrize("paper", [25758642, "https://doi.org/10.1038/ncomms7528"])
def test_the_same_people_leave_together(combined, cohorts, paper):
    pooling_feng = {"25758642", "26408641", "30936547", "30936548", "33947803"}
    assert len(pooling_feng & set(mda.papers(mda.signature("colorectal cancer"))["study"])) >= 4
    for ask in (mda.signature, mda.forecast):
        assert not ask("colorectal cancer", without=paper)["studies"].str.contains("|".join(pooling_feng)).any()
    left = set(mda.meta_analysis("colorectal cancer", microbe="Parvimonas micra", without=paper)["cohort"])
    assert "FengQ_2015" not in left and "WirbelJ_2018" in left  # Wirbel's own patients are other people


def test_new_means_that_nothing_bears_on_it(combined, cohorts):
    for site in (None, "gut"):
        assert mda.compare(raised("Clostridium difficile"), "CDI", site)["verdict"].item() != "new"
    qin = cohorts.effects.query("cohort == 'QinJ_2012' and rank == 'species' and abs(z) > 3.3")
    results = pd.DataFrame({"taxon": qin["microbe"], "log2FC": qin["effect"], "q": 0.01})
    table = mda.compare(results, "type 2 diabetes", without=23023125)
    assert len(table) > 8 and (table["verdict"] == "new").sum() <= 1 and (table["genus_verdict"] == "replicates").any()


def test_a_verdict_says_what_it_rests_on():
    known = papers("Asthma 1 Dorea+ Blautia_obeum+\nAsthma 2 Gemella+")
    known = known.assign(study=["1", "1", None])
    names = ["Dorea longicatena", "Gemella", "Gemella morbillorum", "Rothia"]
    table = mda.compare(raised(*names), "asthma", data=known, cohorts=NO_COHORTS).set_index("microbe")
    assert table.loc[names, "verdict"].tolist() == ["genus replicates", "unnamed records agree", "genus studied", "new"]


def test_two_parts_of_one_taxon_are_one_finding():
    data = mda.read(papers("A 1 Lachnospiraceae+\nA 2 Dorea+"))
    parts = raised("Lachnospiraceae UCG-001", "Lachnospiraceae NK4A136 group")
    table = mda.compare(parts, "A", data=data)
    assert table[["microbe", "verdict", "parts"]].to_numpy().tolist() == [["Lachnospiraceae", "replicates", 2]]
    assert table["other_parts"].item() == "Lachnospiraceae NK4A136 group" and table.attrs["agree"] == 1
    assert mda.compare(parts.assign(log2FC=[2, -2]), "A", data=data)["verdict"].tolist() == ["mixed"]


def test_plain_genera_from_silvas_columns_are_whole(public):
    results = mda.read_results(public(examples.PARKINSON["DESeq2"]))
    assert set(results.query("microbe in ['Akkermansia', 'Roseburia']")["match"]) == {"exact"}


def test_species_can_be_generic(combined, cohorts):
    generic = mda.signature("Crohn's disease", rank="species").set_index("microbe")["generic"]
    assert generic["Escherichia coli"] and generic["Mediterraneibacter gnavus"]
    assert not mda.signature("colorectal cancer").set_index("microbe").loc["Parvimonas micra", "generic"]


def test_a_candidate_is_not_the_diseases_definition(combined, cohorts):
    for method in ("Scout", "Popularity"):
        offered = mda.predict("gastritis", method=method, n=5000, site="stomach")["microbe"]
        assert len(offered) > 30 and not offered.str.startswith("Helicobacter").any()
    assert "Helicobacter Infections" not in set(mda.discover().diseases("Helicobacter pylori", 400)["disease"])
    assert "established cause" in " ".join(mda.signature("gastritis").notes)


def test_enrichment_lists_only_what_overlaps_at_the_lists_site(combined):
    found = mda.enrich(RED_COMPLEX)
    assert found.loc[0, ["disease", "site"]].tolist() == ["Periodontitis", "mouth"] and (found["overlap"] > 0).all()
    assert found.loc[0, "p"] < 0.05 and found.loc[0, "fdr"] <= found.loc[0, "p"] * len(found) + 1e-12


@pytest.mark.parametrize("site", [None, "gut"])
def test_drugs_are_a_rival_explanation(drugs, site):
    # Imhann et al. 2016 and Jackson et al. 2016 found these raised by proton-pump inhibitors.
    found = mda.enrich(up=["Streptococcus", "Rothia", "Veillonella", "Actinomyces", "Lactobacillus"], site=site)
    assert found.loc[0, ["disease", "kind"]].tolist() == ["proton-pump inhibitors", "drug"]
    assert "proton-pump" in mda.signature("cirrhosis", site, microbe="Veillonella")["drugs"].item()
    assert "metformin" in mda.compare(raised("Escherichia"), "type 2 diabetes", site)["drugs"].item()
    assert not mda.signature("periodontitis")["drugs"].any()  # they were measured in stool


def test_a_renamed_taxon_shows_its_familiar_name(combined, cohorts):
    assert "Segatella copri (Prevotella copri)" in repr(mda.signature("arthritis", microbe="Prevotella copri"))
    assert mda.signature(microbe="Mediterraneibacter gnavus")["formerly"][0] == "Ruminococcus gnavus"


def test_an_answer_says_how_old_it_is_and_what_it_left_out(combined, cohorts):
    notes = " ".join(mda.signature("Parkinson's disease", "gut").notes)
    siteless = combined.filter(disease="Parkinson Disease").records["site"].isna().sum()
    assert "the newest from 2020" in notes and f"{siteless} unnamed records with no site" in notes


def test_a_microbes_row_is_its_row_in_the_diseases_signature(combined, cohorts):
    diseases = mda.signature(microbe="Akkermansia", site="gut").set_index("disease")
    assert diseases.index[0] == "Parkinson Disease"
    columns = ["direction", "strength", "up", "down", "studies", "generic", "others_up", "cohorts"]
    for disease in ("Parkinson Disease", "Crohn Disease", "Colorectal Neoplasms"):
        row = mda.signature(disease, "gut").set_index("microbe").loc["Akkermansia"]
        assert diseases.loc[disease, columns].tolist() == row[columns].tolist()


def test_no_textbook_fact_is_strongly_denied_and_silence_is_said(combined, cohorts):
    facts = pd.read_csv(Path(__file__).parents[2] / "benchmarks" / "textbook.csv", comment="#")
    for _, disease, microbe, direction in facts.to_numpy():
        try:
            found = mda.signature(disease, microbe=microbe)
        except mda.UserError as error:
            assert "has no record of it" in str(error)
            continue
        assert not ((found["strength"] == "strong") & (found["direction"] != direction)).any(), disease
        assert (found["direction"] != "unclear").any() or "No comparison" in found.notes[-1], disease


def test_a_papers_own_finding_on_a_genus_comes_before_its_species():
    data = mda.read(papers("A 1 Streptococcus- Streptococcus_anginosus+\nA 2 Streptococcus_mitis-"))
    assert mda.signature("A", microbe="Streptococcus", data=data)[["up", "down", "both"]].iloc[0].tolist() == [0, 2, 0]


def test_single_species_do_not_settle_a_disputed_genus():
    reports = "A 1 Streptococcus-\nA 2 Streptococcus+\n" + "\n".join(f"A {n} Streptococcus_mitis+" for n in (3, 4, 5))
    row = mda.signature("A", microbe="Streptococcus", data=mda.read(papers(reports))).iloc[0]
    assert row[["direction", "up", "down", "strength"]].tolist() == ["increase", 4, 1, "weak"]


def test_a_microbes_rows_are_all_from_its_site(combined, cohorts):
    assert "Periodontitis" not in set(mda.signature(microbe="Fusobacterium nucleatum")["disease"])
    assert "the skin" in mda.signature("atopic dermatitis", microbe="Staphylococcus aureus").notes[1]


def test_the_notes_name_a_clash_with_the_cohorts(combined, cohorts):
    reports = papers("\n".join(f"CRC {n} Parvimonas-" for n in range(1, 4)))
    assert "go against the papers on Parvimonas" in " ".join(mda.signature("CRC", data=mda.read(reports)).notes)
