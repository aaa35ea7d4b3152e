"""KATZBNRA: bipartite network recommendation, then KATZ."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Memory, Method, Network, Paper, Recipe, parameter
from mdalib.similarity.graph import normalise_columns, normalise_rows


@dataclass(frozen=True)
class KATZBNRA(Method):
    """Spread each disease's resources over the known pairs in two steps, then count short walks on the result.

    Our choice: KATZHMDA's damping and similarities.
    """

    paper = Paper("Li et al.", 2019, "Frontiers in Genetics 10:1147")
    fidelity = "reproduced"
    equations = "R = A columns(A)' rows(A);  F = beta R + beta^2 (Sd R + R Sm)   (equation 9)"
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=1, like_known=6)

    beta: float = parameter(0.01, between=(1e-4, 0.5), log=True, about="damping per step")
    disease_similarity: Recipe = "logistic(gip)"

    def score(self, network: Network) -> Matrix:
        known, diseases, microbes = network.known, network.diseases, network.microbes
        resources = known @ normalise_columns(known).T @ normalise_rows(known)
        return self.beta * resources + self.beta**2 * (diseases @ resources + resources @ microbes)  # equation 9
