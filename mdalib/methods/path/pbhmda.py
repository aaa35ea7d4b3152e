"""PBHMDA: the survey's equations 10 and 11."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Method, Network, Paper, Twins, parameter
from mdalib.similarity.graph import without_diagonal


@dataclass(frozen=True)
class PBHMDA(Method):
    """Sum the simple paths of up to three edges, each the product of its weights raised to a power."""

    paper = Paper("Huang et al.", 2017, "Frontiers in Microbiology 8:233")
    fidelity, twins, squares = "specified", Twins.ALIKE, 5

    decay: float = parameter(2.26, between=(0.5, 10), about="exponent per edge of a path")
    threshold: float = parameter(0.5, between=(0, 1), about="weakest similarity that is an edge")

    def score(self, network: Network) -> Matrix:
        known, sides = network.known, (network.diseases, network.microbes)
        edges = [without_diagonal(side * (side >= self.threshold - 1e-9)) for side in sides]
        d2, m2 = (side ** (2 * self.decay) for side in edges)
        d3, m3 = (side ** (3 * self.decay) for side in edges)
        walks = d3 @ d3 @ known + (d3 @ known + known @ m3) @ m3 + known @ known.T @ known
        # A walk of three edges repeats a node only by going out and back, and then it uses the pair's own edge.
        loops = (
            (d3**2).sum(axis=1)[:, None] + (m3**2).sum(axis=0) + network.disease_degrees + network.microbe_degrees - 1
        )
        return known + d2 @ known + known @ m2 + walks - known * loops
