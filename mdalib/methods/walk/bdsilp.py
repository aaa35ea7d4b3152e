"""BDSILP: the survey's equation 16."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Memory, Method, Network, Paper, Recipe, parameter
from mdalib.methods.propagation import random_walk_with_restart
from mdalib.similarity.graph import normalise_symmetrically


@dataclass(frozen=True)
class BDSILP(Method):
    """Spread the known pairs to convergence on each side's integrated similarity, and weigh the two.

    Our choice: each similarity is a plain mean of three, and the default values are ours.
    """

    paper = Paper("Zhang et al.", 2018, "IEEE Access 6:38052")
    fidelity = "reconstructed"
    equations = """
        Pd = restart (I - (1 - restart) Md)^-1 A, with Md = D^-1/2 Sd D^-1/2; Pm likewise   (equation 16)
        F = disease_weight Pd + (1 - disease_weight) Pm
    """
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=4, like_known=4)

    restart: float = parameter(0.7, between=(0.01, 0.99), about="share of its own label that a node keeps")
    disease_weight: float = parameter(0.5, between=(0, 1), about="weight of the disease side")
    disease_similarity: Recipe = "mean(gip, spearman, semantic)"
    microbe_similarity: Recipe = "mean(gip, spearman, semantic_functional)"

    def score(self, network: Network) -> Matrix:
        known = network.known
        # Equation 16, on each side.
        by_diseases = random_walk_with_restart(normalise_symmetrically(network.diseases), known, self.restart)
        by_microbes = random_walk_with_restart(normalise_symmetrically(network.microbes), known.T, self.restart).T
        return self.disease_weight * by_diseases + (1 - self.disease_weight) * by_microbes
