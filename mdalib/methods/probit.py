"""The probit likelihood's slope."""

import numpy as np
import scipy

from mdalib.methods import Matrix


def hazard(margins: Matrix) -> Matrix:
    """The normal density over its distribution function, without overflow far from 0."""
    return np.sqrt(2 / np.pi) / scipy.special.erfcx(-margins / np.sqrt(2))
