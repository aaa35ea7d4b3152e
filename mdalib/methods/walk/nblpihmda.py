"""NBLPIHMDA: label propagation that restarts from its last state."""

from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Method, Network, Paper, Twins, parameter
from mdalib.similarity.graph import nearest, rows, without_diagonal


@dataclass(frozen=True)
class NBLPIHMDA(Method):
    """Let the labels drift along each side's similarities, and average every state on the way.

    Our choice: a side has settled when no label moves by more than 0.001, or after 200 rounds.
    """

    paper = Paper("Wang et al.", 2019, "Frontiers in Microbiology 10:684")
    fidelity, twins, squares = "reconstructed", Twins.ALIKE, 6

    rate: float = parameter(0.2, between=(0.01, 0.9), about="share of a label taken from the neighbours each round")
    pruned: int = parameter(5, between=(1, 30), about="weakest edges dropped from each node")
    microbe_weight: float = parameter(0.75, between=(0, 1), about="weight of the microbe side")

    def _drift(self, similarity: Matrix, labels: Matrix) -> Matrix:
        weakness = -similarity
        np.fill_diagonal(weakness, -similarity.max() - 1)
        step = rows(without_diagonal(similarity) * (1 - nearest(weakness, self.pruned)))
        total, count = labels, 1
        while count <= 200:
            move = self.rate * (step @ labels - labels)
            labels = labels + move
            total, count = total + labels, count + 1
            if np.abs(move).max() <= 1e-3:
                break
        return total / count

    def score(self, network: Network) -> Matrix:
        by_diseases = self._drift(network.diseases, network.known)
        by_microbes = self._drift(network.microbes, network.known.T).T
        return self.microbe_weight * by_microbes + (1 - self.microbe_weight) * by_diseases
