"""GRNMFHMDA: WKNKN, then the survey's equation 21."""

from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Memory, Method, Network, Paper, Recipe, parameter
from mdalib.methods.factors import graph_regularised_nmf, random_factors
from mdalib.similarity.adjust import knn
from mdalib.similarity.graph import divide, nearest_neighbours, without_diagonal


def wknkn(similarity: Matrix, known: Matrix, k: int, decay: float) -> Matrix:
    """Each profile estimated from its `k` nearest that have a pair, the nth weighted by `decay ** (n - 1)`."""
    usable = without_diagonal(similarity) * known.any(axis=1)
    weights = near = nearest_neighbours(usable, 1)
    for n in range(2, k + 1):
        nearer, near = near, nearest_neighbours(usable, n)
        weights = weights + decay ** (n - 1) * (near - nearer)
    return divide((weights * usable) @ known, (near * usable).sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class GRNMFHMDA(Method):
    """Fill the zeros from each node's nearest known neighbours, then find smooth non-negative factors.

    Our choice: the default values, and graphs as in the `knn` adjustment.
    """

    paper = Paper("He et al.", 2018, "Frontiers in Microbiology 9:2560")
    fidelity = "reconstructed"
    equations = """
        min |Y - W H'|^2 + ridge (|W|^2 + |H|^2) + smoothing (tr W' Ld W + tr H' Lm H)   (equation 21)
        Y = max(A, WKNKN's estimate)
    """
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=7, like_known=4)

    rank: int = parameter(20, between=(2, 100), about="number of factors")
    neighbours: int = parameter(5, between=(1, 10), about="nearest neighbours, for filling and in the graphs")
    decay: float = parameter(0.7, between=(0, 1), about="weight of each further neighbour")
    ridge: float = parameter(0.5, between=(0, 5), about="Tikhonov penalty")
    smoothing: float = parameter(0.1, between=(0, 5), about="weight of the two graph terms")
    rounds: int = parameter(100, between=(10, 2000), log=True, about="multiplicative updates", tune=False)
    disease_similarity: Recipe = "mean(gip, symptom)"

    def score(self, network: Network) -> Matrix:
        known, diseases, microbes = network.known, network.diseases, network.microbes
        by_diseases = wknkn(diseases, known, self.neighbours, self.decay)
        by_microbes = wknkn(microbes, known.T, self.neighbours, self.decay).T
        filled = np.maximum(known, (by_diseases + by_microbes) / 2)
        graphs = self.smoothing * knn(diseases, self.neighbours), self.smoothing * knn(microbes, self.neighbours)
        start = random_factors(network, self.rank, self.seed)
        w, h = graph_regularised_nmf(network, filled, graphs, start, self.ridge, self.rounds)  # equation 21
        return w @ h.T
