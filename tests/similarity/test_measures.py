import numpy as np
import pandas as pd
import plain
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.stats import spearmanr
from tables import DATA, A, assert_close, from_array

import mdalib as mda
from mdalib.similarity import coverage, fusion
from mdalib.similarity.graph import nearest_neighbours
from mdalib.sources import annotations, string


def of(data, recipe, side="disease", **options):
    return mda.similarity_matrix(data, recipe, side, **options)


def test_gip_matches_the_oracle(hmdad, public):
    order = pd.read_csv(public("hmdad/disease-index.csv"), header=None)[1]
    assert_close(of(hmdad, "gip").loc[order, order], np.loadtxt(public("hmdad/gip-disease-oracle.txt")), 1e-12)


def test_profile_measures_by_hand():
    toy = mda.toy()
    assert_close(of(toy, "gip").loc["D1"], np.exp([0, -1, -2]))
    assert_close(of(toy, "gip(bandwidth=3)", "microbe").loc["M1", "M2"], np.exp(-2))
    assert_close(of(toy, "cosine").loc["D1"], [1, 0.5, 0])
    assert_close(of(toy, "neighbour").loc["D1"], np.exp([1.5 / 2, 0.5 / 2, 0]))
    assert_close(of(toy, "logistic(cosine, c=10)").loc["D1", "D2"], 1 / (1 + 9999 * np.exp(-5)))
    assert_close(of(toy, "knn(gip, k=1)").loc["D1"], [1, 0.75 * np.exp(-1), 0])


@pytest.mark.filterwarnings("ignore:An input array is constant")
def test_spearman_is_scipys_scaled():
    raw = np.nan_to_num([[spearmanr(one, other).statistic for other in A] for one in A])
    assert_close(of(DATA, "spearman"), (raw - raw.min()) / np.ptp(raw))


def test_snf_matches_plain_numpy():
    assert_close(of(DATA, "snf(gip, cosine)"), plain.snf(of(DATA, "gip").to_numpy(), of(DATA, "cosine").to_numpy()))


def test_ties_at_the_cut_share_what_is_left():
    assert_close(nearest_neighbours(np.array([[3.0, 2, 2, 2, 1]]), 2), [[1, 1 / 3, 1 / 3, 1 / 3, 0]])


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, min_side=2, max_side=6)))
def test_the_order_of_the_names_decides_nothing(known):
    for recipe in ("snf(gip, spearman)", "knn(cosine, k=2)", "mean(unit(neighbour), logistic(gip))"):
        forwards, backwards = (of(from_array(version), recipe).to_numpy() for version in (known, known[::-1, ::-1]))
        np.testing.assert_allclose(forwards, backwards[::-1, ::-1], atol=1e-12)
        np.testing.assert_allclose(forwards, forwards.T, atol=1e-12)


def test_a_missing_annotation_does_not_dilute(small):
    info = small.disease_info.copy()
    info.iloc[0] = None
    data = mda.Associations(small.records.drop(columns="disease_id"), diseases=info)
    for recipe in ("mean(gip, symptom)", "blend(gip, semantic)", "gene"):
        assert_close(of(data, recipe).iloc[0], of(data, "gip").iloc[0])
    assert_close(
        of(data, "mean(gip, symptom)").iloc[1:, 1:], ((of(data, "gip") + of(data, "symptom")) / 2).iloc[1:, 1:]
    )
    assert_close(fusion.blend(np.array([[0.4, 0.4]]), np.array([[0.0, 0.8]])), [[0.4, 0.6]])


def test_symptom_gene_and_semantic_follow_their_equations(small):
    ids = list(small.disease_info["disease_id"].iloc[[0, 6]])  # two of one group
    one, other = annotations.genes(ids)
    common = one.keys() & other.keys()
    assert len(common) > 1
    assert_close(of(small, "gene").iloc[0, 6], len(common) ** np.mean([min(one[g], other[g]) for g in common]))
    table = pd.DataFrame(annotations.symptoms(ids)).fillna(0).to_numpy()
    assert_close(of(small, "symptom").iloc[0, 6], table[0] @ table[1] / np.linalg.norm(table, axis=1).prod())
    assert_close(of(small, "semantic").iloc[0, 6], (0.25 + 0.25) / (1.75 + 1.75))  # they share just the root


def test_symptom_functional_by_its_definition(small):
    between, ours = of(small, "symptom").to_numpy(), of(small, "symptom_functional", "microbe").to_numpy()
    for one, other in ((0, 1), (3, 20), (7, 7)):
        block = between[np.ix_(small.known[:, one], small.known[:, other])]
        assert_close(ours[one, other], (block.max(axis=0).sum() + block.max(axis=1).sum()) / sum(block.shape))


def test_hmdad_keeps_the_published_symptom_matrix(hmdad):
    published = of(mda.read(hmdad.records), "symptom", fill=False)
    assert published.loc["COPD", "Asthma"] == 0.39615714 and (published > 0).sum(axis=None) == 39 + 2 * 61
    assert of(hmdad, "hsdn").loc["COPD", "Asthma"] == pytest.approx(0.39615714, abs=0.01)


def test_annotations_agree_with_another_groups(hmdad, public):
    for recipe, file in (("semantic", "semantic-similarity.csv"), ("hsdn", "symptom-similarity-dense.csv")):
        ours = of(hmdad, recipe, fill=False)
        theirs = pd.read_csv(public(f"hmdad/{file}"), index_col=0).loc[ours.index, ours.columns]
        upper = np.triu(ours.notna(), 1)
        assert np.corrcoef(ours.to_numpy()[upper], theirs.to_numpy()[upper])[0, 1] > 0.85
    assert (coverage(hmdad)["annotated"][["gene", "hsdn", "semantic"]] >= [30, 22, 33]).all()


def test_the_string_index_matches_the_oracle(public):
    oracle = pd.read_csv(public("string/functional-association-oracle.tsv"), sep="\t", header=None, index_col=0)
    ours = string.genome_similarity().loc[oracle.index, oracle.index].to_numpy()
    assert np.nanmax(np.abs(ours - oracle.iloc[:, :127].to_numpy())) < 1e-12
