import pytest

import mdalib as mda
from mdalib.reproduction.comparison import table3_method

# The survey's figures for the cells that are known to reproduce, and the tolerance for each.
CELLS = [
    ("KATZHMDA", "GIP", 0.8382, 0.6806, 0.001),
    ("KATZHMDA", "mean(GIP, symptom)", 0.8644, 0.7000, 0.001),
    ("KATZHMDA", "Spearman", 0.8769, 0.5632, 0.001),
    ("KATZHMDA", "mean(Spearman, symptom)", 0.8760, 0.5576, 0.001),
    ("LRLSHMDA", "GIP", 0.8909, 0.7657, 0.001),
    ("BRWMDA", "GIP", 0.9293, 0.8595, 0.005),
    ("BRWMDA", "mean(GIP, symptom)", 0.9220, 0.8552, 0.005),
    ("BRWMDA", "SNF(GIP, symptom)", 0.9397, 0.8614, 0.005),
    ("BRWMDA", "Spearman", 0.9406, 0.8895, 0.005),
    ("BRWMDA", "mean(Spearman, symptom)", 0.9431, 0.8861, 0.005),
]


@pytest.mark.parametrize(("name", "column", "overall", "local", "tolerance"), CELLS)
def test_table_3(hmdad, name, column, overall, local, tolerance):
    ours = mda.evaluate(table3_method(name, column), hmdad).summary.iloc[0]
    assert [ours["global_auc"], ours["pooled_local_auc"]] == pytest.approx([overall, local], abs=tolerance)


def test_no_published_figure_stands_beside_another_table(small):
    splits = mda.splits(small, "kfold", repeats=1)
    assert mda.reproduction.table3(splits).shape == (60, 1)
    assert "published_global_auc" not in mda.reproduction.beside_published(mda.evaluate("KATZHMDA", small))


def test_the_asthma_case_study(hmdad):
    table = mda.reproduction.case_studies(hmdad, "CWNMF-GLapRLS").query("disease == 'Asthma'")
    assert table["paper"].iloc[0] == "Firmicutes" and table["paper_in_ours"].sum() >= 13
