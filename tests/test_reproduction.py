import numpy as np
import plain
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
    ("LRLSHMDA", "mean(GIP, symptom)", 0.8930, 0.7612, 0.001),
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


# Each explained method's verdict, and its published global, local and 5-fold figures that it holds for.
EXPLAINED = {
    "KATZHMDA": ("reproduced", [0.8382, 0.6806, 0.8324, 0.8301]),
    "LRLSHMDA": ("reproduced", [0.8909, 0.8916, 0.7657, 0.8809, 0.8794]),
    "BiRWHMDA": ("reproduced", [0.8964, 0.8839]),
    "BiRWMP": ("reproduced", [0.8637]),
    "BRWMDA": ("reproduced", [0.9397, 0.8614]),
    "KATZBNRA": ("reproduced", [0.9098, 0.8969]),
    "MDLPHMDA": ("reproduced", [0.9034, 0.8954]),
    "NTSHMDA": ("reproduced", [0.9040, 0.8918, 0.8896]),
    "CWNMF-GLapRLS": ("reproduced", [0.9362, 0.9161]),
    "PBHMDA": ("leak", [0.9169, 0.8767, 0.9082]),
    "RWHMDA": ("artefact", [0.8898, 0.8524]),
}


@pytest.mark.parametrize("name", EXPLAINED)
def test_each_explained_figure(hmdad, name):
    verdict, figures = EXPLAINED[name]
    rows = mda.reproduction.verdicts(name).query("verdict == @verdict")
    assert rows["published"].tolist() == figures
    assert rows["ours" if verdict == "reproduced" else "with_habit"].tolist() == pytest.approx(figures, abs=0.005)
    if verdict != "reproduced":
        assert (rows["published"] - rows["ours"] > 0.05).all() and rows["inferred"].all()


def test_only_explained_methods_are_called_reproduced_and_a_near_match_is_not_enough(hmdad):
    fair = {name for name, (verdict, _) in EXPLAINED.items() if verdict == "reproduced"}
    assert set(mda.methods().query("fidelity == 'reproduced'").index) == fair
    table = mda.reproduction.verdicts(["NGRHMDA", "RWRH"], repeats=1)
    assert table["verdict"].tolist() == ["unexplained"] * 3 + ["unpublished"]


def test_nmfmda_falls_with_spearman_as_in_the_survey(hmdad):
    ours = mda.evaluate(table3_method("NMFMDA", "mean(Spearman, symptom)"), hmdad).summary.iloc[0]
    assert [ours["global_auc"], ours["pooled_local_auc"]] == pytest.approx([0.6433, 0.4766], abs=0.01)


def test_the_habits_by_a_plain_loop(small):
    def shared_diseases(known, similarity):
        return (known @ similarity) * known.any(axis=0)

    class Walk(mda.Method, listed=False):
        def score(self, network):
            return shared_diseases(network.known, network.microbes)

    whole, shares = small.known.astype(float), []
    for pair in map(tuple, np.argwhere(whole)):
        known = whole.copy()
        known[pair] = 0
        fair, leaky = (shared_diseases(known, plain.gip(own.T)) for own in (known, whole))
        unknown, none = fair[whole == 0], plain.beaten(fair[pair], fair[whole == 0])
        undefined = not known[:, pair[1]].any()
        won = (unknown <= fair[pair] * (1 + 1e-9)).mean()
        kept = plain.beaten(fair[pair], np.append(unknown, fair[known > 0]))
        shares.append([none, plain.beaten(leaky[pair], leaky[whole == 0]), 1 if undefined else none, won, kept])
    found = mda.reproduction.habits(Walk, mda.splits(small))["global_auc"]
    assert found.tolist() == pytest.approx(np.mean(shares, axis=0)) and found.round(6).nunique() == 5


def test_case_studies_of_a_paper_that_we_lack(small):
    with pytest.raises(mda.UserError, match="We hold the published lists of NMFMDA"):
        mda.reproduction.case_studies(small, "KATZHMDA")


@pytest.mark.parametrize("name", mda.published())
def test_the_verdict_that_a_notebook_tells_is_the_one_that_the_figures_give(name):
    run = mda.evaluate(name, mda.toy())
    told = mda.reproduction.verdict_in_words(name, run).removeprefix("Verdict: ")
    assert told.startswith(EXPLAINED[name][0] if name in EXPLAINED else ("unexplained", "unpublished"))
