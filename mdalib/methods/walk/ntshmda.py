"""NTSHMDA: walks that prefer well-supported pairs."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Memory, Method, Network, Paper, parameter
from mdalib.methods.propagation import Heterogeneous, walk_from_diseases
from mdalib.similarity.graph import normalise_columns, normalise_rows


@dataclass(frozen=True)
class NTSHMDA(Method):
    """Mix two walks whose known pairs are reweighted, by similar microbes in one and similar diseases in the other.

    It follows its authors' script, in which a step across a pair is normalised at the node where it ends.
    """

    paper = Paper("Luo and Long", 2018, "IEEE/ACM TCBB, doi:10.1109/TCBB.2018.2883041")
    fidelity = "reproduced"
    equations = """
        P <- (1 - restart) M' P + restart P0, with the pairs of M as A * (A Sm) or A * (Sd A)   (equations 13 and 14)
    """
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=4, like_known=9)

    restart: float = parameter(0.7, between=(0.01, 0.99), about="chance of starting again")
    jump: float = parameter(0.9, between=(0.01, 0.99), about="chance of crossing a known pair")
    microbe_weight: float = parameter(0.8, between=(0, 1), about="weight of the walk reweighted by microbes")
    microbe_seeds: float = parameter(0.0, between=(0, 1), about="weight of each known microbe as a seed")

    def _walk(self, network: Network, pairs: Matrix) -> Matrix:
        stays_at_diseases = 1 - self.jump * pairs.any(axis=1, keepdims=True)
        stays_at_microbes = 1 - self.jump * pairs.T.any(axis=1, keepdims=True)
        transition = Heterogeneous(  # equation 13
            among_diseases=stays_at_diseases * normalise_rows(network.diseases),
            to_microbes=self.jump * normalise_columns(pairs),
            to_diseases=self.jump * normalise_rows(pairs).T,
            among_microbes=stays_at_microbes * normalise_rows(network.microbes),
        )
        return walk_from_diseases(transition, network.known, self.restart, self.microbe_seeds)  # equation 14

    def score(self, network: Network) -> Matrix:
        known = network.known
        by_microbes = self._walk(network, known * (known @ network.microbes))
        by_diseases = self._walk(network, known * (network.diseases @ known))
        return self.microbe_weight * by_microbes + (1 - self.microbe_weight) * by_diseases
