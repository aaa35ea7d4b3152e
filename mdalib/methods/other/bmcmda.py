"""BMCMDA: one-bit matrix completion."""

from dataclasses import dataclass

import numpy as np
import scipy

from mdalib.methods import Matrix, Method, Network, Paper, Twins, parameter
from mdalib.methods.probit import hazard


def within_nuclear_ball(matrix: Matrix, radius: float) -> Matrix:
    """The nearest matrix whose singular values sum to `radius` at most."""
    left, values, right = np.linalg.svd(matrix, full_matrices=False)
    cut = max(0, ((values.cumsum() - radius) / np.arange(1, len(values) + 1)).max())
    return (left * np.maximum(values - cut, 0)) @ right


@dataclass(frozen=True)
class BMCMDA(Method):
    """Find the likeliest probit scores for the 0s and 1s, among matrices of a bounded nuclear norm.

    Our choice: every unknown pair counts as an observed 0, and the default values are ours. It uses no similarity.
    """

    paper = Paper("Shi et al.", 2018, "BMC Bioinformatics 19:281")
    fidelity, twins, squares, tables = "reconstructed", Twins.ALIKE, 0, 30

    bound: float = parameter(
        2.5, between=(0.5, 10), log=True, about="nuclear norm over the root of the number of cells"
    )
    rounds: int = parameter(60, between=(5, 1000), log=True, about="projected gradient steps", tune=False)

    def score(self, network: Network) -> Matrix:
        labels = 2 * network.known - 1
        scores, radius = np.zeros_like(labels), self.bound * np.sqrt(labels.size)
        for _ in range(self.rounds):  # the likelihood's curvature is below 1, so a step of 1 is safe
            scores = within_nuclear_ball(scores + labels * hazard(labels * scores), radius)
            network.watch(lambda: -scipy.special.log_ndtr(labels * scores).sum())
        return scipy.special.ndtr(scores)
