"""BWNMHMDA: KATZ on a bidirectional weighted network."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Method, Network, Paper, Twins, parameter
from mdalib.methods.numerics import katz
from mdalib.similarity.adjust import knn
from mdalib.similarity.graph import rows


@dataclass(frozen=True)
class BWNMHMDA(Method):
    """Count walks in both directions on a network that favours near neighbours and well-supported pairs.

    Our choice: a known pair's edge from the disease weighs what the disease's other microbes say for it, its edge
    from the microbe likewise, and the two directions are averaged. The default values are ours.
    """

    paper = Paper("Li et al.", 2019, "Frontiers in Microbiology 10:676")
    fidelity, twins, squares = "reconstructed", Twins.ALIKE, 7

    neighbours: int = parameter(5, between=(1, 50), about="nearest neighbours that keep their weight")
    decay: float = parameter(0.5, between=(0, 1), about="multiplier for the other similarities")
    beta: float = parameter(0.1, between=(1e-3, 0.9), log=True, about="damping per step")
    length: int = parameter(3, between=(2, 6), about="edges in the longest walk")

    def score(self, network: Network) -> Matrix:
        known, sides = network.known, (network.diseases, network.microbes)
        diseases, microbes = (rows(knn(side, self.neighbours, self.decay)) for side in sides)
        forth, back = known * (known @ microbes.T), (known * (diseases @ known)).T
        outward = katz(diseases, forth, microbes, self.beta, self.length, back)
        homeward = katz(diseases.T, back.T, microbes.T, self.beta, self.length, forth.T)
        return (outward + homeward) / 2
