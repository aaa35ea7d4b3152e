"""Ways to combine similarities. Where one is not known, the others stand undiluted."""

import numpy as np

from mdalib.similarity.graph import Matrix, nearest, rows


def mean(*similarities: Matrix) -> Matrix:
    """The average of those that are known."""
    with np.errstate(invalid="ignore"):
        return np.divide(sum(map(np.nan_to_num, similarities)), sum(~np.isnan(part) for part in similarities))


def blend(base: Matrix, other: Matrix) -> Matrix:
    """The average where the second is above 0, and the first elsewhere."""
    return mean(base, np.where(other > 0, other, np.nan))


def _balanced(similarity: Matrix) -> Matrix:
    normalised = rows(similarity)
    return (normalised + normalised.T) / 2


def snf(*similarities: Matrix, k: int = 4, rounds: int = 5) -> Matrix:
    """Similarity network fusion: each network diffuses the others through its own nearest neighbours."""
    average, identity = mean(*similarities), np.eye(len(similarities[0]))
    views = [_balanced(np.nan_to_num(np.where(np.isnan(part), average, part))) for part in similarities]
    local = [rows(view * nearest(view, k)) for view in views]
    for _ in range(rounds):
        total = sum(views)
        views = [
            near @ (total - view) @ near.T / (len(views) - 1) + identity
            for near, view in zip(local, views, strict=True)
        ]
    fused = rows(np.sum(views, axis=0))
    return np.where(np.isnan(average), np.nan, (fused + fused.T + identity) / 2)
