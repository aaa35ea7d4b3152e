import numpy as np
import pandas as pd
import pytest
from scipy import stats
from tables import papers

import mdalib as mda
from mdalib.signatures.known import best_studied_view

CANCER = (
    "Fusobacterium nucleatum, Parvimonas micra, Peptostreptococcus stomatis, Gemella morbillorum, "
    "Porphyromonas asaccharolytica, Solobacterium moorei, Bacteroides fragilis"
)


def test_the_score_by_hand():
    data = mda.read(papers("A 1 Dorea+\nB 2 Dorea-\nB 3 Rothia+"))
    # Each vote weighs 1 / sqrt(1 + 3), and is a third of all. A has half a vote, beside the prior of 30.
    expected = {"A": np.log((0.5 + 30 / 3) / 30.5 * 3)}  # B does not have it raised, and is not listed
    table = mda.enrich(up=["Dorea"], data=data, least=1)
    assert dict(table[["disease", "score"]].to_numpy()) == pytest.approx(expected)
    assert mda.enrich(down=["Dorea"], data=data, least=1)["disease"][0] == "B"
    assert "A" not in set(mda.enrich(["Dorea"], data, least=1, without=[1])["disease"])


@pytest.mark.parametrize("options", [{}, {"site": "gut"}])
def test_colorectal_cancers_microbes_name_it(combined, options):
    for table in (mda.enrich(CANCER.split(", "), **options), mda.enrich(up=CANCER.split(", "), **options)):
        assert table["disease"][0] == "Colorectal Neoplasms" and table["fdr"][0] < 0.05 < table["fdr"][1]


@pytest.mark.parametrize("view", [{}, {"rank": "genus"}])
def test_the_best_studied_diseases_are_first_on_their_own_taxa(combined, view):
    for disease in combined.records.groupby("disease")["study"].nunique().nlargest(10).index:
        site = best_studied_view(combined, disease)[0]
        top = mda.signature(disease, site, **view).head(15)
        up, down = (top.loc[top["direction"] == way, "microbe"] for way in ("increase", "decrease"))
        assert mda.enrich(up=up, down=down, site=site)["disease"][0] == disease


def test_a_much_studied_disease_is_not_ruled_out_by_one_unreported_taxon():
    reports = "\n".join(
        f"{disease} {disease}{n} {taxon}+" for disease, taxon in (("A", "Dorea"), ("B", "Rothia")) for n in range(100)
    )
    # A's 100 votes weigh 50, and so does its prior. Dorea is then 3 / 4 of it and Rothia 1 / 4, against a half each.
    table = mda.enrich(up=["Dorea", "Rothia"], data=mda.read(papers(reports)), least=1)
    assert table["score"][0] == pytest.approx(np.log(1.5) + np.log(0.5))


def test_signed_sets_leave_out_what_conflicts(tmp_path):
    data = mda.read(papers("A 1 Dorea+ Rothia- Blautia+\nA 2 Blautia-"))
    written = mda.export_gmt(tmp_path / "sets.gmt", data, least=1, signed=True).read_text()
    assert written == "A_DOWN\tna\tRothia\nA_UP\tna\tDorea\n"


def test_a_stated_background_gives_fishers_test(simulated):
    matrix = simulated.matrix.iloc[:, :200]
    disease = matrix.sum(axis=1).idxmax()
    mine = matrix.columns.isin([*matrix.columns[matrix.loc[disease] == 1][:8], *matrix.columns[:6]])
    table = mda.enrich(matrix.columns[mine], simulated, background=matrix.columns)
    expected = stats.fisher_exact(pd.crosstab(mine, matrix.loc[disease].to_numpy()), alternative="greater").pvalue
    assert (table["disease"][0], table["p"][0]) == (disease, pytest.approx(expected))
    assert table["fdr"][0] == pytest.approx(expected * len(table)) and table["background"][0].startswith("200 given")


def test_a_list_of_merely_popular_microbes_resembles_nothing_by_default(combined):
    degrees, rng = combined.matrix.sum(), np.random.default_rng(0)
    popular = rng.choice(degrees.index, 40, replace=False, p=degrees / degrees.sum())
    assert (mda.enrich(popular)["fdr"] < 0.05).sum() == 0
    assert (mda.enrich(popular, background="all")["fdr"] < 0.05).sum() > 20


def test_names_ids_and_lineages_and_gmt(tmp_path, caplog):
    names = ["Firmicutes", "Clostridium difficile", "Prevotella", "Dorea"]
    data = mda.read(pd.DataFrame({"disease": ["=a", "=a", "=a", "b"], "microbe": names}))
    table = mda.enrich(["Bacillota", 1496, "k__Bacteria|p__Bacteroidetes|g__Prevotella", "Nonesuch"], data, least=1)
    assert table["overlap"].tolist() == [3] and table.attrs["unmatched"] == ["Nonesuch"] and "Nonesuch" in caplog.text
    written = mda.export_gmt(tmp_path / "sets.gmt", data, least=2).read_text()
    assert written == "'=a\tna\tClostridium difficile\tFirmicutes\tPrevotella\n"
