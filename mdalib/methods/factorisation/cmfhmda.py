"""CMFHMDA: the survey's equation 22."""

from dataclasses import dataclass

import numpy as np

from mdalib.algebra.linear import svd
from mdalib.methods import Matrix, Memory, Method, Network, Paper, parameter
from mdalib.methods.factors import squared_norm
from mdalib.methods.propagation import zero_rounding_error


@dataclass(frozen=True)
class CMFHMDA(Method):
    """Find factors that rebuild the known pairs and both similarities, by alternating least squares from an SVD.

    Our choice: the default values, and half steps, since a factor stands on both sides of its own update and full
    steps swing.
    """

    paper = Paper("Shen et al.", 2017, "Intelligent Computing (ICIC), p. 261")
    fidelity = "reconstructed"
    equations = """
        min |A - W H'|^2 + ridge (|W|^2 + |H|^2) + collaboration (|Sd - W W'|^2 + |Sm - H H'|^2)   (equation 22)
    """
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=1, like_known=12)

    rank: int = parameter(20, between=(2, 100), about="number of factors")
    ridge: float = parameter(1.0, between=(0.01, 10), log=True, about="Tikhonov penalty")
    collaboration: float = parameter(0.1, between=(1e-3, 10), log=True, about="weight of the two similarity terms")
    rounds: int = parameter(50, between=(5, 500), log=True, about="alternating updates", tune=False)

    def _update(self, own: Matrix, other: Matrix, known: Matrix, similarity: Matrix) -> Matrix:
        """Half way to the least-squares solution for one side's factors."""
        weight = 2 * self.collaboration
        curvature = other.T @ other + weight * (own.T @ own) + self.ridge * np.eye(own.shape[1])
        best = (known @ other + weight * (similarity @ own)) @ np.linalg.inv(curvature)
        return (own + best) / 2

    def score(self, network: Network) -> Matrix:
        known, diseases, microbes = network.known, network.diseases, network.microbes
        left, values, right = svd(known)
        # A factor beyond the matrix's own rank would grow from rounding error, differently on each machine.
        rank = min(self.rank, np.count_nonzero(zero_rounding_error(values)))
        roots = np.sqrt(values[:rank])
        w, h = left[:, :rank] * roots, right[:, :rank] * roots

        def objective() -> float:  # equation 22
            mismatch = squared_norm(diseases - w @ w.T, microbes - h @ h.T)
            return squared_norm(known - w @ h.T) + self.ridge * squared_norm(w, h) + self.collaboration * mismatch

        for _ in range(self.rounds):
            w = self._update(w, h, known, diseases)
            h = self._update(h, w, known.T, microbes)
            network.watch(objective)
        return zero_rounding_error(w @ h.T)
