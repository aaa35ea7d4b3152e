"""NBLPIHMDA: label propagation that restarts from its last state."""

from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Memory, Method, Network, Paper, parameter
from mdalib.similarity.graph import nearest_neighbours, normalise_rows, with_diagonal, without_diagonal

SETTLED, MOST_ROUNDS = 1e-3, 200


@dataclass(frozen=True)
class NBLPIHMDA(Method):
    """Let the labels drift along each side's similarities, and average every state on the way.

    Our choice: a side has settled when no label moves by more than 0.001, or after 200 rounds.
    """

    paper = Paper("Wang et al.", 2019, "Frontiers in Microbiology 10:684")
    fidelity = "reconstructed"
    equations = """
        P <- rate M P + (1 - rate) P, from P = A, with M = rows(pruned S);  F = the mean of all P, on each side
    """
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=4, like_known=6)

    rate: float = parameter(0.2, between=(0.01, 0.9), about="share of a label taken from the neighbours each round")
    pruned: int = parameter(5, between=(1, 30), about="weakest edges dropped from each node")
    microbe_weight: float = parameter(0.75, between=(0, 1), about="weight of the microbe side")

    def _transition(self, similarity: Matrix) -> Matrix:
        # The weakest edges are the nearest in the negated similarity. A node's own must not be among them.
        weakest = nearest_neighbours(with_diagonal(-similarity, -similarity.max() - 1), self.pruned)
        return normalise_rows(without_diagonal((1 - weakest) * similarity))

    def _propagate(self, similarity: Matrix, labels: Matrix) -> Matrix:
        transition = self._transition(similarity)
        total, states = labels, 1
        for _ in range(MOST_ROUNDS):
            change = self.rate * (transition @ labels - labels)
            labels = labels + change
            total, states = total + labels, states + 1
            if np.abs(change).max() <= SETTLED:
                break
        return total / states

    def score(self, network: Network) -> Matrix:
        by_diseases = self._propagate(network.diseases, network.known)
        by_microbes = self._propagate(network.microbes, network.known.T).T
        return self.microbe_weight * by_microbes + (1 - self.microbe_weight) * by_diseases
