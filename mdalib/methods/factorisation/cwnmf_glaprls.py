"""CWNMF-GLapRLS: collaborative weighted NMF, then graph Laplacian least squares."""

from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Memory, Method, Network, Paper, Recipe, parameter
from mdalib.methods.factors import random_factors, rescaled, squared_norm
from mdalib.methods.propagation import laplacian, regularised_least_squares


@dataclass(frozen=True)
class CWNMFGLapRLS(Method):
    """Rebuild the matrix from factors fitted to the known pairs and both similarities, then smooth it on each side.

    The objective and its updates are read from the paper's prose, since our copy lost its equations. That a disease
    does not match itself in the functional similarity is inferred: both of its AUCs and its ablation then agree.
    """

    name = "CWNMF-GLapRLS"
    paper = Paper("Xu et al.", 2022, "Frontiers in Microbiology")
    fidelity = "reproduced"
    equations = """
        min |Y * (A - W H')|^2 + disease_fit |Sd - W W'|^2 + microbe_fit |Sm - H H'|^2 + ridge (|W|^2 + |H|^2)
        Fd = (I + smoothing Ld)^-1 W H', with Ld = D - Sd; Fm likewise
    """
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=4, like_known=6)

    rank: int = parameter(35, between=(2, 100), about="number of factors")
    disease_fit: float = parameter(0.02, between=(0, 0.5), about="weight of the disease similarity term")
    microbe_fit: float = parameter(0.04, between=(0, 0.5), about="weight of the microbe similarity term")
    ridge: float = parameter(1.0, between=(0.01, 10), log=True, about="Tikhonov penalty")
    zero_weight: float = parameter(0.0, between=(0, 1), about="weight of unknown pairs; 1 is plain NMF")
    smoothing: float = parameter(1.0, between=(0, 10), about="weight of the Laplacian; 0 skips the smoothing")
    microbe_weight: float = parameter(0.15, between=(0, 1), about="weight of the microbe side")
    rounds: int = parameter(300, between=(0, 2000), about="multiplicative updates; 0 skips the factors", tune=False)
    disease_similarity: Recipe = "blend(gip, symptom)"
    microbe_similarity: Recipe = "blend(gip, symptom_functional(same=0))"

    def _rebuilt(self, network: Network) -> Matrix:
        """Collaborative weighted NMF."""
        known, diseases, microbes = network.known, network.diseases, network.microbes
        weights = np.maximum(known, self.zero_weight)
        w, h = random_factors(network, self.rank, self.seed)
        ridge = self.ridge * np.eye(self.rank)

        def objective() -> float:
            misfit = (weights * (known - w @ h.T) ** 2).sum()
            of_diseases = self.disease_fit * squared_norm(diseases - w @ w.T)
            of_microbes = self.microbe_fit * squared_norm(microbes - h @ h.T)
            return misfit + of_diseases + of_microbes + self.ridge * squared_norm(w, h)

        for _ in range(self.rounds):
            numerator = known @ h + 2 * self.disease_fit * (diseases @ w)
            denominator = (weights * (w @ h.T)) @ h + w @ (ridge + 2 * self.disease_fit * (w.T @ w))
            w = rescaled(w, numerator, denominator)
            numerator = known.T @ w + 2 * self.microbe_fit * (microbes @ h)
            denominator = (weights * (w @ h.T)).T @ w + h @ (ridge + 2 * self.microbe_fit * (h.T @ h))
            h = rescaled(h, numerator, denominator)
            network.watch(objective)
        return w @ h.T

    def score(self, network: Network) -> Matrix:
        rebuilt = self._rebuilt(network) if self.rounds else network.known
        by_diseases = regularised_least_squares(laplacian(network.diseases), self.smoothing, rebuilt)
        by_microbes = regularised_least_squares(laplacian(network.microbes), self.smoothing, rebuilt.T).T
        return self.microbe_weight * by_microbes + (1 - self.microbe_weight) * by_diseases
