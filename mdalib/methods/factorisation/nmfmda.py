"""NMFMDA: equations 6 to 10 of its paper."""

from dataclasses import dataclass

import numpy as np

from mdalib.algebra.clusterone import same_cluster
from mdalib.methods import Matrix, Memory, Method, Network, Paper, Recipe, parameter
from mdalib.methods.factors import graph_regularised_nmf, random_factors
from mdalib.similarity.graph import nearest_neighbours

LEAST_SIMILARITY = 0.3  # for an edge of the graph that is clustered


def shared_neighbours(similarity: Matrix) -> Matrix:
    """An edge between each two similar nodes, weighted by the number of others that are similar to both."""
    edges = (similarity >= LEAST_SIMILARITY).astype(float)
    own = edges.diagonal()
    return edges * np.maximum(edges @ edges - own[:, None] - own, 0)


@dataclass(frozen=True)
class NMFMDA(Method):
    """Find non-negative factors that vary little between near neighbours in one cluster.

    Our choice: the edge weights and the clustering of GRNMF's script, which it builds on, since its own equation 5 is
    lost; neighbours tied at the cut share the places left; and 200 rounds.
    """

    paper = Paper("Liu et al.", 2018, "Journal of Computational Biology 25:1385")
    fidelity = "reconstructed"
    equations = "min |A - W H'|^2 + ridge (|W|^2 + |H|^2) + smoothing (tr W' Ld W + tr H' Lm H)   (equation 21)"
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=7, like_known=4)

    rank: int = parameter(38, between=(2, 100), about="number of factors")
    neighbours: int = parameter(5, between=(1, 30), about="nearest neighbours in the graphs")
    ridge: float = parameter(0.6, between=(0, 5), about="Tikhonov penalty")
    smoothing: float = parameter(0.8, between=(0, 5), about="weight of the two graph terms")
    rounds: int = parameter(200, between=(10, 2000), log=True, about="multiplicative updates", tune=False)
    disease_similarity: Recipe = "logistic(gip)"

    def graph(self, similarity: Matrix) -> Matrix:
        """Similarities kept whole for mutual neighbours in one cluster, halved if partly so, and else dropped."""
        together = same_cluster(shared_neighbours(similarity))
        near = nearest_neighbours(similarity, self.neighbours + 1)  # each node is its own nearest
        mutual = near * near.T
        either = near + near.T - mutual
        return similarity * np.where(together, 1 + mutual, either) / 2

    def factors(self, network: Network) -> tuple[Matrix, Matrix]:
        """A row for each disease, and a row for each microbe (the survey's equation 21)."""
        graphs = self.smoothing * self.graph(network.diseases), self.smoothing * self.graph(network.microbes)
        start = random_factors(network, self.rank, self.seed)
        return graph_regularised_nmf(network, network.known, graphs, start, self.ridge, self.rounds)

    def score(self, network: Network) -> Matrix:
        w, h = self.factors(network)
        return w @ h.T
