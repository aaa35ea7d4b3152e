"""EASE: a linear model of each microbe on the others."""

from dataclasses import dataclass

from mdalib.algebra.linear import solve_shifted
from mdalib.methods import Matrix, Memory, Method, Network, Paper, parameter
from mdalib.methods.propagation import zero_rounding_error


@dataclass(frozen=True)
class EASE(Method):
    """Predict each microbe's column from the other microbes' by ridge regression, in closed form.

    The default penalty is ours. It uses no similarity.
    """

    paper = Paper("Steck", 2019, "recommender systems")
    fidelity = "specified"
    equations = "F = A B for the least |A - A B|^2 + ridge |B|^2 with diag(B) = 0"
    uses_similarities = False
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=0, like_known=6)

    ridge: float = parameter(100.0, between=(0.1, 10_000), log=True, about="penalty on large coefficients")

    def score(self, network: Network) -> Matrix:
        known = network.known
        # With P = (A'A + ridge I)^-1 the scores are A - A P / diag(P); both parts come from the small side.
        solved = solve_shifted(known @ known.T, 1 / self.ridge, known)
        diagonal = 1 - (known * solved).sum(axis=0) / self.ridge
        return zero_rounding_error(known - solved / diagonal)
