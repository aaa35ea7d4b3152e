"""EASE: a linear model of each microbe on the others."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Method, Network, Paper, Twins, parameter
from mdalib.methods.numerics import denoised, smooth


@dataclass(frozen=True)
class EASE(Method):
    """Predict each microbe's column from the other microbes' by ridge regression, in closed form.

    The default penalty is ours. It uses no similarity.
    """

    paper = Paper("Steck", 2019, "recommender systems")
    fidelity, twins, squares = "specified", Twins.ALIKE, 0

    ridge: float = parameter(100.0, between=(0.1, 10_000), log=True, about="penalty on large coefficients")

    def score(self, network: Network) -> Matrix:
        known = network.known
        # With P = (A'A + ridge I)^-1 the scores are A - A P / diag(P); both parts come from the small side.
        solved = smooth(known @ known.T / self.ridge, known)
        return denoised(known - solved / (1 - (known * solved).sum(axis=0) / self.ridge))
