"""Steps on low-rank factors that several methods share."""

import numpy as np

from mdalib.methods.network import Network
from mdalib.similarity.graph import Matrix, rows


def squared(*matrices: Matrix) -> float:
    """The sum of the squares of all their entries."""
    return sum(float(np.vdot(matrix, matrix)) for matrix in matrices)


def random_factors(network: Network, rank: int, seed: int) -> tuple[Matrix, Matrix]:
    """A positive random start. A microbe mixes its diseases' draws, so equal profiles start equal."""
    diseases, mixed = np.random.default_rng(seed).uniform(0.01, 1, (2, len(network.known) + 1, rank)) / np.sqrt(rank)
    return diseases[1:], 0.9 * rows(network.known.T) @ mixed[1:] + 0.1 * mixed[0]


def rescaled(factor: Matrix, gain: Matrix, cost: Matrix) -> Matrix:
    """A multiplicative update. The floor keeps an entry from sticking at 0, and the arithmetic off denormals."""
    return np.maximum(factor * gain / np.maximum(cost, 1e-100), 1e-50)


def graph_nmf(
    network: Network,
    target: Matrix,
    graphs: tuple[Matrix, Matrix],
    start: tuple[Matrix, Matrix],
    ridge: float,
    rounds: int,
) -> tuple[Matrix, Matrix]:
    """Non-negative factors of `target` that vary little along the weighted graphs (the survey's equation 21)."""
    (diseases, microbes), (w, h), sizes = graphs, start, network.sizes[:, None]
    pull_w, pull_h = (ridge + graph.sum(axis=1, keepdims=True) for graph in graphs)

    def objective() -> float:
        rough = np.vdot(w, pull_w * w - diseases @ w) + np.vdot(h, pull_h * h - microbes @ h)
        return squared(target - w @ h.T) + rough

    for _ in range(rounds):
        h = rescaled(h, target.T @ w + microbes @ h, h @ (w.T @ w) + pull_h * h)
        counted = h * sizes
        w = rescaled(w, target @ counted + diseases @ w, w @ (h.T @ counted) + pull_w * w)
        network.watch(objective)
    return w, h


def shrink(matrix: Matrix, by: float, symmetric: bool = False) -> Matrix:
    """Singular value thresholding: each singular value made smaller `by` this much, or 0."""
    left, values, right = np.linalg.svd(matrix, full_matrices=False, hermitian=symmetric)
    kept = np.count_nonzero(values > by)
    return (left[:, :kept] * (values[:kept] - by)) @ right[:kept]
