"""A method at work on the toy network."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mdalib.evidence.associations import Associations
from mdalib.methods import registry
from mdalib.methods.registry import MethodLike
from mdalib.plots.networks import draw_nodes
from mdalib.sources.simulated import toy
from mdalib.style import GREEN, RED, SKY, axes, label, panels, titled

DISEASE = "D1"
CANDIDATES = {"M3": ("near", GREEN, "o"), "M4": ("far", SKY, "s"), "M5": ("no known disease", RED, "^")}


def _network(ax: Axes, data: Associations, scores: pd.Series) -> None:
    diseases, microbes = draw_nodes(ax, data.diseases, data.microbes, data.records[["disease", "microbe"]].to_numpy())
    above_lowest = scores - min(scores.min(), 0)
    widths = 0.8 + 3.7 * above_lowest / (above_lowest.max() or 1)
    for microbe, (_, shade, _) in CANDIDATES.items():
        ends = zip(diseases[DISEASE], microbes[microbe], strict=True)
        ax.plot(*ends, color=shade, linewidth=widths[microbe], dashes=(2, 1))
        ax.text(1.25, microbes[microbe][1], f"{scores[microbe]:.3g}", va="center", fontsize=9, weight="bold")
    ax.set_xlim(-0.25, 1.65)


def on_toy(method: MethodLike, parameter: str, values: Sequence[Any]) -> Axes:
    """A method's scores for the three candidates of the toy's D1, and what one parameter does to them.

    Parameters
    ----------
    method : str or Method
        A method, or its name from `mda.methods()`.
    parameter : str
        The name of the one to vary.
    values : list
        The values to try.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.on_toy("BiRWHMDA", "restart", [0.1, 0.5, 0.9])
    """
    model, data = registry.method(method), toy(empty_microbe=True)
    left, right = panels(2, 3.9, 2.8)
    _network(left, data, model.fit(data).scores.loc[DISEASE, list(CANDIDATES)])
    titled(left, f"{model.name}: scores for {DISEASE}")

    rows = pd.DataFrame([model.but(**{parameter: value}).fit(data).scores.loc[DISEASE] for value in values])
    shares = rows.div(rows.abs().max(axis=1).replace(0, 1), axis=0)
    places, right = np.arange(len(values)), axes(right)
    for microbe, (kind, shade, marker) in CANDIDATES.items():
        right.plot(places, shares[microbe], color=shade, marker=marker, label=f"{microbe}: {kind}")
    right.set_xticks(places, [str(value) for value in values])
    right.set_ylim(bottom=min(shares.to_numpy().min(), 0) - 0.03 * np.abs(shares[list(CANDIDATES)].to_numpy()).max())
    right.legend(frameon=False, fontsize=8, ncols=3, loc="lower right", bbox_to_anchor=(1, 1), columnspacing=1)
    return titled(right, "", label(parameter), f"Share of {DISEASE}'s largest score")
