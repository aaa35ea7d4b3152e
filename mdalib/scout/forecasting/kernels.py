"""Which taxa change together: relatives, those that go together in people's samples, and those from the mouth."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from mdalib.scout.forecasting.reports import ancestor
from mdalib.similarity.graph import Matrix, divide

LEAST_EIGENVALUE = 0.05  # pooling cohorts that lack different taxa can leave one near 0, which no data bear out


def co_abundance(samples: Iterable[pd.DataFrame], lineages: pd.Index) -> Matrix:
    """The rank correlation of each two taxa within groups, pooled so that no large cohort decides it."""
    total, weights = np.zeros((len(lineages), len(lineages))), np.zeros(len(lineages))
    for table in samples:
        places = lineages.get_indexer(table.columns)
        ranks, places = table.to_numpy(float)[:, places >= 0], places[places >= 0]
        ranks = divide(ranks, np.linalg.norm(ranks, axis=0))
        total[np.ix_(places, places)] += np.sqrt(len(table)) * ranks.T @ ranks
        weights[places] += np.sqrt(len(table))
    correlation = divide(total, np.sqrt(np.outer(weights, weights)))
    np.fill_diagonal(correlation, 1)
    values, vectors = np.linalg.eigh(correlation)
    return (vectors * np.maximum(values, LEAST_EIGENVALUE)) @ vectors.T


def _same(lineages: pd.Index, rank: str) -> Matrix:
    above = ancestor(lineages, rank)
    group = pd.factorize(above.where(above.notna(), lineages))[0]
    return (group[:, None] == group).astype(float)


def kernels(lineages: pd.Index, correlation: Matrix, oral: Matrix) -> dict[str, Matrix]:
    """Covariances over the taxa, each with a mean variance of about 1."""
    # Squaring the correlation keeps its few large communities, such as the anaerobes of a rich gut, and drops the rest.
    communities = correlation @ correlation
    return {
        "taxon": np.eye(len(lineages)),
        "genus": _same(lineages, "genus"),
        "family": _same(lineages, "family"),
        "all taxa": np.ones(correlation.shape),
        "co-abundance": correlation,
        "communities": communities / communities.diagonal().mean(),
        "oral origin": np.outer(oral, oral),
    }
