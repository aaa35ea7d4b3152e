"""MDPH_HMDA: the survey's equation 12."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Method, Network, Paper, Recipe, Twins, parameter
from mdalib.similarity.graph import unit_rows


@dataclass(frozen=True)
class MDPH_HMDA(Method):
    """HeteSim: walk inwards from both ends of a path, and take the cosine of where the two walkers stand.

    Our choice: the two kinds of path weigh the same, and microbes use GIP alone.
    """

    paper = Paper("Fan et al.", 2019, "Neurocomputing 323:76")
    fidelity, twins, squares = "reconstructed", Twins.ALIKE, 3

    disease_weight: float = parameter(0.5, between=(0, 1), about="weight of the path through a similar disease")
    disease_similarity: Recipe = "mean(gip, symptom)"

    def score(self, network: Network) -> Matrix:
        meet_at_disease = unit_rows(network.diseases) @ unit_rows(network.known.T).T
        meet_at_microbe = unit_rows(network.known) @ unit_rows(network.microbes).T
        return self.disease_weight * meet_at_disease + (1 - self.disease_weight) * meet_at_microbe
