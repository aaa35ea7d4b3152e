"""NTSHMDA: walks that prefer well-supported pairs."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Method, Network, Paper, Twins, parameter
from mdalib.methods.numerics import heterogeneous, walk_from_diseases
from mdalib.similarity.graph import columns, rows


@dataclass(frozen=True)
class NTSHMDA(Method):
    """Mix two walks whose known pairs are reweighted, by similar microbes in one and similar diseases in the other.

    It follows its authors' script, in which a step across a pair is normalised at the node where it ends.
    """

    paper = Paper("Luo and Long", 2018, "IEEE/ACM TCBB, doi:10.1109/TCBB.2018.2883041")
    fidelity, twins, squares = "reproduced", Twins.ALIKE, 6

    restart: float = parameter(0.7, between=(0.01, 0.99), about="chance of starting again")
    jump: float = parameter(0.9, between=(0.01, 0.99), about="chance of crossing a known pair")
    microbe_weight: float = parameter(0.8, between=(0, 1), about="weight of the walk reweighted by microbes")
    microbe_seeds: float = parameter(0.0, between=(0, 1), about="weight of each known microbe as a seed")

    def _walk(self, network: Network, pairs: Matrix) -> Matrix:
        stay_at_disease, stay_at_microbe = (
            1 - self.jump * side.any(axis=1, keepdims=True) for side in (pairs, pairs.T)
        )
        moves = heterogeneous(
            stay_at_disease * rows(network.diseases),
            self.jump * columns(pairs),
            stay_at_microbe * rows(network.microbes),
            self.jump * rows(pairs).T,
        )
        return walk_from_diseases(moves, network.known, self.restart, self.microbe_seeds)

    def score(self, network: Network) -> Matrix:
        known = network.known
        by_microbes = self._walk(network, known * (known @ network.microbes))
        by_diseases = self._walk(network, known * (network.diseases @ known))
        return self.microbe_weight * by_microbes + (1 - self.microbe_weight) * by_diseases
