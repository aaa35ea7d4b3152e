"""Results to figures. Each function takes an `ax` and returns it."""

from mdalib.plots.benchmarks import hits, leaderboard, overlaps, published_gaps, reliability, roc
from mdalib.plots.matrices import factors, heatmap, matrix, scores, similarity
from mdalib.plots.networks import candidate_network, network, walks
from mdalib.plots.tables import bars, degrees, distributions, lines, upset
from mdalib.style import colour, panels

__all__ = [
    "bars",
    "candidate_network",
    "colour",
    "degrees",
    "distributions",
    "factors",
    "heatmap",
    "hits",
    "leaderboard",
    "lines",
    "matrix",
    "network",
    "overlaps",
    "panels",
    "published_gaps",
    "reliability",
    "roc",
    "scores",
    "similarity",
    "upset",
    "walks",
]
