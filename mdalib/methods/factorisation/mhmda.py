"""mHMDA: matrix completion with the similarities as side features."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Memory, Method, Network, Paper, Recipe, parameter
from mdalib.methods.factors import random_factors, rescaled, squared_norm


@dataclass(frozen=True)
class mHMDA(Method):
    """Complete the matrix as `Sd W H' Sm`, so that a node's factors are a mix of its neighbours'.

    Our choice: non-negative factors by multiplicative updates, and the default values.
    """

    paper = Paper("Wu et al.", 2019, "IEEE Access 7:106687")
    fidelity = "reconstructed"
    equations = "min |A - Sd W H' Sm|^2 + ridge (|W|^2 + |H|^2)"
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=1, like_known=5)

    rank: int = parameter(20, between=(2, 100), about="number of factors")
    ridge: float = parameter(1.0, between=(0.01, 100), log=True, about="Tikhonov penalty")
    rounds: int = parameter(100, between=(10, 2000), log=True, about="multiplicative updates", tune=False)
    disease_similarity: Recipe = "mean(gip, symptom)"

    def score(self, network: Network) -> Matrix:
        known, diseases, microbes = network.known, network.diseases, network.microbes
        w, h = random_factors(network, self.rank, self.seed)
        u, v = diseases @ w, microbes @ h  # the factors, mixed over neighbours
        for _ in range(self.rounds):
            w = rescaled(w, diseases @ (known @ v), diseases @ (u @ (v.T @ v)) + self.ridge * w)
            u = diseases @ w
            h = rescaled(h, microbes @ (known.T @ u), microbes @ (v @ (u.T @ u)) + self.ridge * h)
            v = microbes @ h
            network.watch(lambda: squared_norm(known - u @ v.T) + self.ridge * squared_norm(w, h))
        return u @ v.T
