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
    ("table", "message"),
    [(pd.DataFrame(SD), "none of our diseases"), (-OWN, "negative"), (OWN * np.tri(7), "symmetric")],
)
def test_an_unusable_matrix_is_refused(table, message):
    with pytest.raises(mda.UserError, match=message):
        mda.similarity_matrix(DATA, table)
