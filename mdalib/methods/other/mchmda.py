"""MCHMDA: low-rank completion of the heterogeneous network."""

from dataclasses import dataclass

import numpy as np

from mdalib.evidence.associations import Associations
from mdalib.methods import Matrix, Method, Network, Paper, Recipe, parameter
from mdalib.methods.factors import shrink, squared
from mdalib.methods.numerics import denoised, heterogeneous
from mdalib.names import sites


def share_a_site(data: Associations) -> Matrix:
    """Whether each two microbes are reported from one group of body sites."""
    found = sites.membership(data.field("site"), data.columns, data.shape[1]) > 0
    return found @ found.T


@dataclass(frozen=True)
class MCHMDA(Method):
    """Complete the whole network of diseases and microbes as a low-rank matrix, by singular value thresholding.

    Our choice: a shared body site closes a tenth of the gap between a similarity and 1; the similarities and the
    known pairs count as observed; and the default values are ours.
    """

    paper = Paper("Yan et al.", 2019, "IEEE/ACM TCBB, doi:10.1109/TCBB.2019.2926716")
    fidelity, squares = "reconstructed", 10

    threshold: float = parameter(10.0, between=(0.5, 100), log=True, about="amount taken off each singular value")
    site_boost: float = parameter(0.1, between=(0, 1), about="raise for microbes that share a body site")
    rounds: int = parameter(20, between=(5, 500), log=True, about="Uzawa steps", tune=False)
    disease_similarity: Recipe = "mean(gip, symptom, unit(gene))"

    def score(self, network: Network) -> Matrix:
        known, diseases = network.known, network.diseases
        microbes = network.microbes + self.site_boost * share_a_site(network.data) * (1 - network.microbes)
        target = heterogeneous(diseases, known, microbes)
        observed = heterogeneous(np.ones_like(diseases), known, np.ones_like(microbes))
        dual = target
        for _ in range(self.rounds):
            completed = shrink(dual, self.threshold, symmetric=True)
            misfit = observed * (target - completed)
            dual = dual + misfit
            network.watch(lambda: squared(misfit))
        return denoised(completed[: len(known), len(known) :])
