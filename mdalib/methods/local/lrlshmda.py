"""LRLSHMDA: the survey's equation 20."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Memory, Method, Network, Paper, Recipe, parameter
from mdalib.methods.propagation import normalised_laplacian, regularised_least_squares


@dataclass(frozen=True)
class LRLSHMDA(Method):
    """On each side, fit scores that stay near the known pairs and vary little between similar nodes."""

    paper = Paper("Wang et al.", 2017, "Scientific Reports 7:7601")
    fidelity = "reproduced"
    equations = """
        Fd = (I + smoothing Ld)^-1 A, with Ld = I - D^-1/2 Sd D^-1/2; Fm likewise   (equation 20)
        F = disease_weight Fd + (1 - disease_weight) Fm
    """
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=4, like_known=5)

    smoothing: float = parameter(1.0, between=(0.01, 100), log=True, about="penalty on differences between neighbours")
    disease_weight: float = parameter(0.5, between=(0, 1), about="weight of the disease side")
    disease_similarity: Recipe = "logistic(gip)"

    def score(self, network: Network) -> Matrix:
        known = network.known
        # Equation 20, on each side.
        by_diseases = regularised_least_squares(normalised_laplacian(network.diseases), self.smoothing, known)
        by_microbes = regularised_least_squares(normalised_laplacian(network.microbes), self.smoothing, known.T).T
        return self.disease_weight * by_diseases + (1 - self.disease_weight) * by_microbes
