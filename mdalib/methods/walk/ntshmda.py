"""NTSHMDA: walks that prefer well-supported pairs."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Method, Network, Paper, Recipe, Twins, parameter
from mdalib.methods.numerics import transitions, walk_from_diseases


@dataclass(frozen=True)
class NTSHMDA(Method):
    """Mix two walks whose known pairs are reweighted, by similar microbes in one and similar diseases in the other.

    Our choice: the disease and each of its known microbes are seeds of equal weight.
    """

    paper = Paper("Luo and Long", 2018, "IEEE/ACM TCBB, doi:10.1109/TCBB.2018.2883041")
    fidelity, twins, squares = "reconstructed", Twins.ALIKE, 6

    restart: float = parameter(0.7, between=(0.01, 0.99), about="chance of starting again")
    jump: float = parameter(0.9, between=(0.01, 0.99), about="chance of crossing a known pair")
    microbe_weight: float = parameter(0.8, between=(0, 1), about="weight of the walk reweighted by microbes")
    microbe_seeds: float = parameter(0.5, between=(0, 1), about="weight of each known microbe as a seed")
    disease_similarity: Recipe = "logistic(gip)"

    def score(self, network: Network) -> Matrix:
        known, diseases, microbes = network.known, network.diseases, network.microbes
        by_microbes, by_diseases = (
            walk_from_diseases(
                transitions(diseases, known * support, microbes, self.jump), known, self.restart, self.microbe_seeds
            )
            for support in (known @ microbes, diseases @ known)
        )
        return self.microbe_weight * by_microbes + (1 - self.microbe_weight) * by_diseases
