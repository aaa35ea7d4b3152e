"""RWRH: the survey's equations 13 and 14."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Memory, Method, Network, Paper, Recipe, parameter
from mdalib.methods.propagation import normalise_blocks, transition_matrix, walk_from_diseases, zero_rounding_error


@dataclass(frozen=True)
class RWRH(Method):
    """Walk on diseases and microbes together, with the disease and its known microbes as the seeds.

    Our choice: a jump probability of 0.5, and seeds of equal weight.
    """

    paper = Paper("Shen et al.", 2016, "IEEE BIBM, p. 771")
    fidelity = "reconstructed"
    equations = """
        M = [[(1 - jump) rows(Sd), jump rows(A)], [jump rows(A'), (1 - jump) rows(Sm)]]   (equation 13)
        P <- (1 - restart) M' P + restart P0   (equation 14)
    """
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=4, like_known=8)

    restart: float = parameter(0.7, between=(0.01, 0.99), about="chance of starting again")
    jump: float = parameter(0.5, between=(0.01, 0.99), about="chance of crossing a known pair")
    microbe_seeds: float = parameter(0.5, between=(0, 1), about="weight of each known microbe as a seed")
    disease_similarity: Recipe = "spearman"
    microbe_similarity: Recipe = "spearman"

    def score(self, network: Network) -> Matrix:
        known, diseases, microbes = network.known, network.diseases, network.microbes
        transition = transition_matrix(normalise_blocks(diseases, known, microbes), self.jump)  # equation 13
        walk = walk_from_diseases(transition, known, self.restart, self.microbe_seeds)  # equation 14
        return zero_rounding_error(walk)
