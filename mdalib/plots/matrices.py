"""Heat maps."""

from typing import Any

import numpy as np
import pandas as pd
import scipy
import seaborn as sns
from matplotlib.axes import Axes

from mdalib.evidence.associations import Associations
from mdalib.methods.prediction import Prediction
from mdalib.style import BLUE, RED, axes, label, panels, plain, titled

MOST_NAMES = 45


def _ticks(axis: pd.Index) -> list[str] | bool:
    """Every name if they fit. Of too many numbers, about ten are enough to read the rest."""
    if len(axis) <= MOST_NAMES:
        return [plain(name, 26) for name in axis]
    if pd.api.types.is_numeric_dtype(axis):
        return ["" if place % (len(axis) // 10) else f"{number:g}" for place, number in enumerate(axis)]
    return False


def heatmap(table: pd.DataFrame, value: str, title: str = "", ax: Axes | None = None, **style: Any) -> Axes:
    """A table in colours, with its names if they fit, and its numbers if it is small. Grey is not known.

    Parameters
    ----------
    table : DataFrame
        The numbers.
    value : str
        The label of the colour bar.
    title : str, optional
        The heading.
    ax : Axes, optional
        Where to draw; by default a new figure.
    **style
        Passed to seaborn's `heatmap`.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.heatmap(mda.toy().matrix, "Known")
    """
    ax, small = axes(ax, 5.5, 4.2), table.size <= 40
    down, across = map(_ticks, table.axes)
    ax.set_facecolor("#DDDDDD")
    style = {"cmap": "viridis", "annot": small, "fmt": ".3g", "cbar_kws": {"label": value, "shrink": 0.8}} | style
    sns.heatmap(
        table.to_numpy(float),
        ax=ax,
        xticklabels=across,
        yticklabels=down,
        annot_kws={"size": 8},
        rasterized=not small,
        **style,
    )
    ax.tick_params(labelsize=9 if max(table.shape) < 15 else 6, length=0)
    ax.tick_params(axis="y", labelrotation=0)
    return titled(ax, title, label(table.columns.name), label(table.index.name))


def similarity(table: pd.DataFrame, title: str = "", names: bool = False, ax: Axes | None = None) -> Axes:
    """A similarity matrix, ordered so that alike rows stand together. A large one is thinned evenly.

    Parameters
    ----------
    table : DataFrame
        From `mda.similarity_matrix`.
    title : str, optional
        The heading.
    names : bool, default False
        Whether to write the names.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.similarity(mda.similarity_matrix(mda.toy()), names=True)
    """
    step = len(table) // 400 + 1
    table = table.iloc[::step, ::step]
    if len(table) > 4:
        order = scipy.cluster.hierarchy.leaves_list(scipy.cluster.hierarchy.linkage(table.fillna(0), "average"))
        table = table.iloc[order, order]
    low, high = np.nan_to_num([table.min(axis=None), table.max(axis=None)])
    low = np.floor(low)  # 0, but for `neighbour`, which starts at 1
    ax = heatmap(table, "Similarity", title, ax, square=True, vmin=low, vmax=max(high, low + 1e-9))
    if len(table) > 10:
        ax.set_xticks([])
        ax.set_yticks(ax.get_yticks() if names else [])
    return ax


def scores(prediction: Prediction, title: str = "", ax: Axes | None = None) -> Axes:
    """The scores of a small table, with the known pairs outlined.

    Parameters
    ----------
    prediction : Prediction
        From `Method.fit`.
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
    >>> ax = mda.plots.scores(mda.method("KATZHMDA").fit(mda.toy()))
    """
    from matplotlib.patches import Rectangle

    ax = heatmap(prediction.scores, "Score", title or prediction.method, ax, cbar=False, cmap="Blues", fmt=".2g")
    for row, column in np.argwhere(prediction.data.known):
        ax.add_patch(Rectangle((column + 0.03, row + 0.03), 0.94, 0.94, fill=False, edgecolor=RED, linewidth=1.8))
    return ax


def matrix(data: Associations, ax: Axes | None = None) -> Axes:
    """A dot for each known pair, the best-studied diseases and microbes first.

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
    >>> ax = mda.plots.matrix(mda.load("hmdad"))
    """
    ax = axes(ax, 7, 3.6)
    order = [np.argsort(-data.known.sum(axis=axis), kind="stable") for axis in (1, 0)]
    rows, columns = data.known[np.ix_(*order)].nonzero()
    ax.scatter(columns + 1, rows + 1, 6 if len(rows) < 2000 else 0.5, BLUE, marker="s", linewidths=0, rasterized=True)
    ax.invert_yaxis()
    return titled(ax, "The known pairs", "Microbes, by their number of pairs", "Diseases, by their number of pairs")


def factors(data: Associations, diseases: np.ndarray, microbes: np.ndarray, most: int = 14) -> Axes:
    """The strongest rows of the two factor matrices, side by side.

    Parameters
    ----------
    data : Associations
        The table of associations.
    diseases : ndarray
        W, with a row for each disease.
    microbes : ndarray
        H, with a row for each microbe.
    most : int, default 14
        The rows to show of each.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> model, data = mda.method("NMFMDA", rank=2), mda.toy()
    >>> ax = mda.plots.factors(data, *model.factors(model.network(data)))
    """
    sides = (("Diseases", diseases, data.diseases), ("Microbes", microbes, data.microbes))
    for ax, (title, values, names) in zip(panels(2, 5.2, 4.4), sides, strict=True):
        table = pd.DataFrame(values, names, pd.RangeIndex(1, values.shape[1] + 1, name="factor"))
        strongest = table.loc[table.sum(axis=1).nlargest(most).index]
        heatmap(strongest.loc[strongest.idxmax(axis=1).sort_values().index], "Weight", title, ax, annot=False)
    return ax
