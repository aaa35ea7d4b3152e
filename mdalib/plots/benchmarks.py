"""Figures of evaluations."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mdalib.evaluation.patients.results import CohortEvaluation
from mdalib.evaluation.results import Evaluation
from mdalib.plots.tables import upset
from mdalib.reproduction import beside_published
from mdalib.style import BLUE, GREY, axes, colour, label, plain, titled


def roc(run: Evaluation, kind: str = "global", published: bool = False, ax: Axes | None = None) -> Axes:
    """Each method's ROC curve, with its AUC and, if asked, the published one.

    Parameters
    ----------
    run : Evaluation
        The result of `mda.evaluate`.
    kind : str, default "global"
        "global", "local" or "pooled_local".
    published : bool, default False
        Give the published AUCs too, where they are of the same table.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.roc(mda.evaluate("KATZHMDA", "hmdad"), published=True)
    """
    theirs = beside_published(run).get(f"published_{kind}_auc") if published else None
    return run.plot_roc(kind, ax, theirs)


def hits(run: Evaluation, tops: Sequence[int] = (10, 50, 100, 200, 500, 1000), ax: Axes | None = None) -> Axes:
    """How many test pairs each method ranks within the top N of all candidates.

    Parameters
    ----------
    run : Evaluation
        The result of `mda.evaluate`.
    tops : list of int, optional
        Each N of the top N.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.hits(mda.evaluate("KATZHMDA", "hmdad"))
    """
    ax, table, width = axes(ax, 9, 4), run.hits(tops)[list(tops)], 0.85 / len(run.methods)
    for place, (name, found) in enumerate(table.iterrows()):
        at = np.arange(len(tops)) - 0.425 + width * (place + 0.5)
        ax.bar_label(
            ax.bar(at, found, width, color=colour(name, place), label=plain(name)),
            fmt="{:.0f}",
            fontsize=7,
            rotation=90,
            padding=2,
        )
    ax.margins(y=0.1)
    ax.set_xticks(range(len(tops)), [f"{top:,}" for top in tops])
    ax.legend(frameon=False, fontsize=8, loc="upper left", bbox_to_anchor=(1, 1))
    return titled(ax, run.title("Hits"), "Top N of all candidates", "Test pairs ranked within it")


def overlaps(run: Evaluation, top: int = 100, methods: Sequence[str] | None = None, ax: Axes | None = None) -> Axes:
    """Which methods find the same test pairs within their top N.

    Parameters
    ----------
    run : Evaluation
        The result of `mda.evaluate`.
    top : int, default 100
        The N of the top N.
    methods : list of str, optional
        Some of the run's labels.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.overlaps(mda.evaluate(["KATZHMDA", "BRWMDA"], "hmdad"))
    """
    counts = run.overlaps(top, methods).drop(columns=["note", "dataset"], errors="ignore")
    return upset(counts, "Test pairs", run.title(f"Top {top}"), ax=ax)


def leaderboard(run: Evaluation | CohortEvaluation, metric: str | None = None, ax: Axes | None = None) -> Axes:
    """Each method's metric, by default nDCG@20 or Spearman's, with its 95% interval. The baseline is dashed.

    Parameters
    ----------
    run : Evaluation or CohortEvaluation
        The result of `mda.evaluate`.
    metric : str, optional
        A column of `Evaluation.summary`, such as "ndcg20" or "global_auc".
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.leaderboard(mda.evaluate(["KATZHMDA", "Popularity"], "hmdad"))
    """
    table = run.leaderboard(metric) if metric else run.leaderboard()
    metric = table.columns[0]
    ax = axes(ax, 6.5, 1.4 + 0.25 * len(table))
    for place, (name, row) in enumerate(table.iterrows()):
        ax.plot([row["low"], row["high"]], [place, place], color=colour(name))
        ax.plot(row[metric], place, "o", color=colour(name))
    if "difference" in table:
        ax.axvline((table[metric] - table["difference"]).iloc[0], color=GREY, linestyle="--", linewidth=0.8, zorder=0)
    ax.set_yticks(range(len(table)), [plain(name, 32) for name in table.index])
    ax.set_ylim(len(table) - 0.5, -0.5)
    return titled(ax, run.title("Leaderboard"), f"{label(metric)}, with its 95% interval")


def sensitivity(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """A metric against one parameter, from `mda.sensitivity`. A bar that crosses the line is no sure difference.

    Parameters
    ----------
    table : DataFrame
        From `mda.sensitivity`.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.sensitivity(mda.sensitivity("RP3", "discount", "hmdad kfold", [0.1, 0.5]))
    """
    ax, metric = axes(ax, 5.6, 3.8), table.columns[0]
    is_numeric = pd.api.types.is_numeric_dtype(table.index)
    places = table.index.to_numpy() if is_numeric else np.arange(len(table))
    given = table.loc[table["given"], metric].iloc[0]
    ax.axhline(given, color=GREY, linestyle="--", linewidth=0.8, label="as given")
    low, high = given + table["difference_low"], given + table["difference_high"]
    ax.vlines(places, low, high, color=BLUE, alpha=0.45, label="95% interval of the difference")
    ax.plot(places, table[metric], "o-" if is_numeric else "o", color=BLUE)
    if not is_numeric:
        ax.set_xticks(places, [plain(value, 28) for value in table.index], rotation=25, ha="right")
    elif table.attrs.get("log"):
        ax.set_xscale("log")
        ax.set_xticks(places, [f"{value:g}" for value in places], rotation=25)
        ax.minorticks_off()
    ax.legend(frameon=False, fontsize=8)
    return titled(ax, table.attrs.get("title", ""), label(table.index.name), label(metric))


def published_gaps(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Our Table 3 against the survey's; without published figures, our global against our local AUCs.

    Parameters
    ----------
    table : DataFrame
        From `reproduction.table3`.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> table = mda.reproduction.table3(mda.splits(mda.toy(), "kfold", folds=2, repeats=1))
    >>> ax = mda.plots.published_gaps(table)
    """
    ax, compared = axes(ax, 5.2, 4.8), "published" in table
    for name, own in table.groupby("method", sort=False):
        x, y = (own["published"], own["ours"]) if compared else own["ours"].unstack("metric").to_numpy().T
        ax.scatter(x, y, 26, colour(name), label=name, alpha=0.85, linewidths=0)
    ax.axline((0.7, 0.7), slope=1, color="#CCCCCC", linewidth=0.8, zorder=0)
    ax.legend(frameon=False, fontsize=8)
    names = ("Published AUC", "Our AUC") if compared else ("Global AUC", "Pooled local AUC")
    return titled(ax, "Every cell of Table 3", *names)


def reliability(table: pd.DataFrame, title: str = "Are the probabilities right?", ax: Axes | None = None) -> Axes:
    """Stated probabilities against the share that came true, for bins of 20 pairs or more.

    Parameters
    ----------
    table : DataFrame
        A row for each bin, with `stated`, `observed` and `pairs`.
    title : str, default "Are the probabilities right?"
        The heading.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.reliability(pd.DataFrame({"stated": [0.1, 0.3], "observed": [0.12, 0.27], "pairs": [400, 60]}))
    """
    ax, table = axes(ax, 4.8, 4.4), table[table["pairs"] >= 20]
    error = 1.96 * np.sqrt(table["observed"] * (1 - table["observed"]) / table["pairs"])
    ax.errorbar(table["stated"], table["observed"], error, marker="o", color=BLUE, capsize=2)
    ax.axline((0, 0), slope=1, color="#BBBBBB", linewidth=0.8, zorder=0)
    return titled(ax, title, "Stated probability", "Share reported in the held-out records")
