"""KATZHMDA: the survey's equations 8 and 9."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Memory, Method, Network, Paper, Recipe, parameter
from mdalib.methods.propagation import Heterogeneous, count_walks


@dataclass(frozen=True)
class KATZHMDA(Method):
    """Count short walks between a disease and a microbe, damping the longer ones."""

    paper = Paper("Chen et al.", 2016, "Bioinformatics 33:733")
    fidelity = "reproduced"
    equations = "F = beta A + beta^2 (Sd A + A Sm) + ...   (equations 8 and 9)"
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=1, like_known=6)

    beta: float = parameter(0.01, between=(1e-4, 0.5), log=True, about="damping per step")
    length: int = parameter(2, between=(2, 6), about="edges in the longest walk")
    disease_similarity: Recipe = "logistic(gip)"

    def score(self, network: Network) -> Matrix:
        known, diseases, microbes = network.known, network.diseases, network.microbes
        # Equation 9, as far as the paper takes it: one edge, or two by way of a similar disease or a similar microbe.
        scores = self.beta * known + self.beta**2 * (diseases @ known + known @ microbes)
        for length in range(3, self.length + 1):  # longer walks, on the network of equation 8
            scores += self.beta**length * count_walks(Heterogeneous(diseases, known, known.T, microbes), length)
        return scores
