"""MDPH_HMDA: the survey's equation 12."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Memory, Method, Network, Paper, Recipe, parameter
from mdalib.similarity.graph import unit_rows


@dataclass(frozen=True)
class MDPH_HMDA(Method):
    """HeteSim: walk inwards from both ends of a path, and take the cosine of where the two walkers stand.

    Our choice: the two kinds of path weigh the same, and microbes use GIP alone.
    """

    paper = Paper("Fan et al.", 2019, "Neurocomputing 323:76")
    fidelity = "reconstructed"
    equations = """
        F(d, m) = w cos(Sd[d], A[:, m]) + (1 - w) cos(A[d], Sm[m]), with w = disease_weight   (equation 12)
    """
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=2, like_known=6)

    disease_weight: float = parameter(0.5, between=(0, 1), about="weight of the path through a similar disease")
    disease_similarity: Recipe = "mean(gip, symptom)"

    def score(self, network: Network) -> Matrix:
        known, diseases, microbes = network.known, network.diseases, network.microbes
        # Equation 12, normalised, for the paths disease-disease-microbe and disease-microbe-microbe.
        meet_at_disease = unit_rows(diseases) @ unit_rows(known.T).T
        meet_at_microbe = unit_rows(known) @ unit_rows(microbes).T
        return self.disease_weight * meet_at_disease + (1 - self.disease_weight) * meet_at_microbe
