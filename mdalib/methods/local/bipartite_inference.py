"""Inference on a bipartite network, with the survey's equations 4 and 5 as kernels."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Method, Network, Paper, Recipe, Twins, parameter
from mdalib.methods.numerics import smooth


@dataclass(frozen=True)
class BipartiteInference(Method):
    """Fit a kernel ridge regression on each side, with shared neighbours and shared genes as the kernels.

    Our choice: kernels are scaled to a unit diagonal and averaged, and the default values are ours.
    """

    paper = Paper("Wang et al.", 2018, "Current Bioinformatics 13:141")
    fidelity, twins, squares = "reconstructed", Twins.MERGED, 5

    ridge: float = parameter(1.0, between=(0.01, 100), log=True, about="penalty on large coefficients")
    disease_weight: float = parameter(0.5, between=(0, 1), about="weight of the disease side")
    disease_similarity: Recipe = "mean(unit(neighbour), unit(gene))"
    microbe_similarity: Recipe = "unit(neighbour)"

    def score(self, network: Network) -> Matrix:
        known = network.known
        by_diseases = known - smooth(network.diseases / self.ridge, known)  # K (K + ridge I)^-1 A
        by_microbes = known - smooth(network.microbes / self.ridge, known.T).T
        return self.disease_weight * by_diseases + (1 - self.disease_weight) * by_microbes
