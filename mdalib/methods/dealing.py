"""Dealing records into folds, for the protocols and for the hold-outs inside a method."""

import numpy as np


def deal(groups: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """Each record's fold. A group stays together, the folds get equally many groups, and group -1 is in none."""
    return np.append(rng.permutation(groups.max(initial=-1) + 1) % folds, -1)[groups]
