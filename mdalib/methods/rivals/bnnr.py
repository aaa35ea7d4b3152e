"""BNNR: bounded nuclear norm regularisation."""

from dataclasses import dataclass

import numpy as np

from mdalib.algebra.blocks import association_block, heterogeneous
from mdalib.methods import Matrix, Memory, Method, Network, Paper, parameter
from mdalib.methods.factors import shrink, squared_norm
from mdalib.methods.propagation import zero_rounding_error


@dataclass(frozen=True)
class BNNR(Method):
    """Complete the network of diseases and microbes with a small nuclear norm and entries from 0 to 1, by ADMM.

    Our choice: a fixed number of rounds, in place of a test of convergence.
    """

    paper = Paper("Yang et al.", 2019, "drug repositioning")
    fidelity = "reconstructed"
    equations = "min |X|* + fit_weight / 2 |observed * (X - N)|^2 with 0 <= X <= 1 and N = [[Sd, A], [A', Sm]]"
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=15, like_known=33)

    fit_weight: float = parameter(1.0, between=(0.1, 100), log=True, about="weight of the observed entries")
    penalty: float = parameter(10.0, between=(0.1, 100), log=True, about="ADMM's penalty")
    rounds: int = parameter(40, between=(5, 500), log=True, about="ADMM steps", tune=False)

    def score(self, network: Network) -> Matrix:
        target = heterogeneous(network.diseases, network.known, network.microbes)
        weights = self.fit_weight / self.penalty * (target > 0)  # only what is above 0 counts as observed
        pulled_to, total_weight = weights * target, 1 + weights
        low_rank, multiplier = target, target / self.penalty
        for _ in range(self.rounds):
            bounded = np.clip((low_rank + multiplier + pulled_to) / total_weight, 0, 1)
            low_rank = shrink(bounded - multiplier, 1 / self.penalty, symmetric=True)
            multiplier = multiplier + low_rank - bounded
            network.watch(lambda: squared_norm(low_rank - bounded))
        return zero_rounding_error(association_block(bounded, network.known))
