"""RP3: a three-step walk, discounted for popularity."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Method, Network, Paper, Twins, parameter
from mdalib.similarity.graph import divide, rows


@dataclass(frozen=True)
class RP3(Method):
    """Walk from disease to microbe to disease to microbe, and divide by a power of the last one's degree.

    The default power is ours. It uses no similarity.
    """

    paper = Paper("Paudel et al.", 2016, "recommender systems")
    fidelity, twins, squares = "specified", Twins.ALIKE, 0

    discount: float = parameter(0.1, between=(0, 1), about="power of the microbe's degree")

    def score(self, network: Network) -> Matrix:
        forth, back = rows(network.known), rows(network.known.T)
        return divide(forth @ back @ forth, network.microbe_degrees**self.discount)
