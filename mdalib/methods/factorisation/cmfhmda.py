"""CMFHMDA: the survey's equation 22."""

from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Method, Network, Paper, parameter
from mdalib.methods.factors import squared
from mdalib.methods.numerics import denoised


@dataclass(frozen=True)
class CMFHMDA(Method):
    """Find factors that rebuild the known pairs and both similarities, by alternating least squares from an SVD.

    Our choice: the default values, and half steps, since a factor stands on both sides of its own update and full
    steps swing.
    """

    paper = Paper("Shen et al.", 2017, "Intelligent Computing (ICIC), p. 261")
    fidelity, squares = "reconstructed", 3

    rank: int = parameter(20, between=(2, 100), about="number of factors")
    ridge: float = parameter(1.0, between=(0.01, 10), log=True, about="Tikhonov penalty")
    collaboration: float = parameter(0.1, between=(1e-3, 10), log=True, about="weight of the two similarity terms")
    rounds: int = parameter(50, between=(5, 500), log=True, about="alternating updates", tune=False)

    def _update(self, own: Matrix, other: Matrix, known: Matrix, similarity: Matrix) -> Matrix:
        curvature = other.T @ other + self.ridge * np.eye(own.shape[1]) + 2 * self.collaboration * own.T @ own
        best = np.linalg.solve(curvature, (known @ other + 2 * self.collaboration * (similarity @ own)).T).T
        return (own + best) / 2

    def score(self, network: Network) -> Matrix:
        known, diseases, microbes = network.known, network.diseases, network.microbes
        left, values, right = np.linalg.svd(known, full_matrices=False)
        w, h = (side[:, : self.rank] * np.sqrt(values[: self.rank]) for side in (left, right.T))

        def objective() -> float:
            mismatch = squared(diseases - w @ w.T, microbes - h @ h.T)
            return squared(known - w @ h.T) + self.ridge * squared(w, h) + self.collaboration * mismatch

        for _ in range(self.rounds):
            w = self._update(w, h, known, diseases)
            h = self._update(h, w, known.T, microbes)
            network.watch(objective)
        return denoised(w @ h.T)
