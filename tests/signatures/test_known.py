"""Signatures, on tables worked by hand and on diseases whose answer everyone knows."""

import numpy as np
import pytest
from tables import papers

import mdalib as mda
from mdalib.signatures.sign_tests import false_discovery_rates, sign_test


def test_a_paper_votes_once_for_a_genus_its_species_and_the_subtypes(combined):
    table = papers(
        """
        Crohn's 1 Dorea+ Dorea_longicatena+ Blautia+ Rothia+
        UC 1 Dorea+ Blautia-
        UC 2 Dorea_longicatena+ Rothia- Bacillota-
        IBD 3 Dorea+ Rothia+
        """
    ).assign(cases=lambda own: own["disease"].map({"Crohn's": 10, "UC": 20}), controls=5)
    found = mda.signature("IBD", data=mda.read(table)).set_index("microbe")
    assert found.index[0] == "Dorea" and found.loc["Dorea", ["participants", "studies"]].tolist() == [50, "1; 2; 3"]
    assert found[["direction", "up", "down", "both"]].T.to_dict("list") == {
        "Dorea": ["increase", 3, 0, 0],
        "Dorea longicatena": ["increase", 2, 0, 0],
        "Rothia": ["increase", 2, 1, 0],
        "Blautia": ["conflicting", 0, 0, 1],
        "Bacillota": ["decrease", 0, 1, 0],
    }


def test_each_filter_chooses_its_papers():
    table = papers("Asthma 1 Dorea+\nAsthma 2 Dorea+\nAsthma 3 Dorea-").assign(
        site=["Stool", "Sputum", "Feces"],
        year=[2010, 2015, 2020],
        cases=[9, 50, None],
        assay=["16S rRNA", "WMS", "16S"],
    )
    data = mda.read(table)
    for options, studies in [
        ({"site": "gut"}, "1; 3"),
        ({"assay": "shotgun"}, "2"),
        ({"assay": "16s"}, "1; 3"),
        ({"since": 2015, "site": "all"}, "2; 3"),
        ({"until": 2015, "site": "all"}, "1; 2"),
        ({"min_cases": 10}, "2"),
        ({"without": [1, "3"], "site": "all"}, "2"),
        ({"site": "sputum"}, "2"),
        ({}, "1; 3"),
    ]:
        assert mda.signature("asthma", data=data, **options)["studies"].tolist() == [studies]
    with pytest.raises(mda.UserError, match="leave out a filter"):
        mda.signature("asthma", rank="phylum", data=data)


def test_the_sign_test_and_its_fdr_by_hand():
    # Six of six is 2 / 64 by a fair coin, either way round, and five of six is 2 * 7 / 64.
    assert sign_test(np.array([6, 0, 5]), np.array([6, 6, 6])) == pytest.approx([2 / 64, 2 / 64, 14 / 64])
    # Only two taxa could pass at 2 / 64, and both do; the single papers cannot dilute them.
    up, down = np.array([6, 0, *[1, 0] * 50]), np.array([0, 6, *[0, 1] * 50])
    assert false_discovery_rates(up, down) == pytest.approx([2 / 64] * 2 + [1] * 100)


def test_generic_needs_other_diseases_that_go_the_same_way():
    others = "\n".join(f"D{n} {n + 1} Dorea- Blautia{'+-'[n % 2]} Rothia+" for n in range(6))
    data = mda.read(papers(f"Asthma 99 Dorea- Blautia- Rothia-\n{others}"))
    assert mda.signature("Asthma", data=data).query("generic")["microbe"].tolist() == ["Dorea"]
    assert not mda.signature("Asthma", data=data, without=[1, 2, 3, 4])["generic"].any()


def test_agreement_by_hand():
    data = mda.read(papers("A 1 Dorea+ Rothia+\nA 2 Dorea+ Rothia-\nA 3 Dorea+\nB 4 Dorea- Rothia+\nB 5 Dorea-"))
    found = mda.agreement("A", data=data)
    # Within A, Dorea's three pairs agree and Rothia's one does not. Between A and B, one of eight does.
    assert found[["papers", "pairs", "agreement", "between_diseases"]].tolist() == [3, 4, 3 / 4, 1 / 8]
    assert found["p"] == pytest.approx(1 / 10, abs=0.03)  # no other of the ten sets of three does as well


def test_textbook_signatures(combined):
    cancer = mda.signature("colorectal cancer", "gut", "genus").set_index("microbe")
    assert set(cancer.index[:4]) == {"Fusobacterium", "Parvimonas", "Peptostreptococcus", "Porphyromonas"}
    assert cancer["fdr"][:4].max() < 0.01 and not cancer["generic"][:4].any()
    parkinson = mda.signature("Parkinson's disease", "gut", "genus").set_index("microbe")
    assert parkinson.loc[["Akkermansia", "Faecalibacterium"], ["direction", "generic"]].to_numpy().tolist() == [
        ["increase", False],
        ["decrease", True],
    ]


def test_papers_with_signs_flipped_by_a_coin_have_no_signature(combined):
    own = combined.at_site("gut").at_rank("genus").filter(disease="Parkinson Disease").records.dropna(subset="study")
    rng, opposite, findings = np.random.default_rng(0), {"increase": "decrease", "decrease": "increase"}, 0
    for _ in range(20):
        turned = own["study"].isin([study for study in own["study"].unique() if rng.random() < 0.5])
        table = mda.Associations(own.assign(direction=own["direction"].mask(turned, own["direction"].map(opposite))))
        findings += mda.signature("Parkinson Disease", data=table)["fdr"].min() < 0.05
    assert findings <= 3


@pytest.mark.parametrize("assay", ["16S", "shotgun", "PCR", "array", "fingerprint", "culture", "ITS or 18S"])
def test_each_group_of_assays_can_be_asked_for_by_its_name(assay):
    table = papers("Asthma 1 Dorea+\nAsthma 2 Dorea+").assign(assay=[assay, "microscopy"])
    assert mda.signature("asthma", assay=assay, data=table)["studies"].tolist() == ["1"]
