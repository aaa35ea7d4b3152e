import numpy as np
import pandas as pd
import pytest
from tables import DATA, SD, assert_close

import mdalib as mda

OWN = pd.DataFrame(SD, DATA.diseases, DATA.diseases)


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ("mean(gip, symtom)", "did you mean 'symptom'"),
        ("logistic(gip, k=3)", "did you mean 'c'"),
        ("knn(gip, k=0)", "from 1 to 1000"),
        ("mean(gip)", r"like 'mean\(gip, cosine\)'"),
        ("functional", "compares microbes"),
        ("gip +", "Cannot understand"),
        ("print('hello').upper()", "Cannot understand"),
        ("logistic(gip, c=len('a'))", "Cannot understand"),
        (np.eye(7), "Cannot understand"),
    ],
)
def test_a_bad_recipe_gets_one_sentence(recipe, message):
    with pytest.raises(mda.UserError, match=message):
        mda.similarity_matrix(DATA, recipe)


def test_a_users_matrix_is_aligned_by_name_and_filled_with_gip():
    given = OWN.iloc[:0:-1, :0:-1].rename(index=str.upper)
    found = mda.similarity_matrix(DATA, given)
    assert_close(found.iloc[1:, 1:], SD[1:, 1:])
    assert_close(found.iloc[0], mda.similarity_matrix(DATA, "gip").iloc[0])
    assert_close(mda.similarity_matrix(DATA, OWN.where(np.tri(7, dtype=bool))), SD)


def test_a_users_matrix_can_be_a_file(tmp_path):
    OWN.to_csv(tmp_path / "own.csv", sep=";", decimal=",")
    found = mda.similarity_matrix(DATA, f"mean(gip, file({str(tmp_path / 'own.csv')!r}))")
    assert_close(found, (OWN + mda.similarity_matrix(DATA, "gip")) / 2)


@pytest.mark.parametrize(
    "content",
    [
        ",Crohn's disease,B,C\nCrohn's disease,1,.2,.3\nB,.2,1,.4\nC,.3,.4,1\nSource: ours\n",
        "Crohn.s.disease,B,C\nCrohn's disease,1,.2,.3\nB,.2,1,.4\nC,.3,.4,1\n",
        "Crohn's disease,B,C\nCrohn's disease,1\nB,.2,1\nC,.3,.4,1\n",
        "name,Crohn's disease,B,C,Remarks\nCrohn's disease,1,,,seen\nB,.2,1,,\nC,.3,.4,1,seen\n",
        ",Crohn's disease,B,C,Total\nCrohn's disease,1,.2,.3,1.5\nB,,1,.4,1.4\nC,,,1,1\n",
        "C,B,Crohn's disease,\n.3,.2,1,Crohn's disease\n.4,1,.2,B\n1,.4,.3,C\n",
        ",Crohn's disease,B\nB,.2,\nC,.3,.4\n",
        ",Crohn's disease,B,C,D\nCrohn's disease,1e+000,2e-001,.3,1e-120\nB,,1,.4,1e-120\nC,,,1,1e-120\nD,,,,1\n",
    ],
)
def test_a_matrix_file_as_people_save_it(tmp_path, content):
    (tmp_path / "own.csv").write_text(content)
    data = mda.Associations(pd.DataFrame({"disease": ["B", "C", "Crohn's disease"], "microbe": "Dorea"}))
    found = mda.similarity_matrix(data, mda.read_similarity(tmp_path / "own.csv"))
    assert_close(found, [[1, 0.4, 0.2], [0.4, 1, 0.3], [0.2, 0.3, 1]])


def test_a_row_and_its_column_under_two_names_are_refused(tmp_path):
    (tmp_path / "own.csv").write_text(",A,Astma\nA,1,.2\nAsthma,.2,1\n")
    with pytest.raises(mda.UserError, match="'Astma' stands for the row 'Asthma'"):
        mda.read_similarity(tmp_path / "own.csv")


@pytest.mark.parametrize(
    ("table", "message"),
    [(pd.DataFrame(SD), "matches only 0 of our 7 diseases"), (-OWN, "negative"), (OWN * np.tri(7), "symmetric")],
)
def test_an_unusable_matrix_is_refused(table, message):
    with pytest.raises(mda.UserError, match=message):
        mda.similarity_matrix(DATA, table)
