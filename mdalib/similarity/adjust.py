"""Ways to reshape one similarity."""

import numpy as np

from mdalib.algebra.merged import entrywise
from mdalib.similarity.graph import Matrix, divide, nearest_neighbours, with_diagonal


@entrywise
def logistic(similarity: Matrix, c: float = 15.0) -> Matrix:
    """Push weak similarities towards 0 and strong ones towards 1."""
    return 1 / (1 + 9999 * np.exp(-c * similarity))


def knn(similarity: Matrix, k: int = 5, decay: float = 0.0) -> Matrix:
    """Keep mutual nearest neighbours, multiply strangers by `decay`, and put one-sided neighbours half way."""
    # A node is not its own neighbour, and an unknown similarity is the farthest of all.
    near = nearest_neighbours(with_diagonal(np.fmax(similarity, -1), -1), k)
    np.fill_diagonal(near, 1)
    near = (near + near.T) / 2
    return (decay + (1 - decay) * near) * similarity


def unit(similarity: Matrix) -> Matrix:
    """Scale so that everything is 1 to itself and at most 1 to others."""
    own = np.sqrt(similarity.diagonal())
    return np.minimum(divide(similarity, np.outer(own, own)), 1)
