"""The drawing of ROC curves, for `Evaluation.plot_roc` and `plots.roc`."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from mdalib.style import axes, line_styles, plain, titled


def draw_roc(
    curves: dict[str, pd.DataFrame], aucs: pd.Series, published: pd.Series | None, title: str, ax: Axes | None
) -> Axes:
    """Each method's curve, with its AUC and any published one."""
    crowded = len(curves) > 7
    ax = axes(ax, 6.6 if crowded else 5, 4.6)
    styles = line_styles(list(curves))
    for place, (name, curve) in enumerate(curves.items()):
        text = f"{plain(name, 32)} {aucs[name]:.3f}"
        if published is not None and pd.notna(published.get(name)):
            text += f" [{published[name]:.3f}]"
        staggered = (0.1 + 0.25 * place / len(curves), 0.25)  # so that the markers of close curves do not overlap
        ax.plot(curve["fpr"], curve["tpr"], label=text, markevery=staggered, markersize=5, **styles[name])
    ax.plot([0, 1], [0, 1], color="#DDDDDD", linewidth=0.8, zorder=0)
    heading = "AUC" if published is None else "AUC [published]"
    where: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)} if crowded else {"loc": "lower right"}
    ax.legend(title=heading, fontsize=7.5, title_fontsize=8, framealpha=0.92, edgecolor="none", **where)
    ax.set(xlim=(-0.01, 1), ylim=(0, 1.01))
    return titled(ax, title, "False positive rate", "True positive rate")
