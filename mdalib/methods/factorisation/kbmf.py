"""KBMF: kernelised Bayesian matrix factorisation, after Gönen (2012)."""

from dataclasses import dataclass

import numpy as np

from mdalib.algebra.linear import inverse_positive_definite
from mdalib.methods import Matrix, Memory, Method, Network, Paper, parameter
from mdalib.methods.factors import random_factors
from mdalib.methods.probit import probit_gradient, probit_loss
from mdalib.similarity.graph import with_diagonal


class _Posterior:
    """The approximate posterior of one side's projection, and of the coordinates that it gives."""

    def __init__(self, kernel: Matrix, start: Matrix, noise: float) -> None:
        self.kernel, self.variance = kernel, noise**2
        self.gram = kernel @ kernel / self.variance
        self.precision = np.ones_like(kernel.diagonal())  # of each row of the projection
        self.mean, self.covariance = start, np.eye(start.shape[1])  # of the coordinates

    def update(self, other: "_Posterior", outputs: Matrix) -> None:
        rank = self.mean.shape[1]
        spread = inverse_positive_definite(with_diagonal(self.gram, self.gram.diagonal() + self.precision))
        projection = spread @ (self.kernel @ self.mean) / self.variance
        second_moment = (projection**2).sum(axis=1) + rank * spread.diagonal()
        self.precision = (1 + rank / 2) / (1 + second_moment / 2)

        others_moment = other.mean.T @ other.mean + len(other.mean) * other.covariance
        self.covariance = np.linalg.inv(np.eye(rank) / self.variance + others_moment)
        self.mean = (self.kernel @ projection / self.variance + outputs @ other.mean) @ self.covariance


@dataclass(frozen=True)
class KBMF(Method):
    """Project both kernels into one small space by variational inference; a pair's score is a product there.

    Our choice: Gamma(1, 1) priors with one precision for each row of a projection, so that its columns share a
    covariance; no margin in the probit; and the default values.
    """

    paper = Paper("Chen et al.", 2018, "Intelligent Computing (ICIC), p. 389")
    fidelity = "reconstructed"
    equations = "U ~ N(Sd Pd, noise^2),  V ~ N(Sm Pm, noise^2),  P(A = 1) = Phi(U V');  F = E[U] E[V]'"
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=7, like_known=6)

    rank: int = parameter(10, between=(2, 50), about="dimensions of the shared space")
    noise: float = parameter(0.3, between=(0.03, 3), log=True, about="standard deviation around the projections")
    rounds: int = parameter(20, between=(5, 500), log=True, about="variational updates", tune=False)

    def score(self, network: Network) -> Matrix:
        labels = 2 * network.known - 1
        w, h = random_factors(network, self.rank, self.seed)
        middle = 0.5 / np.sqrt(self.rank)
        diseases = _Posterior(network.diseases, self.rank * (w - middle), self.noise)
        microbes = _Posterior(network.microbes, self.rank * (h - middle), self.noise)
        scores = np.zeros_like(labels)
        for _ in range(self.rounds):
            outputs = scores + probit_gradient(labels, scores)  # the mean of a normal cut off at 0
            diseases.update(microbes, outputs)
            microbes.update(diseases, outputs.T)
            scores = diseases.mean @ microbes.mean.T
            network.watch(lambda: probit_loss(labels, scores))
        return scores
