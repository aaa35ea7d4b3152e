"""Inference on a bipartite network, with the survey's equations 4 and 5 as kernels."""

from dataclasses import dataclass

from mdalib.algebra.linear import solve_shifted
from mdalib.methods import Matrix, Memory, Method, Network, Paper, Recipe, parameter


@dataclass(frozen=True)
class BipartiteInference(Method):
    """Fit a kernel ridge regression on each side, with shared neighbours and shared genes as the kernels.

    Our choice: kernels are scaled to a unit diagonal and averaged, and the default values are ours.
    """

    paper = Paper("Wang et al.", 2018, "Current Bioinformatics 13:141")
    fidelity = "reconstructed"
    equations = "F = w Sd (Sd + ridge I)^-1 A + (1 - w) A (Sm + ridge I)^-1 Sm, with w = disease_weight"
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=4, like_known=5)

    ridge: float = parameter(1.0, between=(0.01, 100), log=True, about="penalty on large coefficients")
    disease_weight: float = parameter(0.5, between=(0, 1), about="weight of the disease side")
    disease_similarity: Recipe = "mean(unit(neighbour), unit(gene))"
    microbe_similarity: Recipe = "unit(neighbour)"

    def _kernel_ridge(self, kernel: Matrix, labels: Matrix) -> Matrix:
        """`K (K + ridge I)^-1 A`, which is `A - (I + K / ridge)^-1 A`."""
        return labels - solve_shifted(kernel, 1 / self.ridge, labels)

    def score(self, network: Network) -> Matrix:
        by_diseases = self._kernel_ridge(network.diseases, network.known)
        by_microbes = self._kernel_ridge(network.microbes, network.known.T).T
        return self.disease_weight * by_diseases + (1 - self.disease_weight) * by_microbes
