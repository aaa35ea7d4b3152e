"""BDSILP: the survey's equation 16."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Method, Network, Paper, Recipe, Twins, parameter
from mdalib.methods.numerics import settle
from mdalib.similarity.graph import symmetric


@dataclass(frozen=True)
class BDSILP(Method):
    """Spread the known pairs to convergence on each side's integrated similarity, and weigh the two.

    Our choice: each similarity is a plain mean of three, and the default values are ours.
    """

    paper = Paper("Zhang et al.", 2018, "IEEE Access 6:38052")
    fidelity, twins, squares = "reconstructed", Twins.ALIKE, 6

    restart: float = parameter(0.7, between=(0.01, 0.99), about="share of its own label that a node keeps")
    disease_weight: float = parameter(0.5, between=(0, 1), about="weight of the disease side")
    disease_similarity: Recipe = "mean(gip, spearman, semantic)"
    microbe_similarity: Recipe = "mean(gip, spearman, semantic_functional)"

    def score(self, network: Network) -> Matrix:
        by_diseases = settle(symmetric(network.diseases), network.known, self.restart)
        by_microbes = settle(symmetric(network.microbes), network.known.T, self.restart).T
        return self.disease_weight * by_diseases + (1 - self.disease_weight) * by_microbes
