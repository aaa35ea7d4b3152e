"""The tie rule: scores within a relative 1e-9 are equal, so that rounding and row order decide nothing."""

import numpy as np

TOLERANCE = 1e-9


def standing(scores: np.ndarray, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each score, how many of `among` beat it and how many tie with it."""
    slack = TOLERANCE * np.abs(scores)
    if len(scores) == 1:  # as in each fold of leave-one-out, where counting is quicker than sorting
        above = np.count_nonzero(among > scores + slack)
        return np.array([above]), np.array([np.count_nonzero(among >= scores - slack) - above])
    ordered = np.sort(among)
    through = ordered.searchsorted(scores + slack, "right")
    return len(ordered) - through, through - ordered.searchsorted(scores - slack, "left")


def share_beaten(scores: np.ndarray, among: np.ndarray) -> np.ndarray:
    """The share of `among` that each score beats, a tie counting half. Its mean is the AUC."""
    above, tied = standing(scores, among)
    return 1 - (above + tied / 2) / len(among)


def chance_within(top: float | np.ndarray, above: np.ndarray, group: np.ndarray) -> np.ndarray:
    """The chance of a place in the first `top`, for one of a tied `group` that has `above` ahead of it."""
    return np.clip((top - above) / group, 0, 1)


def best_first(scores: np.ndarray) -> np.ndarray:
    """Positions from the highest score down; tied scores keep their order."""
    return np.argsort(standing(scores, scores)[0], kind="stable")
