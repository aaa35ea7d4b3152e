"""The probit likelihood."""

import numpy as np
import scipy

from mdalib.algebra.merged import entrywise
from mdalib.methods import Matrix


def probit_loss(labels: Matrix, scores: Matrix) -> float:
    """The negative log-likelihood of labels that are -1 or 1."""
    return -scipy.special.log_ndtr(labels * scores).sum()


@entrywise
def probit_gradient(labels: Matrix, scores: Matrix) -> Matrix:
    """The log-likelihood's slope: the inverse Mills ratio, written so as not to overflow far from 0."""
    return labels * np.sqrt(2 / np.pi) / scipy.special.erfcx(-labels * scores / np.sqrt(2))
