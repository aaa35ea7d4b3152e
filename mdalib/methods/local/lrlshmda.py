"""LRLSHMDA: the survey's equation 20."""

from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Method, Network, Paper, Recipe, Twins, parameter
from mdalib.methods.numerics import smooth
from mdalib.similarity.graph import symmetric


@dataclass(frozen=True)
class LRLSHMDA(Method):
    """On each side, fit scores that stay near the known pairs and vary little between similar nodes."""

    paper = Paper("Wang et al.", 2017, "Scientific Reports 7:7601")
    fidelity, twins, squares = "reproduced", Twins.MERGED, 5

    smoothing: float = parameter(1.0, between=(0.01, 100), log=True, about="penalty on differences between neighbours")
    disease_weight: float = parameter(0.5, between=(0, 1), about="weight of the disease side")
    disease_similarity: Recipe = "logistic(gip)"

    def _side(self, similarity: Matrix, known: Matrix) -> Matrix:
        return smooth(self.smoothing * (np.eye(len(similarity)) - symmetric(similarity)), known)

    def score(self, network: Network) -> Matrix:
        by_diseases = self._side(network.diseases, network.known)
        by_microbes = self._side(network.microbes, network.known.T).T
        return self.disease_weight * by_diseases + (1 - self.disease_weight) * by_microbes
