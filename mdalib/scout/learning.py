"""The two small models that Scout fits. Both start from a prior, so they stay sensible on little data."""

import numpy as np
import scipy

from mdalib.similarity.graph import Matrix


def rank_weights(features: list[Matrix], found: list[Matrix], prior: Matrix, ridge: float) -> Matrix:
    """Weights under which each list's found items are likeliest, by a softmax over the list.

    A list counts by the root of its finds, so that a few long ones do not decide.
    """
    if not features:
        return prior
    table, lengths = np.concatenate(features), [len(own) for own in found]
    starts, owner = np.cumsum([0, *lengths[:-1]]), np.repeat(np.arange(len(found)), lengths)
    importance = np.sqrt([own.sum() for own in found])
    target = np.concatenate([own / np.sqrt(own.sum()) for own in found]) @ table

    def loss(weights: Matrix) -> tuple[float, Matrix]:
        scores, gap = table @ weights, weights - prior
        totals = np.logaddexp.reduceat(scores, starts)
        chances = np.exp(scores - totals[owner]) * importance[owner]
        cross_entropy = importance @ totals - target @ weights
        gradient = chances @ table - target + ridge * gap
        return cross_entropy + ridge * gap @ gap / 2, gradient

    return scipy.optimize.minimize(loss, prior, jac=True, method="L-BFGS-B").x


def logistic_weights(table: Matrix, found: Matrix, counts: Matrix, prior: Matrix, ridge: float = 1.0) -> Matrix:
    """Logistic regression, each row standing for `counts` like it."""

    def loss(weights: Matrix) -> tuple[float, Matrix]:
        logits, gap = table @ weights, weights - prior
        slope = (counts * (scipy.special.expit(logits) - found)) @ table + ridge * gap
        return counts @ (np.logaddexp(0, logits) - found * logits) + ridge * gap @ gap / 2, slope

    return scipy.optimize.minimize(loss, prior, jac=True, method="L-BFGS-B").x
