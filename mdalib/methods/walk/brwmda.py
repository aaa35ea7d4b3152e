"""BRWMDA: a bi-random walk on fused similarities."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Method, Network, Paper, Recipe, Twins, parameter
from mdalib.similarity.graph import columns, divide, rows


@dataclass(frozen=True)
class BRWMDA(Method):
    """Walk one step among diseases and two among microbes, on fused and sharpened similarities.

    The logistic's c = 10 and the restart of 0.8 are inferred: they were found by matching the published 0.9397,
    and then fit four other columns of the survey's Table 3.
    """

    paper = Paper("Yan et al.", 2019, "IEEE/ACM TCBB, doi:10.1109/TCBB.2019.2907626")
    fidelity, twins, squares = "reproduced", Twins.MERGED, 3

    restart: float = parameter(0.8, between=(0.01, 0.99), about="chance of starting again")
    disease_steps: int = parameter(1, between=(1, 10), about="steps among diseases")
    microbe_steps: int = parameter(2, between=(1, 10), about="steps among microbes")
    disease_similarity: Recipe = "snf(gip, symptom)"
    microbe_similarity: Recipe = "logistic(gip, c=10)"

    def score(self, network: Network) -> Matrix:
        diseases, microbes = columns(network.diseases), rows(network.microbes).T
        walk = start = divide(network.known, network.disease_degrees.sum())
        for step in range(max(self.disease_steps, self.microbe_steps)):
            moved = [diseases @ walk] if step < self.disease_steps else []
            moved += [walk @ microbes] if step < self.microbe_steps else []
            walk = (1 - self.restart) * sum(moved) / len(moved) + self.restart * start
        return walk
