"""RP3: a three-step walk, discounted for popularity."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Memory, Method, Network, Paper, parameter
from mdalib.similarity.graph import divide, normalise_rows


@dataclass(frozen=True)
class RP3(Method):
    """Walk from disease to microbe to disease to microbe, and divide by a power of the last one's degree.

    The default power is ours. It uses no similarity.
    """

    paper = Paper("Paudel et al.", 2016, "recommender systems")
    fidelity = "specified"
    equations = "F = rows(A) rows(A') rows(A) / degree^discount"
    uses_similarities = False
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=0, like_known=6)

    discount: float = parameter(0.1, between=(0, 1), about="power of the microbe's degree")

    def score(self, network: Network) -> Matrix:
        to_microbes, to_diseases = normalise_rows(network.known), normalise_rows(network.known.T)
        return divide(to_microbes @ to_diseases @ to_microbes, network.microbe_degrees**self.discount)
