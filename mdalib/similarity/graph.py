"""Normalising a matrix and finding its nearest neighbours. A zero row or column stays zero."""

import numpy as np

from mdalib.algebra.blocks import kth_largest
from mdalib.algebra.merged import entrywise
from mdalib.ties import TOLERANCE

Matrix = np.ndarray


@entrywise
def divide(top: Matrix | float, bottom: Matrix) -> Matrix:
    """`top / bottom`, and 0 where `bottom` is 0."""
    return top / np.where(bottom == 0, np.inf, bottom)


def normalise_rows(matrix: Matrix) -> Matrix:
    """Each row divided by its sum."""
    return divide(matrix, matrix.sum(axis=1, keepdims=True))


def normalise_columns(matrix: Matrix) -> Matrix:
    """Each column divided by its sum."""
    return divide(matrix, matrix.sum(axis=0))


def normalise_symmetrically(similarity: Matrix) -> Matrix:
    """`D^-1/2 S D^-1/2`, with the row sums in `D`."""
    scale = divide(1, np.sqrt(similarity.sum(axis=1)))
    normalised = scale[:, None] * similarity
    normalised *= scale
    return normalised


def unit_rows(matrix: Matrix) -> Matrix:
    """Each row divided by its length, so that their products are cosines."""
    return divide(matrix, np.linalg.norm(matrix, axis=1, keepdims=True))


def with_diagonal(similarity: Matrix, value: Matrix | float) -> Matrix:
    changed = similarity.copy()
    np.fill_diagonal(changed, value)
    return changed


def without_diagonal(similarity: Matrix) -> Matrix:
    return with_diagonal(similarity, 0)


def identity_like(similarity: Matrix) -> Matrix:
    return np.diag(np.ones_like(similarity.diagonal()))


def nearest_neighbours(similarity: Matrix, k: int) -> Matrix:
    """1 for each row's `k` largest entries and 0 elsewhere. Entries tied at the cut share the places left."""
    k = min(k, similarity.shape[1])
    cut = kth_largest(similarity, k)
    slack = TOLERANCE * np.abs(cut)
    above = similarity > cut + slack
    tied = (similarity >= cut - slack) & ~above
    places_left = k - above.sum(axis=1, keepdims=True)
    near = tied * (places_left / tied.sum(axis=1, keepdims=True))
    near += above
    return near
