"""BiRWHMDA: the survey's equation 15."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Memory, Method, Network, Paper, Recipe, parameter
from mdalib.similarity.graph import divide, normalise_symmetrically


@dataclass(frozen=True)
class BiRWHMDA(Method):
    """Take a few steps among similar diseases and among similar microbes, averaging the two after each."""

    paper = Paper("Zou et al.", 2017, "PLoS One 12:e0184394")
    fidelity = "reproduced"
    equations = """
        P <- (1 - restart) (Md P + P Mm) / 2 + restart A / sum(A), with M = D^-1/2 S D^-1/2   (equation 15)
    """
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=2, like_known=6)

    restart: float = parameter(0.6, between=(0.01, 0.99), about="chance of starting again")
    steps: int = parameter(2, between=(1, 10), about="steps on each side")
    disease_similarity: Recipe = "logistic(gip)"

    def score(self, network: Network) -> Matrix:
        diseases = normalise_symmetrically(network.diseases)
        microbes = normalise_symmetrically(network.microbes)
        walk = start = divide(network.known, network.known.sum())
        for _ in range(self.steps):  # equation 15 on each side, averaged
            moved = (diseases @ walk + walk @ microbes) / 2
            walk = (1 - self.restart) * moved + self.restart * start
        return walk
