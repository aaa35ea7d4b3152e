"""RWHMDA: a walk on a hypergraph."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Method, Network, Paper, Twins, parameter
from mdalib.methods.numerics import denoised, settle
from mdalib.similarity.graph import rows


@dataclass(frozen=True)
class RWHMDA(Method):
    """Walk from microbe to microbe through the diseases that they share, each disease being a hyperedge.

    Our choice: hyperedges weigh the same, a microbe's weight in one is its summed similarity to the members, and
    the restart is 0.7. The disease similarity is not used.
    """

    paper = Paper("Niu et al.", 2019, "Frontiers in Microbiology 10:1578")
    fidelity, twins, squares = "reconstructed", Twins.ALIKE, 2

    restart: float = parameter(0.7, between=(0.01, 0.99), about="chance of starting again")

    def score(self, network: Network) -> Matrix:
        known, seeds = network.known, rows(network.known)
        enter, leave = rows(known.T), rows(known * (known @ network.microbes))
        # Solved on the hyperedges, which are far fewer than the microbes.
        visits = settle((leave @ enter).T, (seeds @ enter).T, self.restart).T
        return denoised(self.restart * seeds + (1 - self.restart) * visits @ leave)
