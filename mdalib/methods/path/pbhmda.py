"""PBHMDA: the survey's equations 10 and 11."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Memory, Method, Network, Paper, parameter
from mdalib.similarity.graph import without_diagonal


@dataclass(frozen=True)
class PBHMDA(Method):
    """Sum the simple paths of up to three edges, each the product of its weights raised to a power."""

    paper = Paper("Huang et al.", 2017, "Frontiers in Microbiology 8:233")
    fidelity = "specified"
    equations = """
        F(d, m) = sum over simple paths p of (product of p's weights)^(decay len(p))   (equations 10 and 11)
    """
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=4, like_known=4)

    decay: float = parameter(2.26, between=(0.5, 10), about="exponent per edge of a path")
    threshold: float = parameter(0.5, between=(0, 1), about="weakest similarity that is an edge")

    def _edges(self, similarity: Matrix, length: int) -> Matrix:
        """Equation 10: each edge's part in the weight of a path of this length."""
        is_edge = similarity >= self.threshold - 1e-9
        return without_diagonal(similarity ** (self.decay * length) * is_edge)

    def _two_edges(self, network: Network) -> Matrix:
        known = network.known
        return self._edges(network.diseases, 2) @ known + known @ self._edges(network.microbes, 2)

    def _three_edges(self, network: Network) -> Matrix:
        known, diseases, microbes = network.known, self._edges(network.diseases, 3), self._edges(network.microbes, 3)
        walks = diseases @ diseases @ known + (diseases @ known + known @ microbes) @ microbes + known @ known.T @ known
        # A path repeats no node. A walk does so only by going out and back, and then it uses the pair's own edge.
        from_disease = (diseases**2).sum(axis=1, keepdims=True) + network.disease_degrees
        from_microbe = (microbes**2).sum(axis=0) + network.microbe_degrees
        return walks - known * (from_disease + from_microbe - 1)

    def score(self, network: Network) -> Matrix:
        return network.known + self._two_edges(network) + self._three_edges(network)  # equation 11
