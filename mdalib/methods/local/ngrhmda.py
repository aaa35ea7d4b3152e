"""NGRHMDA: the survey's equation 18, and two-step diffusion."""

from dataclasses import dataclass

from mdalib.methods import Matrix, Memory, Method, Network, Paper, parameter
from mdalib.similarity.graph import normalise_columns, normalise_rows


def diffuse(known: Matrix, edges: Matrix) -> Matrix:
    """Each disease's microbes share out their resources among diseases along `edges`, and those among microbes."""
    return known @ normalise_columns(edges).T @ normalise_rows(edges)


@dataclass(frozen=True)
class NGRHMDA(Method):
    """Average a vote of similar diseases and microbes with a two-step diffusion of resources.

    Our choice: the two parts are averaged as they are. The survey does not say how they are scaled.
    """

    paper = Paper("Huang et al.", 2017, "Journal of Translational Medicine 15:209")
    fidelity = "reconstructed"
    equations = """
        vote = (Sd A / diseases + A Sm / microbes) / 2   (equation 18)
        diffusion = the mean of A columns(B)' rows(B), for B = Sd A and B = A Sm
    """
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=1, like_known=9)

    graph_weight: float = parameter(0.5, between=(0, 1), about="weight of the diffusion")

    def score(self, network: Network) -> Matrix:
        known, diseases, microbes = network.known, network.diseases, network.microbes
        by_diseases, by_microbes = diseases @ known, known @ microbes
        vote = (by_diseases / len(diseases) + by_microbes / len(microbes)) / 2  # equation 18, on each side
        diffusion = (diffuse(known, by_diseases) + diffuse(known, by_microbes)) / 2
        return (1 - self.graph_weight) * vote + self.graph_weight * diffusion
