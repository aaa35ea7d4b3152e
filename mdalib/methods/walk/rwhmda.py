"""RWHMDA: a walk on a hypergraph."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Memory, Method, Network, Paper, parameter
from mdalib.methods.propagation import random_walk_with_restart, zero_rounding_error
from mdalib.similarity.graph import normalise_rows


@dataclass(frozen=True)
class RWHMDA(Method):
    """Walk from microbe to microbe through the diseases that they share, each disease being a hyperedge.

    It follows a public script: a microbe weighs its summed similarity to all microbes. No walk reaches a microbe
    without a pair, which scores 0 here and is undefined there. The disease similarity is not used.
    """

    paper = Paper("Niu et al.", 2019, "Frontiers in Microbiology 10:1578")
    fidelity = "specified"
    equations = "F <- (1 - restart) F M' + restart rows(A), with M = rows(A') rows(A * row sums of Sm)"
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=1, like_known=8)

    restart: float = parameter(0.2, between=(0.01, 0.99), about="chance of starting again")

    def score(self, network: Network) -> Matrix:
        known, weights = network.known, network.microbes.sum(axis=1)
        seeds = normalise_rows(known)
        to_diseases = normalise_rows(known.T)
        to_microbes = normalise_rows(known * weights)
        # `F = (1 - restart) F P' + restart seeds`, with `P = to_diseases to_microbes`. It is solved on the hyperedges,
        # which are far fewer than the microbes.
        at_diseases = random_walk_with_restart(to_microbes @ to_diseases, to_microbes @ seeds.T, self.restart)
        return zero_rounding_error((1 - self.restart) * (to_diseases @ at_diseases).T + self.restart * seeds)
