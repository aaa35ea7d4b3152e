"""BMCMDA: one-bit matrix completion."""

from dataclasses import dataclass

import numpy as np
import scipy

from mdalib.algebra.linear import map_singular_values
from mdalib.methods import Matrix, Memory, Method, Network, Paper, parameter
from mdalib.methods.probit import probit_gradient, probit_loss


def within_nuclear_ball(matrix: Matrix, radius: float) -> Matrix:
    """The nearest matrix whose singular values sum to `radius` at most."""

    def soft_threshold(values: Matrix) -> Matrix:
        too_much = (values.cumsum() - radius) / np.arange(1, len(values) + 1)  # if only the first n were kept
        return np.maximum(values - max(too_much.max(), 0), 0)

    return map_singular_values(matrix, soft_threshold)


@dataclass(frozen=True)
class BMCMDA(Method):
    """Find the likeliest probit scores for the 0s and 1s, among matrices of a bounded nuclear norm.

    Our choice: every unknown pair counts as an observed 0, and the default values are ours. It uses no similarity.
    """

    paper = Paper("Shi et al.", 2018, "BMC Bioinformatics 19:281")
    fidelity = "reconstructed"
    equations = "max sum ln Phi((2 A - 1) * X) with |X|* <= bound sqrt(cells);  F = Phi(X)"
    uses_similarities = False
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=0, like_known=8)

    bound: float = parameter(
        2.5, between=(0.5, 10), log=True, about="nuclear norm over the root of the number of cells"
    )
    rounds: int = parameter(60, between=(5, 1000), log=True, about="projected gradient steps", tune=False)

    def score(self, network: Network) -> Matrix:
        labels = 2 * network.known - 1
        radius = self.bound * np.sqrt(labels.size)
        scores = np.zeros_like(labels)
        for _ in range(self.rounds):  # the likelihood's curvature is below 1, so a step of 1 is safe
            scores = within_nuclear_ball(scores + probit_gradient(labels, scores), radius)
            network.watch(lambda: probit_loss(labels, scores))
        return scipy.special.ndtr(scores)
