"""Ways to combine similarities. Where one is not known, the others stand undiluted."""

import numpy as np

from mdalib.algebra.merged import entrywise
from mdalib.similarity.graph import Matrix, identity_like, nearest_neighbours, normalise_rows


@entrywise
def mean(*similarities: Matrix) -> Matrix:
    """The average of those that are known."""
    total, count = np.zeros_like(similarities[0]), np.zeros(similarities[0].shape, np.uint8)
    for similarity in similarities:
        is_known = ~np.isnan(similarity)
        np.add(total, similarity, out=total, where=is_known)
        count += is_known
    with np.errstate(invalid="ignore"):
        return np.divide(total, count, out=total)


@entrywise
def blend(base: Matrix, other: Matrix) -> Matrix:
    """The average where the second is above 0, and the first elsewhere."""
    return mean(base, np.where(other > 0, other, np.nan))


def _balanced(similarity: Matrix) -> Matrix:
    normalised = normalise_rows(similarity)
    return (normalised + normalised.T) / 2


def snf(*similarities: Matrix, k: int = 4, rounds: int = 5) -> Matrix:
    """Similarity network fusion: each network diffuses the others through its own nearest neighbours."""
    average, identity = mean(*similarities), identity_like(similarities[0])
    filled = [np.fmax(np.where(np.isnan(similarity), average, similarity), 0) for similarity in similarities]
    views = [_balanced(similarity) for similarity in filled]
    neighbourhoods = [normalise_rows(view * nearest_neighbours(view, k)) for view in views]
    for _ in range(rounds):
        total = sum(views)
        others = [(total - view) / (len(views) - 1) for view in views]
        views = [near @ other @ near.T + identity for near, other in zip(neighbourhoods, others, strict=True)]
    fused = normalise_rows(sum(views[1:], views[0]))
    return np.where(np.isnan(average), np.nan, (fused + fused.T + identity) / 2)
