"""NRLMF: neighbourhood regularised logistic matrix factorisation."""

from dataclasses import dataclass

import numpy as np
import scipy

from mdalib.methods import Matrix, Method, Network, Paper, parameter
from mdalib.methods.factors import random_factors
from mdalib.methods.numerics import laplacian
from mdalib.similarity.graph import nearest, rows, without_diagonal


@dataclass(frozen=True)
class NRLMF(Method):
    """Fit logistic factors in which a known pair counts five times and near neighbours stay close.

    Our choice: the penalties, the rank and the learning rate.
    """

    paper = Paper("Liu et al.", 2016, "drug-target prediction")
    fidelity, squares = "reconstructed", 7  # AdaGrad magnifies rounding, so equivalent folds are not shared

    rank: int = parameter(30, between=(2, 100), about="number of factors")
    importance: float = parameter(5.0, between=(1, 20), log=True, about="weight of a known pair")
    neighbours: int = parameter(5, between=(1, 30), about="nearest neighbours in the graphs")
    ridge: float = parameter(2.0, between=(0.03, 30), log=True, about="Tikhonov penalty")
    smoothing: float = parameter(0.25, between=(0.01, 10), log=True, about="weight of the two graph terms")
    rounds: int = parameter(100, between=(10, 1000), log=True, about="AdaGrad steps", tune=False)

    def _near(self, similarity: Matrix, among: Matrix | float = 1.0) -> Matrix:
        others = without_diagonal(similarity) * among
        return others * nearest(others, self.neighbours)

    def score(self, network: Network) -> Matrix:
        known, sides = network.known, (network.diseases, network.microbes)
        graphs = [self._near(side) for side in sides]
        penalties = [self.ridge * np.eye(len(g)) + self.smoothing * laplacian(g + g.T) for g in graphs]
        factors = [part - 0.5 / np.sqrt(self.rank) for part in random_factors(network, self.rank, self.seed)]
        history, positives = [np.zeros_like(part) for part in factors], self.importance * known
        weights = 1 - known + positives

        def objective() -> float:
            logits = factors[0] @ factors[1].T
            rough = sum(np.vdot(part, penalty @ part) for part, penalty in zip(factors, penalties, strict=True))
            return np.sum(weights * np.logaddexp(0, logits) - positives * logits) + rough / 2

        for _ in range(self.rounds):
            for side in (0, 1):
                error = weights * scipy.special.expit(factors[0] @ factors[1].T) - positives
                slope = (error.T if side else error) @ factors[1 - side] + penalties[side] @ factors[side]
                history[side] += slope**2
                factors[side] -= 0.1 * slope / np.sqrt(history[side] + 1e-12)
            network.watch(objective)
        for side, has_pair in enumerate((known.sum(axis=1) > 0, network.microbe_degrees > 0)):
            factors[side][~has_pair] = rows(self._near(sides[side], has_pair)[~has_pair]) @ factors[side]
        return scipy.special.expit(factors[0] @ factors[1].T)
