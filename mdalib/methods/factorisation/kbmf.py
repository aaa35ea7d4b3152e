"""KBMF: kernelised Bayesian matrix factorisation, after Gönen (2012)."""

from dataclasses import dataclass

import numpy as np
import scipy

from mdalib.methods import Matrix, Method, Network, Paper, Twins, parameter
from mdalib.methods.factors import random_factors
from mdalib.methods.probit import hazard


class _Side:
    """The approximate posterior of one side's projection, and of the coordinates that it gives."""

    def __init__(self, kernel: Matrix, start: Matrix, noise: float) -> None:
        self.kernel, self.gram, self.noise = kernel, kernel @ kernel / noise**2, noise
        self.mean, self.covariance = start, np.eye(start.shape[1])
        self.precision = np.ones(len(kernel))

    def update(self, other: "_Side", outputs: Matrix) -> None:
        rank, variance = self.mean.shape[1], self.noise**2
        # The projection's covariance is `root @ root.T`. The root alone takes a quarter of the work of an inverse.
        root = scipy.linalg.lapack.dtrtri(scipy.linalg.cholesky(np.diag(self.precision) + self.gram))[0]
        projection = root @ (root.T @ (self.kernel @ self.mean)) / variance
        self.precision = (1 + rank / 2) / (1 + ((projection**2).sum(axis=1) + rank * (root**2).sum(axis=1)) / 2)
        moment = other.mean.T @ other.mean + len(other.mean) * other.covariance
        self.covariance = np.linalg.inv(np.eye(rank) / variance + moment)
        self.mean = (self.kernel @ projection / variance + outputs @ other.mean) @ self.covariance


@dataclass(frozen=True)
class KBMF(Method):
    """Project both kernels into one small space by variational inference; a pair's score is a product there.

    Our choice: Gamma(1, 1) priors with one precision for each row of a projection, so that its columns share a
    covariance; no margin in the probit; and the default values.
    """

    paper = Paper("Chen et al.", 2018, "Intelligent Computing (ICIC), p. 389")
    fidelity, twins, squares = "reconstructed", Twins.ALIKE, 6

    rank: int = parameter(10, between=(2, 50), about="dimensions of the shared space")
    noise: float = parameter(0.3, between=(0.03, 3), log=True, about="standard deviation around the projections")
    rounds: int = parameter(20, between=(5, 500), log=True, about="variational updates", tune=False)

    def score(self, network: Network) -> Matrix:
        labels, (w, h) = 2 * network.known - 1, random_factors(network, self.rank, self.seed)
        middle = 0.5 / np.sqrt(self.rank)
        diseases = _Side(network.diseases, self.rank * (w - middle), self.noise)
        microbes = _Side(network.microbes, self.rank * (h - middle), self.noise)
        scores = np.zeros_like(labels)
        for _ in range(self.rounds):
            outputs = scores + labels * hazard(labels * scores)  # the mean of a normal cut off at 0
            diseases.update(microbes, outputs)
            microbes.update(diseases, outputs.T)
            scores = diseases.mean @ microbes.mean.T
            network.watch(lambda: -scipy.special.log_ndtr(labels * scores).sum())
        return scores
