"""NRLMF: neighbourhood regularised logistic matrix factorisation."""

from dataclasses import dataclass

import numpy as np
import scipy

from mdalib.methods import Matrix, Memory, Method, Network, Paper, parameter
from mdalib.methods.factors import random_factors
from mdalib.methods.propagation import laplacian
from mdalib.similarity.graph import nearest_neighbours, normalise_rows, without_diagonal

LEARNING_RATE = 0.1


def adagrad_step(factors: Matrix, gradient: Matrix, squares: Matrix) -> None:
    """Move the factors in place. `squares` sums each one's squared gradients so far."""
    squares += gradient**2
    factors -= LEARNING_RATE * gradient / np.sqrt(squares + 1e-12)


@dataclass(frozen=True)
class NRLMF(Method):
    """Fit logistic factors in which a known pair counts five times and near neighbours stay close.

    Our choice: the penalties, the rank and the learning rate.
    """

    paper = Paper("Liu et al.", 2016, "drug-target prediction")
    fidelity = "reconstructed"
    equations = "F = 1 / (1 + exp(-U V'))"
    # AdaGrad magnifies rounding, so it does not declare that microbes differ only by their profiles.
    memory = Memory(similarities=7, like_known=8)

    rank: int = parameter(30, between=(2, 100), about="number of factors")
    importance: float = parameter(5.0, between=(1, 20), log=True, about="weight of a known pair")
    neighbours: int = parameter(5, between=(1, 30), about="nearest neighbours in the graphs")
    ridge: float = parameter(2.0, between=(0.03, 30), log=True, about="Tikhonov penalty")
    smoothing: float = parameter(0.25, between=(0.01, 10), log=True, about="weight of the two graph terms")
    rounds: int = parameter(100, between=(10, 1000), log=True, about="AdaGrad steps", tune=False)

    def _neighbours(self, similarity: Matrix) -> Matrix:
        others = without_diagonal(similarity)
        return others * nearest_neighbours(others, self.neighbours)

    def _penalty(self, similarity: Matrix) -> Matrix:
        graph = self._neighbours(similarity)
        return self.ridge * np.eye(len(graph)) + self.smoothing * laplacian(graph + graph.T)

    def _lend(self, factors: Matrix, similarity: Matrix, has_pair: Matrix) -> None:
        """A node with no pair takes the mean factors of its nearest neighbours that have one."""
        lenders = self._neighbours(similarity * has_pair)[~has_pair]
        factors[~has_pair] = normalise_rows(lenders) @ factors

    def score(self, network: Network) -> Matrix:
        known = network.known
        penalty_u, penalty_v = self._penalty(network.diseases), self._penalty(network.microbes)
        u, v = (start - 0.5 / np.sqrt(self.rank) for start in random_factors(network, self.rank, self.seed))
        squares_u, squares_v = np.zeros_like(u), np.zeros_like(v)
        positives = self.importance * known
        weights = 1 - known + positives

        def objective() -> float:
            logits = u @ v.T
            roughness = np.vdot(u, penalty_u @ u) + np.vdot(v, penalty_v @ v)
            return np.sum(weights * np.logaddexp(0, logits) - positives * logits) + roughness / 2

        def errors() -> Matrix:
            return weights * scipy.special.expit(u @ v.T) - positives

        for _ in range(self.rounds):
            adagrad_step(u, errors() @ v + penalty_u @ u, squares_u)
            adagrad_step(v, errors().T @ u + penalty_v @ v, squares_v)
            network.watch(objective)
        self._lend(u, network.diseases, known.sum(axis=1) > 0)
        self._lend(v, network.microbes, known.sum(axis=0) > 0)
        return scipy.special.expit(u @ v.T)
