"""RWHMDA: a walk on a hypergraph."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Method, Network, Paper, Twins, parameter
from mdalib.methods.numerics import denoised, settle
from mdalib.similarity.graph import rows


@dataclass(frozen=True)
class RWHMDA(Method):
    """Walk from microbe to microbe through the diseases that they share, each disease being a hyperedge.

    It follows a public script: a microbe weighs its summed similarity to all microbes. No walk reaches a microbe
    without a pair, which scores 0 here and is undefined there. The disease similarity is not used.
    """

    paper = Paper("Niu et al.", 2019, "Frontiers in Microbiology 10:1578")
    fidelity, twins, squares = "specified", Twins.ALIKE, 2

    restart: float = parameter(0.2, between=(0.01, 0.99), about="chance of starting again")

    def score(self, network: Network) -> Matrix:
        known, seeds = network.known, rows(network.known)
        to_diseases, to_microbes = rows(known.T), rows(known * network.microbes.sum(axis=1))
        # `F = (1 - restart) F P' + restart seeds`, with `P = to_diseases to_microbes`. It is solved on the hyperedges,
        # which are far fewer than the microbes.
        at_diseases = settle(to_microbes @ to_diseases, to_microbes @ seeds.T, self.restart)
        return denoised(self.restart * seeds + (1 - self.restart) * (to_diseases @ at_diseases).T)
