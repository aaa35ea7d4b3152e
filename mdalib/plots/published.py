"""Every published figure beside ours."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from mdalib.errors import UserError
from mdalib.reproduction.figures import VERDICTS
from mdalib.style import GREEN, GREY, ORANGE, PINK, axes, plain, titled

SHADES = {"reproduced": GREEN, "leak": ORANGE, "artefact": PINK, "unexplained": GREY}
METRICS = {"global_auc": "Leave-one-out, global", "pooled_local_auc": "Leave-one-out, local", "kfold_auc": "5-fold"}


def verdicts(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """A line from our fair figure to each published one, in its verdict's colour. Where sources differ, the first.

    Parameters
    ----------
    table : DataFrame
        From `reproduction.verdicts`.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.verdicts(mda.reproduction.verdicts("KATZHMDA"))
    """
    table = table[table["verdict"] != "unpublished"].drop_duplicates(["method", "metric"])
    if table.empty:
        raise UserError("None of these methods has a published figure.")
    first = table.drop_duplicates("method").assign(order=lambda own: own["verdict"].map(VERDICTS.index))
    methods = pd.Index(first.sort_values(["order", "published"], ascending=[True, False])["method"])
    ax = axes(ax, 10.5, 1.9 + 0.24 * len(methods))
    thirds = ax.get_subplotspec().subgridspec(1, len(METRICS))  # type: ignore[union-attr]
    ax.set_subplotspec(thirds[0])
    panels = [ax, *(axes(ax.figure.add_subplot(thirds[n], sharex=ax, sharey=ax)) for n in (1, 2))]
    for panel, (metric, title) in zip(panels, METRICS.items(), strict=True):
        own = table[table["metric"] == metric]
        places, shades = methods.get_indexer(own["method"]), list(own["verdict"].map(SHADES))
        panel.hlines(places, own["ours"], own["published"], colors=shades, linewidth=1.6)
        panel.scatter(own["ours"], places, 30, shades, zorder=3)
        panel.scatter(own["published"], places, 90, "black", marker="|", linewidths=1.2, zorder=4)
        panel.scatter(own["with_habit"], places, 60, "none", edgecolors=shades, zorder=3)
        panel.grid(axis="y", color="#EEEEEE", zorder=0)
        panel.set_axisbelow(True)
        panel.tick_params(axis="y", labelleft=panel is ax, length=0)
        titled(panel, title, "AUC")
    ax.set_yticks(np.arange(len(methods)), [plain(name) for name in methods], fontsize=8.5)
    ax.set_ylim(len(methods) - 0.4, -0.6)
    key = [Line2D([], [], color=shade, linewidth=3, label=verdict) for verdict, shade in SHADES.items()]
    key += [
        Line2D([], [], color="black", marker="|", markersize=9, linestyle="", label="published"),
        Line2D([], [], color="black", marker="o", markersize=5, linestyle="", label="ours, fair"),
        Line2D(
            [], [], color="black", marker="o", markersize=8, mfc="none", linestyle="", label="ours, with\nthe habit"
        ),
    ]
    panels[-1].legend(handles=key, frameon=False, fontsize=8, loc="upper left", bbox_to_anchor=(1, 1))
    return ax
