"""MCHMDA: low-rank completion of the heterogeneous network."""

from dataclasses import dataclass

import numpy as np

from mdalib.algebra.blocks import association_block, heterogeneous
from mdalib.methods import Matrix, Memory, Method, Network, Paper, Recipe, parameter
from mdalib.methods.factors import shrink, squared_norm
from mdalib.methods.propagation import zero_rounding_error


@dataclass(frozen=True)
class MCHMDA(Method):
    """Complete the whole network of diseases and microbes as a low-rank matrix, by singular value thresholding.

    Our choice: a shared body site closes a tenth of the gap between a similarity and 1; the similarities and the
    known pairs count as observed; and the default values are ours.
    """

    paper = Paper("Yan et al.", 2019, "IEEE/ACM TCBB, doi:10.1109/TCBB.2019.2926716")
    fidelity = "reconstructed"
    equations = "X = shrink(Y, threshold);  Y <- Y + observed * (N - X), with N = [[Sd, A], [A', Sm]]"
    microbes_differ_by = ("profile", "site")
    memory = Memory(similarities=14, like_known=26)

    threshold: float = parameter(10.0, between=(0.5, 100), log=True, about="amount taken off each singular value")
    site_boost: float = parameter(0.1, between=(0, 1), about="raise for microbes that share a body site")
    rounds: int = parameter(20, between=(5, 500), log=True, about="Uzawa steps", tune=False)
    disease_similarity: Recipe = "mean(gip, symptom, unit(gene))"

    def score(self, network: Network) -> Matrix:
        known, diseases, sites = network.known, network.diseases, network.microbe_sites
        share_a_site = sites @ sites.T > 0
        microbes = network.microbes + self.site_boost * share_a_site * (1 - network.microbes)
        target = heterogeneous(diseases, known, microbes)
        observed = heterogeneous(np.ones_like(diseases), known, np.ones_like(microbes))
        multiplier = target
        for _ in range(self.rounds):
            completed = shrink(multiplier, self.threshold, symmetric=True)
            misfit = observed * (target - completed)
            multiplier = multiplier + misfit
            network.watch(lambda: squared_norm(misfit))
        return zero_rounding_error(association_block(completed, known))
