"""BRWMDA: a bi-random walk on fused similarities."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Memory, Method, Network, Paper, Recipe, parameter
from mdalib.similarity.graph import divide, normalise_columns


@dataclass(frozen=True)
class BRWMDA(Method):
    """Walk one step among diseases and two among microbes, on fused and sharpened similarities.

    The logistic's c = 10 and the restart of 0.8 are inferred: they were found by matching the published 0.9397,
    and then fit four other columns of the survey's Table 3.
    """

    paper = Paper("Yan et al.", 2019, "IEEE/ACM TCBB, doi:10.1109/TCBB.2019.2907626")
    fidelity = "reproduced"
    equations = "P <- (1 - restart) mean(Md P, P Mm) + restart A / sum(A), with M = columns(S)   (equation 15)"
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=2, like_known=6)

    restart: float = parameter(0.8, between=(0.01, 0.99), about="chance of starting again")
    disease_steps: int = parameter(1, between=(1, 10), about="steps among diseases")
    microbe_steps: int = parameter(2, between=(1, 10), about="steps among microbes")
    disease_similarity: Recipe = "snf(gip, symptom)"
    microbe_similarity: Recipe = "logistic(gip, c=10)"

    def score(self, network: Network) -> Matrix:
        diseases = normalise_columns(network.diseases)
        microbes = normalise_columns(network.microbes)
        walk = start = divide(network.known, network.known.sum())
        for step in range(max(self.disease_steps, self.microbe_steps)):
            # Equation 15 on each side that has steps left, averaged.
            if step >= self.microbe_steps:
                moved = diseases @ walk
            elif step >= self.disease_steps:
                moved = walk @ microbes
            else:
                moved = (diseases @ walk + walk @ microbes) / 2
            walk = (1 - self.restart) * moved + self.restart * start
        return walk
