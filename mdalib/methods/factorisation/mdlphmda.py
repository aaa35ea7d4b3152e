"""MDLPHMDA: the survey's equations 23 and 24, then label propagation."""

from dataclasses import dataclass

import numpy as np

from mdalib.algebra.linear import svd
from mdalib.methods import Matrix, Memory, Method, Network, Paper, Recipe, parameter
from mdalib.methods.factors import shrink
from mdalib.methods.propagation import random_walk_with_restart
from mdalib.similarity.graph import divide, normalise_symmetrically


def low_rank_part(network: Network, sparsity: float) -> Matrix:
    """Equations 23 and 24: `A X` for the least `|X|* + sparsity |E|2,1` with `A = A X + E`.

    The solver is inexact augmented Lagrange multipliers, with a copy of X that takes the nuclear norm.
    """
    known = network.known
    # The best X lies in the row space of A, so it is sought there: as many rows as diseases, not as microbes.
    left, values, right = svd(known)
    basis, curvature = left * values, 1 + values[:, None] ** 2
    x = copy_multiplier = np.zeros_like(right.T)
    noise = fit_multiplier = np.zeros_like(known)
    for penalty in np.geomspace(0.05, 1e5, 60).tolist():
        low_rank = shrink(x + copy_multiplier / penalty, 1 / penalty)
        target = known + fit_multiplier / penalty
        x = (basis.T @ (target - noise) + low_rank - copy_multiplier / penalty) / curvature
        fitted = basis @ x
        residual = target - fitted
        noise = residual * np.maximum(1 - divide(sparsity / penalty, np.linalg.norm(residual, axis=0)), 0)
        misfit = known - fitted - noise
        fit_multiplier = fit_multiplier + penalty * misfit
        copy_multiplier = copy_multiplier + penalty * (x - low_rank)
        network.watch(lambda: np.abs(misfit).max())
    return fitted


@dataclass(frozen=True)
class MDLPHMDA(Method):
    """Split the matrix into a low-rank part and noise, then spread the known pairs over that part's GIP similarities.

    It follows its authors' script, with 60 faster rounds of the solver.
    """

    paper = Paper("Qu et al.", 2019, "Frontiers in Microbiology 10:291")
    fidelity = "reproduced"
    equations = """
        min |X|* + sparsity |E|2,1 with A = A X + E   (equations 23 and 24)
        F = equation 16 on each side, with GIP of A X
    """
    microbes_differ_by = ("profile",)
    memory = Memory(similarities=3, like_known=12)

    sparsity: float = parameter(0.1, between=(0.01, 10), log=True, about="price of calling a microbe's column noise")
    restart: float = parameter(0.7, between=(0.01, 0.99), about="share of its own label that a node keeps")
    disease_similarity: Recipe = "mean(gip, symptom(same=0))"

    def score(self, network: Network) -> Matrix:
        known, cleaned = network.known, network.denoised(low_rank_part(network, self.sparsity))
        # Equation 16, on each side.
        by_diseases = random_walk_with_restart(normalise_symmetrically(cleaned.diseases), known, self.restart)
        by_microbes = random_walk_with_restart(normalise_symmetrically(cleaned.microbes), known.T, self.restart).T
        return (by_diseases + by_microbes) / 2
