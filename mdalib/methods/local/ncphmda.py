"""NCPHMDA: the survey's equation 19."""

from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Memory, Method, Network, Paper, Recipe
from mdalib.similarity.graph import divide, unit_rows


@dataclass(frozen=True)
class NCPHMDA(Method):
    """Project each side's similarities on the known pairs, and scale by the similarities' own lengths.

    Our choice: the symptoms, which its abstract adds, are averaged with GIP.
    """

    paper = Paper("Zou et al.", 2018, "Scientific Reports 8:8034")
    fidelity = "reconstructed"
    equations = """
        F(d, m) = (Sd[d] . A[:, m] / |A[:, m]| + A[d] . Sm[m] / |A[d]|) / (|Sd[d]| + |Sm[m]|)   (equation 19)
    """
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=2, like_known=6)

    disease_similarity: Recipe = "mean(gip, symptom)"

    def score(self, network: Network) -> Matrix:
        known, diseases, microbes = network.known, network.diseases, network.microbes
        # Equation 19, on each side.
        by_diseases = diseases @ unit_rows(known.T).T
        by_microbes = unit_rows(known) @ microbes
        lengths = np.linalg.norm(diseases, axis=1, keepdims=True) + np.linalg.norm(microbes, axis=0)
        return divide(by_diseases + by_microbes, lengths)
