"""Measured and forecast effects."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from mdalib.errors import UserError
from mdalib.evidence.pooling import Z95
from mdalib.plots.signatures import DOWN, UP, legend_beside, taxa_down_the_side
from mdalib.style import GREY, NEUTRAL, axes, plain, titled

EFFECT = "Standardised difference; above 0 is raised in patients"


def forest(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """One taxon's effect in each cohort and pooled, with 95% intervals, from `meta_analysis(..., microbe=...)`.

    Parameters
    ----------
    table : DataFrame
        From `mda.meta_analysis`, with a `microbe`.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.forest(mda.meta_analysis("colorectal cancer", microbe="Parvimonas micra"))
    """
    if "cohort" not in table:
        raise UserError("A forest plot shows one taxon; give microbe= to mda.meta_analysis.")
    each, pool = table.iloc[:-1], table.iloc[-1]
    ax, places = axes(ax, 7, 1.6 + 0.24 * len(table)), np.arange(len(each))
    weight = 1 / (each["se"] ** 2 + np.nan_to_num(pool["tau"]) ** 2)
    ax.hlines(places, each["low"], each["high"], color=NEUTRAL[0], linewidth=1)
    ax.scatter(each["effect"], places, 60 * weight / weight.max(), NEUTRAL[0], marker="s", zorder=3)
    last = len(each) + 0.3
    corners = [pool["low"], pool["effect"], pool["high"], pool["effect"]], [last, last - 0.35, last, last + 0.35]
    ax.fill(*corners, color=UP if pool["effect"] > 0 else DOWN)
    ax.axvline(0, color="black", linewidth=0.7)
    names = [*each["cohort"], "Pooled" + (f", I² {pool['i2']:.0%}" if len(each) > 1 else "")]
    sizes = table[["cases", "controls"]].to_numpy()
    labels = [f"{plain(name, 30)}  ({own[0]:,} / {own[1]:,})" for name, own in zip(names, sizes, strict=True)]
    ax.set_yticks([*places, last], labels, fontsize=8.5)
    ax.set_ylim(last + 0.8, -0.7)
    ax.tick_params(axis="y", length=0)
    return titled(
        ax,
        f"{pool['microbe']} in {pool['disease']}",
        "Standardised difference in patients",
        "Cohort\n(patients / controls)",
    )


def forecast(table: pd.DataFrame, n: int = 20, ax: Axes | None = None) -> Axes:
    """A forecast's first `n` taxa, with their intervals and the part that many diseases share.

    Parameters
    ----------
    table : DataFrame
        From `mda.forecast`.
    n : int, default 20
        How many to list.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.forecast(mda.forecast("colorectal cancer"))
    """
    if "shared" not in table:
        raise UserError("This figure is of a table from mda.forecast; for a meta-analysis, use plots.forest.")
    top = table.head(n).sort_values("effect", ascending=False)
    ax, places = axes(ax, 8.6, 1.4 + 0.22 * len(top)), np.arange(len(top))
    shades = np.where(top["effect"] > 0, UP, DOWN)
    ax.barh(places, top["shared"], 0.62, color=NEUTRAL[1], alpha=0.7)
    ax.hlines(places, top["low"], top["high"], colors=list(shades), linewidth=1.3)
    on_papers = top["basis"] == "papers"
    ax.scatter(top["effect"], places, 26, list(np.where(on_papers, "white", shades)), edgecolors=list(shades), zorder=3)
    ax.axvline(0, color="black", linewidth=0.7)
    taxa_down_the_side(ax, top["microbe"])
    interval = f"{table.attrs['level']:.0%} interval" if "level" in table.attrs else "interval"
    key = [
        Line2D([], [], color=NEUTRAL[0], marker="o", markersize=5, label=f"forecast, with its\n{interval}"),
        Patch(color=NEUTRAL[1], alpha=0.7, label="the part that many\ndiseases share"),
    ]
    if on_papers.any():
        key.append(Line2D([], [], color=NEUTRAL[0], marker="o", markersize=5, mfc="white", label="from papers alone"))
    legend_beside(ax, key)
    generic = "" if table["own"].any() else ": nothing specific is known"
    return titled(ax, f"Forecast for {top['disease'].iloc[0]}, {top['site'].iloc[0]}{generic}", EFFECT)


def forecast_against_cohort(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """A held-out forecast against what the cohort measured, from a `cohorts` evaluation's `forecasts`.

    Parameters
    ----------
    table : DataFrame
        From `CohortEvaluation.forecasts`.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> run = mda.evaluate("Generic", "simulated", "cohorts")
    >>> ax = mda.plots.forecast_against_cohort(run.forecasts("Generic", run.by_cohort["cohort"].iloc[0]))
    """
    ax = axes(ax, 5.2, 4.4)
    groups = (
        (table["z"].abs() <= Z95, NEUTRAL[1], "no sure change"),
        (table["z"] > Z95, UP, "raised, p < 0.05"),
        (table["z"] < -Z95, DOWN, "lowered, p < 0.05"),
    )
    for marked, shade, name in groups:
        ax.scatter(table.loc[marked, "forecast"], table.loc[marked, "effect"], 14, shade, label=name, linewidths=0)
    ax.axhline(0, color=GREY, linewidth=0.6)
    ax.axvline(0, color=GREY, linewidth=0.6)
    ax.legend(fontsize=8, loc="upper center", bbox_to_anchor=(0.45, -0.16), ncols=3, frameon=False, handletextpad=0)
    return titled(ax, table["cohort"].iloc[0], "Forecast, made without this study", "Measured effect in patients")
