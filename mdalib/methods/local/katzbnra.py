"""KATZBNRA: bipartite network recommendation, then KATZ."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Method, Network, Paper, Recipe, Twins, parameter
from mdalib.methods.numerics import katz
from mdalib.similarity.graph import columns, rows


@dataclass(frozen=True)
class KATZBNRA(Method):
    """Spread each disease's resources over the known pairs in two steps, then count short walks on the result.

    Our choice: KATZHMDA's damping and similarities.
    """

    paper = Paper("Li et al.", 2019, "Frontiers in Genetics 10:1147")
    fidelity, twins = "reproduced", Twins.ALIKE
    tables = 8

    beta: float = parameter(0.01, between=(1e-4, 0.5), log=True, about="damping per step")
    disease_similarity: Recipe = "logistic(gip)"

    def score(self, network: Network) -> Matrix:
        recommended = network.known @ columns(network.known).T @ rows(network.known)
        return katz(network.diseases, recommended, network.microbes, self.beta, 2, recommended.T)
