"""Measures on the association matrix itself: equations 1 to 4 of the survey (Wen et al.)."""

import numpy as np

from mdalib.algebra.merged import entrywise
from mdalib.similarity.graph import Matrix, divide
from mdalib.similarity.side import Side


def _min_max(matrix: Matrix) -> Matrix:
    matrix -= matrix.min()
    matrix /= matrix.max() or 1
    return matrix


@entrywise
def _gaussian(products: Matrix, row_norms: Matrix, column_norms: Matrix, gamma: float) -> Matrix:
    """`exp(-gamma |x - y|^2)`, from `x . y` and the squared norms. In place, since the array may be huge."""
    products *= 2
    products -= column_norms
    products -= row_norms
    products *= gamma
    return np.exp(products, out=products)


def gip(side: Side, bandwidth: float = 1.0) -> Matrix:
    """The Gaussian interaction profile kernel: alike if the profiles differ in few places (equation 1)."""
    profiles = side.profiles if side.denoised is None else side.denoised
    products = profiles @ profiles.T
    squared_norms = products.diagonal().copy()
    gamma = bandwidth / (squared_norms.mean() or 1)
    return _gaussian(products, squared_norms[:, None], squared_norms, gamma)


def cosine(side: Side) -> Matrix:
    """The cosine of the angle between two profiles, scaled to 0-1 (equation 2)."""
    lengths = np.sqrt(side.degrees)
    return _min_max(divide(side.overlap(), np.outer(lengths, lengths)))


def spearman(side: Side) -> Matrix:
    """The rank correlation of two profiles, scaled to 0-1 (equation 3)."""
    # Ranks of 0s and 1s are a linear function of them, so this is Pearson's correlation.
    degrees, length = side.degrees, side.profiles.shape[1]
    covariance = length * side.overlap()
    covariance -= np.outer(degrees, degrees)
    inverse_spread = divide(1, np.sqrt(degrees * (length - degrees)))
    covariance *= np.outer(inverse_spread, inverse_spread)
    return _min_max(covariance)


def neighbour(side: Side, balance: float = 0.5) -> Matrix:
    """Shared partners, the rarer counting more (equation 4, averaged over its two directions)."""
    profiles, degrees = side.profiles, side.degrees
    shared = divide(profiles, profiles.sum(axis=0)) @ profiles.T
    shared *= np.outer(divide(1, degrees**balance), divide(1, degrees ** (1 - balance)))
    shared = np.exp(shared)
    return (shared + shared.T) / 2
