"""RWRH: the survey's equations 13 and 14."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Method, Network, Paper, Recipe, Twins, parameter
from mdalib.methods.numerics import denoised, transitions, walk_from_diseases


@dataclass(frozen=True)
class RWRH(Method):
    """Walk on diseases and microbes together, with the disease and its known microbes as the seeds.

    Our choice: a jump probability of 0.5, and seeds of equal weight.
    """

    paper = Paper("Shen et al.", 2016, "IEEE BIBM, p. 771")
    fidelity, twins, squares = "reconstructed", Twins.ALIKE, 6

    restart: float = parameter(0.7, between=(0.01, 0.99), about="chance of starting again")
    jump: float = parameter(0.5, between=(0.01, 0.99), about="chance of crossing a known pair")
    microbe_seeds: float = parameter(0.5, between=(0, 1), about="weight of each known microbe as a seed")
    disease_similarity: Recipe = "spearman"
    microbe_similarity: Recipe = "spearman"

    def score(self, network: Network) -> Matrix:
        moves = transitions(network.diseases, network.known, network.microbes, self.jump)
        return denoised(walk_from_diseases(moves, network.known, self.restart, self.microbe_seeds))
