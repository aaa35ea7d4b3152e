import numpy as np
import plain
import pytest
from tables import SD, SM, A, assert_close, each_pair, scores

WHOLE = np.block([[SD, A], [A.T, SM]])


@pytest.mark.parametrize("length", [2, 3, 5])
def test_katzhmda_sums_powers_of_the_network(length):
    total = sum(np.linalg.matrix_power(0.1 * WHOLE, power) for power in range(1, length + 1))
    assert_close(scores("KATZHMDA", beta=0.1, length=length), total[:7, 7:])


def test_pbhmda_matches_a_depth_first_search():
    edges = np.block([[SD * (SD >= 0.5), A], [A.T, SM * (SM >= 0.5)]])

    def search(path, weight, goal):
        if path[-1] == goal:
            return weight ** (2.26 * (len(path) - 1))
        onward = [node for node in range(17) if edges[path[-1], node] and node not in path and len(path) < 4]
        return sum(search([*path, node], weight * edges[path[-1], node], goal) for node in onward)

    assert_close(scores("PBHMDA"), each_pair(lambda d, m: search([d], 1.0, 7 + m)))


def test_mdph_hmda_is_the_cosine_of_two_half_paths():
    def cosine(one, other):
        return one @ other / (np.linalg.norm(one) * np.linalg.norm(other) or 1)

    reach = [plain.by_rows(part) for part in (SD, A.T, A, SM)]
    expected = each_pair(lambda d, m: (cosine(reach[0][d], reach[1][m]) + cosine(reach[2][d], reach[3][m])) / 2)
    assert_close(scores("MDPH_HMDA"), expected)


def test_bwnmhmda_walks_a_directed_network_both_ways():
    def decayed(similarity):
        near = np.argsort(-similarity, axis=1)[:, :3]  # itself and two neighbours
        count = range(len(similarity))
        votes = np.array([[int(j in near[i]) + int(i in near[j]) for j in count] for i in count])
        return plain.by_rows(similarity * np.choose(votes, [0.5, 0.75, 1]))

    diseases, microbes = decayed(SD), decayed(SM)
    forth = each_pair(lambda d, m: A[d, m] * (microbes[m] @ A[d]))
    back = each_pair(lambda d, m: A[d, m] * (diseases[d] @ A[:, m]))
    whole = 0.1 * np.block([[diseases, forth], [back.T, microbes]])
    total = whole + whole @ whole + whole @ whole @ whole
    assert_close(scores("BWNMHMDA", neighbours=2), (total[:7, 7:] + total[7:, :7].T) / 2)


def test_wmghmda_enumerates_its_six_meta_graphs():
    def score(d, m):
        two = sum(SD[d, e] * A[e, m] for e in range(7)) + sum(A[d, n] * SM[n, m] for n in range(10))
        three = sum(A[d, n] * A[e, n] * A[e, m] * (1 + SD[d, e] + SM[n, m]) for e in range(7) for n in range(10))
        return A[d, m] + 0.1 * two + 0.01 * three

    assert_close(scores("WMGHMDA"), each_pair(score))
