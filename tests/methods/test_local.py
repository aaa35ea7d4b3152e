import numpy as np
import plain
import pytest
from numpy.linalg import inv, norm, pinv
from tables import SD, SM, A, assert_close, each_pair, scores

import mdalib as mda


@pytest.mark.parametrize("name", plain.METHODS)
def test_the_five_compared_methods_match_plain_numpy(name, simulated):
    lonely = simulated.subset(simulated.columns != 5)
    symptom = mda.similarity_matrix(lonely, "symptom").to_numpy()
    assert_close(mda.method(name).fit(lonely).values, plain.METHODS[name](lonely.known.astype(float), symptom), 1e-7)


def test_lrlshmda_matches_the_papers_pseudo_inverse():
    def side(similarity, known):
        return similarity @ pinv(similarity + (np.eye(len(known)) - plain.both_ways(similarity)) @ similarity) @ known

    assert_close(scores("LRLSHMDA"), (side(SD, A) + side(SM, A.T).T) / 2)


def test_bipartite_inference_is_kernel_ridge_on_each_side():
    expected = (SD @ inv(SD + 2 * np.eye(7)) @ A + A @ inv(SM + 2 * np.eye(10)) @ SM) / 2
    assert_close(scores("BipartiteInference", ridge=2), expected)


def test_ncphmda_adds_two_projections():
    def score(d, m):
        projections = A[d] @ SM[m] / (norm(A[d]) or 1) + SD[d] @ A[:, m] / (norm(A[:, m]) or 1)
        return projections / (norm(SD[d]) + norm(SM[m]))

    assert_close(scores("NCPHMDA"), each_pair(score))


def test_katzbnra_counts_walks_on_diffused_resources():
    def resource(d, m):
        return sum(A[d, n] / A[:, n].sum() * A[e, m] / A[e].sum() for e, n in np.argwhere(A))

    spread = each_pair(resource)
    assert_close(spread.sum(axis=1), A.sum(axis=1))
    assert_close(scores("KATZBNRA"), 0.01 * spread + 1e-4 * (SD @ spread + spread @ SM))
