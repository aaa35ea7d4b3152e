"""GRNMFHMDA: WKNKN, then the survey's equation 21."""

from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Method, Network, Paper, Recipe, Twins, parameter
from mdalib.methods.factors import graph_nmf, random_factors
from mdalib.similarity.adjust import knn
from mdalib.similarity.graph import divide, nearest, without_diagonal


def wknkn(similarity: Matrix, known: Matrix, k: int, decay: float) -> Matrix:
    """Each profile estimated from its `k` nearest that have a pair, the nth weighted by `decay ** (n - 1)`."""
    usable = without_diagonal(similarity) * known.any(axis=1)
    within = [nearest(usable, n) for n in range(1, k + 1)]
    weights = sum(decay**n * place for n, place in enumerate(np.diff(within, axis=0, prepend=0)))
    return divide((weights * usable) @ known, (within[-1] * usable).sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class GRNMFHMDA(Method):
    """Fill the zeros from each node's nearest known neighbours, then find smooth non-negative factors.

    Our choice: the default values, and graphs as in the `knn` adjustment.
    """

    paper = Paper("He et al.", 2018, "Frontiers in Microbiology 9:2560")
    fidelity, twins, squares = "reconstructed", Twins.ALIKE, 20

    rank: int = parameter(20, between=(2, 100), about="number of factors")
    neighbours: int = parameter(5, between=(1, 10), about="nearest neighbours, for filling and in the graphs")
    decay: float = parameter(0.7, between=(0, 1), about="weight of each further neighbour")
    ridge: float = parameter(0.5, between=(0, 5), about="Tikhonov penalty")
    smoothing: float = parameter(0.1, between=(0, 5), about="weight of the two graph terms")
    rounds: int = parameter(100, between=(10, 2000), log=True, about="multiplicative updates", tune=False)
    disease_similarity: Recipe = "mean(gip, symptom)"

    def score(self, network: Network) -> Matrix:
        known, diseases, microbes = network.known, network.diseases, network.microbes
        guess = (
            wknkn(diseases, known, self.neighbours, self.decay)
            + wknkn(microbes, known.T, self.neighbours, self.decay).T
        )
        graphs = self.smoothing * knn(diseases, self.neighbours), self.smoothing * knn(microbes, self.neighbours)
        start = random_factors(network, self.rank, self.seed)
        w, h = graph_nmf(network, np.maximum(known, guess / 2), graphs, start, self.ridge, self.rounds)
        return w @ h.T
