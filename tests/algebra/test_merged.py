"""A merged array gives what NumPy gives on the whole one."""

import numpy as np
import plain
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdalib.algebra import blocks, linear
from mdalib.algebra.groups import Groups
from mdalib.similarity.graph import nearest_neighbours, with_diagonal

# Each takes the matrix, a similarity whose diagonal is special, and a value for each microbe.
STEPS = {
    "products": lambda a, s, v: a.T @ (a @ s @ s.T) + s @ s,
    "with a plain matrix": lambda a, s, v: np.ones((2, len(a))) @ a @ (s @ a.T),
    "with a vector": lambda a, s, v: s @ v + v,
    "entries": lambda a, s, v: np.exp(-s) * v / (1 + s**2) - v[:, None],
    "in place": lambda a, s, v: np.outer(v, v).__iadd__(s).__imul__(0.5),
    "masks": lambda a, s, v: np.where((s > 0.6) & ~(s >= 1.5), s, 0).sum(axis=0) + (s > 0.6).sum(axis=1),
    "sums": lambda a, s, v: a.sum(axis=1, keepdims=True) * s.sum(axis=0) + s.mean() + a.size + len(s),
    "extremes": lambda a, s, v: s.max(axis=1) - s.min(axis=0) + s.max() + (s > 1).any(axis=1) + (s > 0.1).all(axis=0),
    "norms": lambda a, s, v: np.linalg.norm(s, axis=1) + np.linalg.norm(a),
    "diagonals": lambda a, s, v: np.diag(s.diagonal()) @ s - with_diagonal(s, v),
}


def both(seed):
    """The same three arrays, whole and merged."""
    rng = np.random.default_rng(seed)
    known = (rng.random((3, 6)) < 0.5)[:, rng.integers(0, 6, 11)]
    weights = rng.random(3)

    def arrays(a):
        v = weights @ a
        return a, with_diagonal(np.exp(-np.abs(v[:, None] - v)), 4 * v), v

    return arrays(known.astype(float)), arrays(blocks.merge_columns(known, Groups.of(known)))


def assert_same(merged, whole):
    assert merged.shape == whole.shape
    np.testing.assert_allclose(np.asarray(merged), whole, rtol=1e-8, atol=1e-9)


@pytest.mark.parametrize("step", STEPS)
@given(seed=st.integers(0, 10_000))
def test_a_step_gives_what_numpy_gives(step, seed):
    whole, merged = both(seed)
    assert_same(STEPS[step](*merged), STEPS[step](*whole))


@given(seed=st.integers(0, 10_000), k=st.integers(1, 11))
def test_nearest_neighbours_count_every_member(seed, k):
    whole, merged = both(seed)
    assert_same(nearest_neighbours(merged[1], k), plain.top(whole[1], k))


@given(seed=st.integers(0, 10_000))
def test_systems_and_spectra(seed):
    (a, s, _), (merged_a, merged_s, _) = both(seed)
    assert_same(linear.solve_shifted(merged_s, 0.3, merged_a.T), np.linalg.solve(np.eye(11) + 0.3 * s, a.T))
    assert_same(linear.inverse_positive_definite(with_diagonal(merged_s, 12)), np.linalg.inv(with_diagonal(s, 12)))
    network = np.block([[a @ a.T, a], [a.T, s]])
    cubed = linear.map_eigenvalues(blocks.heterogeneous(a @ a.T, merged_a, merged_s), lambda values: values**3)
    assert_same(cubed, network @ network @ network)
    assert_same(blocks.association_block(cubed, merged_a), (network @ network @ network)[:3, 3:])
    assert_same(linear.map_singular_values(merged_a, lambda values: values**3 / 100), a @ a.T @ a / 100)
    left, values, right = linear.svd(merged_a)
    assert_same(left * values @ right.T, a)


def test_what_would_depend_on_position_is_refused():
    (a, _, _), (merged, similarity, _) = both(0)
    with pytest.raises(IndexError, match="position"):
        merged[:, :2]
    with pytest.raises(TypeError):
        np.argsort(similarity)
    with pytest.raises(ValueError, match="merged axis with a plain one"):
        similarity @ a.T
