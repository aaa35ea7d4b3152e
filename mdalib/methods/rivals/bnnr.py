"""BNNR: bounded nuclear norm regularisation."""

from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Method, Network, Paper, Twins, parameter
from mdalib.methods.factors import shrink, squared
from mdalib.methods.numerics import denoised, heterogeneous


@dataclass(frozen=True)
class BNNR(Method):
    """Complete the network of diseases and microbes with a small nuclear norm and entries from 0 to 1, by ADMM.

    Our choice: a fixed number of rounds, in place of a test of convergence.
    """

    paper = Paper("Yang et al.", 2019, "drug repositioning")
    fidelity, twins, squares = "reconstructed", Twins.MERGED, 12

    fit_weight: float = parameter(1.0, between=(0.1, 100), log=True, about="weight of the observed entries")
    penalty: float = parameter(10.0, between=(0.1, 100), log=True, about="ADMM's penalty")
    rounds: int = parameter(40, between=(5, 500), log=True, about="ADMM steps", tune=False)

    def score(self, network: Network) -> Matrix:
        count = len(network.known)
        target = heterogeneous(network.diseases, network.known, network.microbes / network.sizes)
        pull = self.fit_weight / self.penalty * (target > 0)
        # Scaled like this, a matrix with merged rows and columns has the singular values of the full one.
        roots = np.sqrt(np.concatenate([np.ones(count), network.sizes]))
        scale, low_rank, price = np.outer(roots, roots), target, target / self.penalty
        for _ in range(self.rounds):
            bounded = np.clip((low_rank + price + pull * target) / (1 + pull), 0, 1)
            low_rank = shrink(scale * (bounded - price), 1 / self.penalty, symmetric=True) / scale
            price = price + low_rank - bounded
            network.watch(lambda: squared(low_rank - bounded))
        return denoised(bounded[:count, count:])
