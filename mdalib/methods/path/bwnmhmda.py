"""BWNMHMDA: KATZ on a bidirectional weighted network."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Memory, Method, Network, Paper, parameter
from mdalib.methods.propagation import Heterogeneous, count_walks
from mdalib.similarity.adjust import knn
from mdalib.similarity.graph import normalise_rows


@dataclass(frozen=True)
class BWNMHMDA(Method):
    """Count walks in both directions on a network that favours near neighbours and well-supported pairs.

    Our choice: a known pair's edge from the disease weighs what the disease's other microbes say for it, its edge
    from the microbe likewise, and the two directions are averaged. The default values are ours.
    """

    paper = Paper("Li et al.", 2019, "Frontiers in Microbiology 10:676")
    fidelity = "reconstructed"
    equations = """
        N = [[Sd, A * (A Sm')], [(A * (Sd A))', Sm]], with Sd and Sm as rows(knn(S))
        K = beta N + ... + beta^length N^length;  F = (K + K') / 2   (after equation 9)
    """
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=4, like_known=4)

    neighbours: int = parameter(5, between=(1, 50), about="nearest neighbours that keep their weight")
    decay: float = parameter(0.5, between=(0, 1), about="multiplier for the other similarities")
    beta: float = parameter(0.1, between=(1e-3, 0.9), log=True, about="damping per step")
    length: int = parameter(3, between=(2, 6), about="edges in the longest walk")

    def _katz(self, edges: Heterogeneous) -> Matrix:
        scores = self.beta * edges.to_microbes
        for length in range(2, self.length + 1):
            scores += self.beta**length * count_walks(edges, length)
        return scores

    def score(self, network: Network) -> Matrix:
        known = network.known
        diseases = normalise_rows(knn(network.diseases, self.neighbours, self.decay))
        microbes = normalise_rows(knn(network.microbes, self.neighbours, self.decay))
        to_microbes = known * (known @ microbes.T)
        to_diseases = (known * (diseases @ known)).T
        edges = Heterogeneous(diseases, to_microbes, to_diseases, microbes)
        return (self._katz(edges) + self._katz(edges.reversed())) / 2
