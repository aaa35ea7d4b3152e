"""Steps on low-rank factors that several methods share."""

import numpy as np

from mdalib.algebra.linear import map_eigenvalues, map_singular_values
from mdalib.algebra.merged import entrywise
from mdalib.methods.network import Network
from mdalib.similarity.graph import Matrix, normalise_rows


def squared_norm(*matrices: Matrix) -> float:
    """The sum of their squared Frobenius norms."""
    return sum(float((matrix**2).sum()) for matrix in matrices)


def random_factors(network: Network, rank: int, seed: int) -> tuple[Matrix, Matrix]:
    """A positive random start. A microbe mixes its diseases' draws, so equal profiles start equal."""
    diseases, mixed = np.random.default_rng(seed).uniform(0.01, 1, (2, len(network.known) + 1, rank)) / np.sqrt(rank)
    return diseases[1:], 0.9 * normalise_rows(network.known.T) @ mixed[1:] + 0.1 * mixed[0]


@entrywise
def rescaled(factor: Matrix, numerator: Matrix, denominator: Matrix) -> Matrix:
    """A multiplicative update. The floor keeps an entry from sticking at 0, and the arithmetic off denormals."""
    updated = factor * numerator / (denominator + 1e-100)
    return np.maximum(updated, 1e-50, out=updated)


def graph_regularised_nmf(
    network: Network,
    target: Matrix,
    graphs: tuple[Matrix, Matrix],
    start: tuple[Matrix, Matrix],
    ridge: float,
    rounds: int,
) -> tuple[Matrix, Matrix]:
    """Non-negative factors of `target` that vary little along the weighted graphs (the survey's equation 21)."""
    (diseases, microbes), (w, h) = graphs, start
    # The ridge and the Laplacian's degrees both multiply a node's own factors.
    own_w = ridge + diseases.sum(axis=1, keepdims=True)
    own_h = ridge + microbes.sum(axis=1, keepdims=True)

    def objective() -> float:
        penalties = (w * (own_w * w - diseases @ w)).sum() + (h * (own_h * h - microbes @ h)).sum()
        return squared_norm(target - w @ h.T) + penalties

    for _ in range(rounds):
        h = rescaled(h, target.T @ w + microbes @ h, h @ (w.T @ w) + own_h * h)
        w = rescaled(w, target @ h + diseases @ w, w @ (h.T @ h) + own_w * w)
        network.watch(objective)
    return w, h


def shrink(matrix: Matrix, by: float, symmetric: bool = False) -> Matrix:
    """Singular value thresholding: each singular value made smaller `by` this much, or 0."""

    def soft_threshold(values: Matrix) -> Matrix:
        return np.sign(values) * np.maximum(np.abs(values) - by, 0)

    return map_eigenvalues(matrix, soft_threshold) if symmetric else map_singular_values(matrix, soft_threshold)
