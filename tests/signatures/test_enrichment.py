import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mdalib as mda
from mdalib.signatures.enrichment import at_least


def test_the_tail_by_hand():
    assert at_least(np.array([[0.5, 0.2]] * 3), np.arange(3)) == pytest.approx([1, 0.6, 0.1])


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
    assert (
        table["overlap"].tolist() == [3, 0] and table.attrs["unmatched"] == ["Nonesuch"] and "Nonesuch" in caplog.text
    )
    written = mda.export_gmt(tmp_path / "sets.gmt", data, least=2).read_text()
    assert written == "'=a\tna\tClostridium difficile\tFirmicutes\tPrevotella\n"
