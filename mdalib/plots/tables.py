"""Counts, lines and distributions."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from mdalib.evidence.associations import Associations
from mdalib.methods import registry
from mdalib.style import BLUE, NEUTRAL, ORANGE, PALETTE, axes, colour, label, line_styles, plain, titled


def bars(values: pd.Series | pd.DataFrame, x: str, title: str = "", ax: Axes | None = None) -> Axes:
    """A horizontal bar for each row, in a group if there are several columns.

    Parameters
    ----------
    values : Series or DataFrame
        The numbers, with their names as the index.
    x : str
        The label of the axis.
    title : str, optional
        The heading.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.bars(mda.toy().matrix.sum(), "Known diseases")
    """
    table = pd.DataFrame(values)
    ax, places = axes(ax, 6.5, 1.4 + 0.24 * table.size), np.arange(len(table))
    thickness = 0.8 / table.shape[1]
    for number, (name, column) in enumerate(table.items()):
        own = [colour(row) if row in registry.registry() else NEUTRAL[0] for row in table.index]
        colours = (*NEUTRAL, *PALETTE)[number % 8] if table.shape[1] > 1 else own
        drawn = ax.barh(places - 0.4 + thickness * (number + 0.5), column, thickness, color=colours, label=label(name))
        ax.bar_label(drawn, fmt="{:,.0f}" if (column % 1 == 0).all() else "{:.3f}", padding=2, fontsize=8)
    ax.set_yticks(places, [plain(name, 36) for name in table.index])
    ax.set_ylim(len(table) - 0.5, -0.5)
    ax.margins(x=0.14)
    ax.locator_params(axis="x", nbins=5)
    if table.shape[1] > 1:
        ax.legend(frameon=False, fontsize=8, loc="upper left", bbox_to_anchor=(1, 1))
    return titled(ax, title, x)


def lines(values: pd.Series | pd.DataFrame, y: str, title: str = "", log: bool = False, ax: Axes | None = None) -> Axes:
    """A line for each column, against the index.

    Parameters
    ----------
    values : Series or DataFrame
        The numbers.
    y : str
        The label of the vertical axis.
    title : str, optional
        The heading.
    log : bool, default False
        Whether that axis is logarithmic.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.lines(mda.method("NMFMDA").trace(mda.toy()), "Objective")
    """
    table, ax = pd.DataFrame(values), axes(ax)
    styles = line_styles(list(table))
    for name, column in table.items():
        ax.plot(column.dropna(), label=plain(name), markersize=4, markevery=len(table) // 25 * 3 + 1, **styles[name])
    if pd.api.types.is_integer_dtype(table.index):
        ax.xaxis.set_major_locator(MaxNLocator(7, integer=True))
    ax.set_yscale("log" if log else "linear")
    if table.shape[1] > 1:
        ax.legend(frameon=False, fontsize=8)
    return titled(ax, title, label(table.index.name), y)


def degrees(data: Associations, ax: Axes | None = None) -> Axes:
    """How unevenly the pairs are spread over diseases and over microbes.

    Parameters
    ----------
    data : Associations
        The table of associations.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.degrees(mda.load("hmdad"))
    """
    ax = axes(ax)
    for side, axis, shade in (("diseases", 1, ORANGE), ("microbes", 0, BLUE)):
        counts = np.sort(data.known.sum(axis=axis))[::-1]
        ax.loglog(np.arange(len(counts)) + 1, counts, "o", markersize=3.5, color=shade, label=side)
    ax.legend(frameon=False)
    return titled(ax, "Pairs of each disease and microbe", "Place, from the best studied", "Known pairs")


def distributions(similarities: Mapping[str, pd.DataFrame], title: str = "", ax: Axes | None = None) -> Axes:
    """How the values of each similarity are spread, the diagonal left out.

    Parameters
    ----------
    similarities : dict
        Matrices, by their labels.
    title : str, optional
        The heading.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.distributions({"GIP": mda.similarity_matrix(mda.toy(), "gip")})
    """
    ax = axes(ax)
    for place, (name, table) in enumerate(similarities.items()):
        values = table.to_numpy()[np.triu_indices(len(table), 1)]
        if len(values := values[np.isfinite(values)]):
            shares = np.linspace(0, 1, 400)
            ax.plot(np.quantile(values, shares), shares, color=PALETTE[place % len(PALETTE)], label=plain(name, 30))
    if ax.lines:
        ax.legend(frameon=False, fontsize=8, loc="lower right")
    return titled(ax, title, "Similarity", "Share of pairs at or below it")


def upset(counts: pd.DataFrame, y: str, title: str = "", most: int = 12, ax: Axes | None = None) -> Axes:
    """Overlaps: a bar for each combination of sets, whose members are the dots below. The last column counts.

    Parameters
    ----------
    counts : DataFrame
        A column of True or False for each set, then one of counts.
    y : str
        The label of the counts.
    title : str, optional
        The heading.
    most : int, default 12
        The most bars.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.upset(pd.DataFrame({"a": [True, True], "b": [False, True], "pairs": [5, 2]}), "Pairs")
    """
    ax, counts = axes(ax), counts.head(most)
    members, sizes, places = counts.iloc[:, :-1], counts.iloc[:, -1].to_numpy(), np.arange(len(counts))
    tallest = max(sizes.max(initial=0), 1)
    ax.bar_label(ax.bar(places, sizes, 0.7, color="#555555"), fontsize=8)
    levels = -0.13 * tallest * (np.arange(members.shape[1]) + 1)
    for place, ((name, inside), level) in enumerate(zip(members.items(), levels, strict=True)):
        shade = colour(name) if name in registry.registry() else PALETTE[place % len(PALETTE)]
        ax.scatter(places, np.full(len(places), level), 45, np.where(inside, shade, "#E6E6E6"))
    ticks = [tick for tick in MaxNLocator(4, integer=True).tick_values(0, tallest) if tick <= tallest]
    ax.set_yticks([*levels, *ticks], [*map(plain, members.columns), *(f"{tick:,.0f}" for tick in ticks)], fontsize=8)
    ax.set(xticks=[], ylim=(levels[-1] - 0.08 * tallest, 1.12 * tallest))
    ax.spines["bottom"].set_visible(False)
    return titled(ax, title, "Found by just the dotted ones", y)
