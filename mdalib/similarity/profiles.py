"""Measures on the association matrix itself: equations 1 to 4 of the survey (Wen et al.)."""

from dataclasses import replace

import numpy as np

from mdalib.similarity.graph import Matrix, divide
from mdalib.similarity.side import Side


def _min_max(matrix: Matrix) -> Matrix:
    matrix -= matrix.min()
    matrix /= matrix.max() or 1
    return matrix


def gip(side: Side, bandwidth: float = 1.0) -> Matrix:
    """The Gaussian interaction profile kernel: alike if the profiles differ in few places (equation 1)."""
    if side.denoised is not None:
        side = replace(side, profiles=side.denoised)
    degrees = side.profiles**2 @ side.widths
    # In place, since this may be the largest array that a method holds.
    kernel = side.overlap(2.0)
    kernel -= degrees
    kernel -= degrees[:, None]
    kernel *= bandwidth / (degrees @ side.sizes / side.sizes.sum() or 1)
    return np.exp(kernel, out=kernel)


def cosine(side: Side) -> Matrix:
    """The cosine of the angle between two profiles, scaled to 0-1 (equation 2)."""
    lengths = np.sqrt(side.degrees)
    return _min_max(divide(side.overlap(), np.outer(lengths, lengths)))


def spearman(side: Side) -> Matrix:
    """The rank correlation of two profiles, scaled to 0-1 (equation 3)."""
    # Ranks of 0s and 1s are a linear function of them, so this is Pearson's correlation.
    degrees, length = side.degrees, side.widths.sum()
    spread = np.sqrt(degrees * (length - degrees))
    return _min_max(divide(length * side.overlap() - np.outer(degrees, degrees), np.outer(spread, spread)))


def neighbour(side: Side, balance: float = 0.5) -> Matrix:
    """Shared partners, the rarer counting more (equation 4, averaged over its two directions)."""
    shared = side.overlap(divide(1, side.sizes @ side.profiles))
    one_way = np.exp(divide(shared, np.outer(side.degrees**balance, side.degrees ** (1 - balance))))
    return (one_way + one_way.T) / 2
