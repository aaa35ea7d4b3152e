"""NCPHMDA: the survey's equation 19."""

from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Method, Network, Paper, Recipe, Twins
from mdalib.similarity.graph import divide, unit_rows


@dataclass(frozen=True)
class NCPHMDA(Method):
    """Project each side's similarities on the known pairs, and scale by the similarities' own lengths.

    Our choice: the symptoms, which its abstract adds, are averaged with GIP.
    """

    paper = Paper("Zou et al.", 2018, "Scientific Reports 8:8034")
    fidelity, twins, squares = "reconstructed", Twins.ALIKE, 2

    disease_similarity: Recipe = "mean(gip, symptom)"

    def score(self, network: Network) -> Matrix:
        known, diseases, microbes = network.known, network.diseases, network.microbes
        projections = diseases @ unit_rows(known.T).T + unit_rows(known) @ microbes
        return divide(projections, np.linalg.norm(diseases, axis=1)[:, None] + np.linalg.norm(microbes, axis=0))
