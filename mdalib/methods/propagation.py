"""Spreading known pairs over a graph: the walks and the smoothing that several methods share."""

from typing import NamedTuple

import numpy as np

from mdalib.algebra.linear import solve_shifted
from mdalib.similarity.graph import Matrix, normalise_rows, normalise_symmetrically, with_diagonal


class Heterogeneous(NamedTuple):
    """A network of diseases and microbes, as the four blocks of its matrix (the survey's equations 8 and 13)."""

    among_diseases: Matrix
    to_microbes: Matrix  # diseases x microbes
    to_diseases: Matrix  # microbes x diseases
    among_microbes: Matrix

    def reversed(self) -> "Heterogeneous":
        """Each edge turned round."""
        return Heterogeneous(self.among_diseases.T, self.to_diseases.T, self.to_microbes.T, self.among_microbes.T)


def count_walks(edges: Heterogeneous, length: int) -> Matrix:
    """The summed weight of the walks of this length from each disease to each microbe: a block of a matrix power."""
    at_diseases, at_microbes = edges.among_diseases, edges.to_microbes
    for steps_left in reversed(range(length - 1)):
        arriving = at_diseases @ edges.to_microbes + at_microbes @ edges.among_microbes
        if steps_left:
            at_diseases = at_diseases @ edges.among_diseases + at_microbes @ edges.to_diseases
        at_microbes = arriving
    return at_microbes


def laplacian(similarity: Matrix) -> Matrix:
    """`D - S`, with the row sums in `D`."""
    return with_diagonal(-similarity, similarity.sum(axis=1) - similarity.diagonal())


def normalised_laplacian(similarity: Matrix) -> Matrix:
    """`I - D^-1/2 S D^-1/2`."""
    normalised = normalise_symmetrically(similarity)
    return with_diagonal(-normalised, 1 - normalised.diagonal())


def regularised_least_squares(penalty: Matrix, weight: float, labels: Matrix) -> Matrix:
    """The `F` with the least `|labels - F|^2 + weight tr(F' penalty F)`, which is `(I + weight penalty)^-1 labels`."""
    return solve_shifted(penalty, weight, labels)


def random_walk_with_restart(transition: Matrix, seeds: Matrix, restart: float) -> Matrix:
    """The limit of `P = (1 - restart) transition P + restart seeds` (the survey's equations 14 and 16)."""
    return restart * solve_shifted(transition, restart - 1, seeds)


def normalise_blocks(diseases: Matrix, known: Matrix, microbes: Matrix) -> Heterogeneous:
    """The network with each block's rows divided by their sums."""
    return Heterogeneous(*map(normalise_rows, (diseases, known, known.T, microbes)))


def transition_matrix(blocks: Heterogeneous, jump: float) -> Heterogeneous:
    """Equation 13: a walker crosses a known pair with probability `jump` where there is one, or else stays."""
    stays_at_diseases = 1 - jump * blocks.to_microbes.any(axis=1, keepdims=True)
    stays_at_microbes = 1 - jump * blocks.to_diseases.any(axis=1, keepdims=True)
    return Heterogeneous(
        stays_at_diseases * blocks.among_diseases,
        jump * blocks.to_microbes,
        jump * blocks.to_diseases,
        stays_at_microbes * blocks.among_microbes,
    )


def walk_from_diseases(transition: Heterogeneous, known: Matrix, restart: float, microbe_seeds: float) -> Matrix:
    """Equation 14 for each disease: where among the microbes a walker is, which restarts at it or at its microbes."""
    # The diseases, which are the fewer, are solved first. Each stay among them then becomes one edge between microbes.
    goes_on = 1 - restart
    first_microbe = goes_on * solve_shifted(transition.among_diseases, -goes_on, transition.to_microbes)
    among_microbes = transition.to_diseases @ first_microbe
    among_microbes += transition.among_microbes
    seeds = (1 - microbe_seeds) * first_microbe + microbe_seeds * known
    return random_walk_with_restart(among_microbes.T, seeds.T, restart).T


def zero_rounding_error(scores: Matrix) -> Matrix:
    """Scores with rounding error around 0 set to 0, where a relative tie rule cannot see that they are equal."""
    magnitudes = np.abs(scores)
    return np.where(magnitudes > 1e-11 * magnitudes.max(), scores, 0)
