"""BiRWHMDA: the survey's equation 15."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Method, Network, Paper, Recipe, Twins, parameter
from mdalib.similarity.graph import divide, symmetric


@dataclass(frozen=True)
class BiRWHMDA(Method):
    """Take a few steps among similar diseases and among similar microbes, averaging the two after each."""

    paper = Paper("Zou et al.", 2017, "PLoS One 12:e0184394")
    fidelity, twins, squares = "reproduced", Twins.MERGED, 3

    restart: float = parameter(0.6, between=(0.01, 0.99), about="chance of starting again")
    steps: int = parameter(2, between=(1, 10), about="steps on each side")
    disease_similarity: Recipe = "logistic(gip)"

    def score(self, network: Network) -> Matrix:
        diseases, microbes = symmetric(network.diseases), symmetric(network.microbes)
        walk = start = divide(network.known, network.disease_degrees.sum())
        for _ in range(self.steps):
            walk = (1 - self.restart) * (diseases @ walk + walk @ microbes.T) / 2 + self.restart * start
        return walk
