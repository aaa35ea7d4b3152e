"""WMGHMDA: weighted meta-graphs."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Memory, Method, Network, Paper, Recipe, parameter


@dataclass(frozen=True)
class WMGHMDA(Method):
    """Add up six patterns of up to three edges; two of them need two branches to agree.

    Our choice: the six patterns below, each damped by its length.
    """

    paper = Paper("Long and Luo", 2019, "BMC Bioinformatics 20:541")
    fidelity = "reconstructed"
    equations = "F = A + damping (Sd A + A Sm) + damping^2 (A A' A + (Sd * A A') A + A (Sm * A' A))"
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=5, like_known=6)

    damping: float = parameter(0.1, between=(1e-3, 1), log=True, about="weight of each further edge")
    disease_similarity: Recipe = "mean(gip, semantic)"
    microbe_similarity: Recipe = "mean(gip, functional)"

    def score(self, network: Network) -> Matrix:
        known, diseases, microbes = network.known, network.diseases, network.microbes
        shared_microbes, shared_diseases = known @ known.T, known.T @ known
        two_edges = diseases @ known + known @ microbes
        three_edges = shared_microbes @ known
        two_branches = (diseases * shared_microbes) @ known + known @ (microbes * shared_diseases)
        return known + self.damping * two_edges + self.damping**2 * (three_edges + two_branches)
