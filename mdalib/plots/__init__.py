"""Results to figures. Each function takes an `ax` and returns it."""

from mdalib.plots.benchmarks import hits, leaderboard, overlaps, published_gaps, reliability, roc, sensitivity
from mdalib.plots.effects import forecast, forecast_against_cohort, forest
from mdalib.plots.lessons import on_toy
from mdalib.plots.matrices import factors, heatmap, matrix, scores, similarity
from mdalib.plots.networks import candidate_network, network, walks
from mdalib.plots.published import verdicts
from mdalib.plots.signatures import against_literature, diseases, papers, votes
from mdalib.plots.tables import bars, degrees, distributions, lines, upset
from mdalib.style import colour, panels

__all__ = [
    "against_literature",
    "bars",
    "candidate_network",
    "colour",
    "degrees",
    "diseases",
    "distributions",
    "factors",
    "forecast",
    "forecast_against_cohort",
    "forest",
    "heatmap",
    "hits",
    "leaderboard",
    "lines",
    "matrix",
    "network",
    "on_toy",
    "overlaps",
    "panels",
    "papers",
    "published_gaps",
    "reliability",
    "roc",
    "scores",
    "sensitivity",
    "similarity",
    "upset",
    "verdicts",
    "votes",
    "walks",
]
