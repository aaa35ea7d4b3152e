"""NGRHMDA: the survey's equation 18, and two-step diffusion."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Method, Network, Paper, Twins, parameter
from mdalib.similarity.graph import columns, divide


@dataclass(frozen=True)
class NGRHMDA(Method):
    """Average a vote of similar diseases and microbes with a two-step diffusion of resources.

    Our choice: the two parts are averaged as they are. The survey does not say how they are scaled.
    """

    paper = Paper("Huang et al.", 2017, "Journal of Translational Medicine 15:209")
    fidelity, twins, squares = "reconstructed", Twins.MERGED, 1
    tables = 10

    graph_weight: float = parameter(0.5, between=(0, 1), about="weight of the diffusion")

    def score(self, network: Network) -> Matrix:
        known, sizes = network.known, network.sizes
        by_diseases, by_microbes = network.diseases @ known, known @ network.microbes.T
        vote = (by_diseases / len(known) + by_microbes / sizes.sum()) / 2
        first, second = (
            (known * sizes) @ columns(edges).T @ divide(edges, edges @ sizes[:, None])
            for edges in (by_diseases, by_microbes)
        )
        return (1 - self.graph_weight) * vote + self.graph_weight * (first + second) / 2
