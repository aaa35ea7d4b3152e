"""NMFMDA: equations 6 to 10 of its paper."""

from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Method, Network, Paper, Recipe, Twins, parameter
from mdalib.methods.factorisation.clusterone import clusters, significant
from mdalib.methods.factors import graph_nmf, random_factors
from mdalib.similarity.graph import nearest

LEAST_SIMILARITY = 0.3  # for an edge of the graph that is clustered


def shared_neighbours(similarity: Matrix, sizes: Matrix) -> Matrix:
    """An edge between each two similar nodes, weighted by the number of others that are similar to both."""
    edges = (similarity >= LEAST_SIMILARITY).astype(float)
    own = edges.diagonal()
    return edges * np.maximum((edges * sizes) @ edges - own[:, None] - own, 0)


@dataclass(frozen=True)
class NMFMDA(Method):
    """Find non-negative factors that vary little between near neighbours in one cluster.

    Our choice: the edge weights and the clustering of GRNMF's script, which it builds on, since its own equation 5 is
    lost; neighbours tied at the cut share the places left; and 200 rounds.
    """

    paper = Paper("Liu et al.", 2018, "Journal of Computational Biology 25:1385")
    fidelity, twins, squares = "reconstructed", Twins.MERGED, 12

    rank: int = parameter(38, between=(2, 100), about="number of factors")
    neighbours: int = parameter(5, between=(1, 30), about="nearest neighbours in the graphs")
    ridge: float = parameter(0.6, between=(0, 5), about="Tikhonov penalty")
    smoothing: float = parameter(0.8, between=(0, 5), about="weight of the two graph terms")
    rounds: int = parameter(200, between=(10, 2000), log=True, about="multiplicative updates", tune=False)
    disease_similarity: Recipe = "logistic(gip)"

    def graph(self, counted: Matrix, sizes: Matrix) -> Matrix:
        """Similarities kept whole for mutual neighbours in one cluster, halved if partly so, and else dropped."""
        similarity = counted / sizes
        near = nearest(similarity, self.neighbours + 1, sizes)  # each node is its own nearest
        mutual, either = near * near.T, near + near.T - near * near.T
        graph = shared_neighbours(similarity, sizes)
        members = significant(clusters(graph, sizes), graph, sizes).astype(float)
        together = members.T @ members > 0
        return counted * np.where(together, 0.5 + 0.5 * mutual, 0.5 * either)

    def factors(self, network: Network) -> tuple[Matrix, Matrix]:
        """A row for each disease, and a row for each microbe."""
        diseases = self.smoothing * self.graph(network.diseases, np.ones(len(network.known)))
        microbes = self.smoothing * self.graph(network.microbes, network.sizes)
        start = random_factors(network, self.rank, self.seed)
        return graph_nmf(network, network.known, (diseases, microbes), start, self.ridge, self.rounds)

    def score(self, network: Network) -> Matrix:
        w, h = self.factors(network)
        return w @ h.T
