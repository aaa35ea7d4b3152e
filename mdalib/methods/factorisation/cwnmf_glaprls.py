"""CWNMF-GLapRLS: collaborative weighted NMF, then graph Laplacian least squares."""

from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Method, Network, Paper, Recipe, Twins, parameter
from mdalib.methods.factors import random_factors, rescaled, squared
from mdalib.methods.numerics import laplacian, smooth


@dataclass(frozen=True)
class CWNMFGLapRLS(Method):
    """Rebuild the matrix from factors fitted to the known pairs and both similarities, then smooth it on each side.

    The objective and its updates are read from the paper's prose, since our copy lost its equations. That a disease
    does not match itself in the functional similarity is inferred: both of its AUCs and its ablation then agree.
    """

    name = "CWNMF-GLapRLS"
    paper = Paper("Xu et al.", 2022, "Frontiers in Microbiology")
    fidelity, twins, squares = "reproduced", Twins.MERGED, 6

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
        known, diseases, microbes, sizes = network.known, network.diseases, network.microbes, network.sizes[:, None]
        mask, (w, h) = np.maximum(known, self.zero_weight), random_factors(network, self.rank, self.seed)

        def objective() -> float:
            mismatch = self.disease_fit * squared(diseases - w @ w.T) + self.microbe_fit * squared(microbes - h @ h.T)
            return np.sum(mask * (known - w @ h.T) ** 2) + mismatch + self.ridge * squared(w, h)

        for _ in range(self.rounds):
            counted = h * sizes
            cost = (mask * (w @ h.T)) @ counted + self.ridge * w + 2 * self.disease_fit * (w @ (w.T @ w))
            w = rescaled(w, known @ counted + 2 * self.disease_fit * (diseases @ w), cost)
            cost = (mask * (w @ h.T)).T @ w + self.ridge * h + 2 * self.microbe_fit * (h @ (h.T @ counted))
            h = rescaled(h, known.T @ w + 2 * self.microbe_fit * (microbes @ h), cost)
            network.watch(objective)
        return w @ h.T

    def score(self, network: Network) -> Matrix:
        rebuilt = self._rebuilt(network) if self.rounds else network.known
        by_diseases = smooth(self.smoothing * laplacian(network.diseases), rebuilt)
        by_microbes = smooth(self.smoothing * laplacian(network.microbes), rebuilt.T).T
        return self.microbe_weight * by_microbes + (1 - self.microbe_weight) * by_diseases
