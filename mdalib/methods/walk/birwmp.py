"""BiRWMP: the survey's equation 17."""

from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Method, Network, Paper, Twins, parameter
from mdalib.similarity.graph import symmetric


@dataclass(frozen=True)
class BiRWMP(Method):
    """Step on both similarity networks at once, until nothing changes."""

    paper = Paper("Shen et al.", 2018, "Intelligent Computing (ICIC), p. 746")
    fidelity, twins, squares = "reproduced", Twins.MERGED, 3

    restart: float = parameter(0.9, between=(0.05, 0.99), about="chance of starting again")

    def score(self, network: Network) -> Matrix:
        diseases, microbes, walk = symmetric(network.diseases), symmetric(network.microbes), network.known
        # Each round shrinks the error by 1 - restart at least.
        for _ in range(int(np.log(1e-14) / np.log(1 - self.restart)) + 1):
            before, walk = walk, (1 - self.restart) * diseases @ walk @ microbes.T + self.restart * network.known
            network.watch(lambda: np.linalg.norm(walk - before))
        return walk
