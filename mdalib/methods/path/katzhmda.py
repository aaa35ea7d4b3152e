"""KATZHMDA: the survey's equations 8 and 9."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Method, Network, Paper, Recipe, Twins, parameter
from mdalib.methods.numerics import katz


@dataclass(frozen=True)
class KATZHMDA(Method):
    """Count short walks between a disease and a microbe, damping the longer ones."""

    paper = Paper("Chen et al.", 2016, "Bioinformatics 33:733")
    fidelity, twins = "reproduced", Twins.MERGED

    beta: float = parameter(0.01, between=(1e-4, 0.5), log=True, about="damping per step")
    length: int = parameter(2, between=(2, 6), about="edges in the longest walk")
    disease_similarity: Recipe = "logistic(gip)"

    def score(self, network: Network) -> Matrix:
        back = (network.known * network.sizes).T
        return katz(network.diseases, network.known, network.microbes.T, self.beta, self.length, back)
