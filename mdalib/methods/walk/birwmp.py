"""BiRWMP: the survey's equation 17."""

from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Memory, Method, Network, Paper, parameter
from mdalib.similarity.graph import normalise_symmetrically


@dataclass(frozen=True)
class BiRWMP(Method):
    """Step on both similarity networks at once, until nothing changes."""

    paper = Paper("Shen et al.", 2018, "Intelligent Computing (ICIC), p. 746")
    fidelity = "reproduced"
    equations = "P <- (1 - restart) Md P Mm + restart A, with M = D^-1/2 S D^-1/2   (equation 17)"
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=2, like_known=6)

    restart: float = parameter(0.9, between=(0.05, 0.99), about="chance of starting again")

    def score(self, network: Network) -> Matrix:
        diseases = normalise_symmetrically(network.diseases)
        microbes = normalise_symmetrically(network.microbes)
        # Each round shrinks the error by 1 - restart at least, so this many leave only rounding.
        rounds = int(np.log(1e-14) / np.log(1 - self.restart)) + 1
        walk = start = network.known
        for _ in range(rounds):
            before = walk
            walk = (1 - self.restart) * diseases @ walk @ microbes + self.restart * start  # equation 17
            network.watch(lambda: np.linalg.norm(walk - before))
        return walk
