"""Normalising a matrix and finding its nearest neighbours. A zero row or column stays zero."""

import numpy as np

from mdalib.ties import TOLERANCE

Matrix = np.ndarray


def divide(top: Matrix | float, bottom: Matrix) -> Matrix:
    """`top / bottom`, and 0 where `bottom` is 0."""
    return top / np.where(bottom == 0, np.inf, bottom)


def rows(matrix: Matrix) -> Matrix:
    """Each row divided by its sum."""
    return divide(matrix, matrix.sum(axis=1, keepdims=True))


def columns(matrix: Matrix) -> Matrix:
    """Each column divided by its sum."""
    return divide(matrix, matrix.sum(axis=0))


def symmetric(similarity: Matrix) -> Matrix:
    """`D^-1/2 S D^-1/2`, with the row sums in `D`."""
    scale = divide(1, np.sqrt(similarity.sum(axis=1)))
    return scale[:, None] * similarity * scale


def unit_rows(matrix: Matrix) -> Matrix:
    """Each row divided by its length, so that their products are cosines."""
    return divide(matrix, np.linalg.norm(matrix, axis=1, keepdims=True))


def without_diagonal(similarity: Matrix) -> Matrix:
    return similarity - np.diag(similarity.diagonal())


def nearest(similarity: Matrix, k: int, sizes: Matrix | None = None) -> Matrix:
    """1 for each row's `k` largest entries and 0 elsewhere. Entries tied at the cut share the places left.

    With `sizes`, each column stands for that many equal ones.
    """
    full = similarity if sizes is None else np.repeat(similarity, sizes.astype(int), axis=1)
    k = min(k, full.shape[1])
    cut = np.partition(full, -k, axis=1)[:, [-k]]
    slack = TOLERANCE * np.abs(cut)
    above, tied = similarity > cut + slack, np.abs(similarity - cut) <= slack
    counts = np.ones(similarity.shape[1]) if sizes is None else sizes
    return above + tied * ((k - above @ counts) / (tied @ counts))[:, None]
