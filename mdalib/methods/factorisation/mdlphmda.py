"""MDLPHMDA: the survey's equations 23 and 24, then label propagation."""

from dataclasses import dataclass

import numpy as np

from mdalib.methods import Matrix, Method, Network, Paper, Recipe, parameter
from mdalib.methods.factors import shrink
from mdalib.methods.numerics import settle
from mdalib.similarity.graph import divide, symmetric


def low_rank_part(network: Network, sparsity: float) -> Matrix:
    """`A X` for the least `|X|* + sparsity |E|2,1` with `A = A X + E`, by inexact augmented Lagrange multipliers."""
    known = network.known
    # The best X lies in the row space of A, so it is sought there: as many rows as diseases, not as microbes.
    left, values, _ = np.linalg.svd(known, full_matrices=False)
    basis, scale = left * values, 1 + values[:, None] ** 2
    x = gap_price = np.zeros((len(values), known.shape[1]))
    noise = fit_price = np.zeros_like(known)
    for penalty in np.geomspace(0.05, 1e5, 60):
        low_rank = shrink(x + gap_price / penalty, 1 / penalty)
        x = (basis.T @ (known - noise + fit_price / penalty) + low_rank - gap_price / penalty) / scale
        rest = known - basis @ x + fit_price / penalty
        noise = rest * np.maximum(1 - divide(sparsity / penalty, np.linalg.norm(rest, axis=0)), 0)
        misfit = known - basis @ x - noise
        fit_price, gap_price = fit_price + penalty * misfit, gap_price + penalty * (x - low_rank)
        network.watch(lambda: np.abs(misfit).max())
    return basis @ x


@dataclass(frozen=True)
class MDLPHMDA(Method):
    """Split the matrix into a low-rank part and noise, then spread the known pairs over that part's GIP similarities.

    It follows its authors' script, with 60 faster rounds of the solver.
    """

    paper = Paper("Qu et al.", 2019, "Frontiers in Microbiology 10:291")
    fidelity, squares = "reproduced", 5  # the solver magnifies rounding, so equivalent folds are not shared

    sparsity: float = parameter(0.1, between=(0.01, 10), log=True, about="price of calling a microbe's column noise")
    restart: float = parameter(0.7, between=(0.01, 0.99), about="share of its own label that a node keeps")
    disease_similarity: Recipe = "mean(gip, symptom(same=0))"

    def score(self, network: Network) -> Matrix:
        cleaned = network.denoised(low_rank_part(network, self.sparsity))
        by_diseases = settle(symmetric(cleaned.diseases), network.known, self.restart)
        by_microbes = settle(symmetric(cleaned.microbes), network.known.T, self.restart).T
        return (by_diseases + by_microbes) / 2
