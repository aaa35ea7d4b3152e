"""Small pictures of the network: diseases on the left, microbes on the right."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mdalib.evidence.associations import Associations
from mdalib.methods import Method
from mdalib.style import BLUE, GREEN, ORANGE, RED, axes, plain, titled

Places = dict[str, tuple[float, float]]


def draw_nodes(
    ax: Axes, diseases: Iterable[str], microbes: Iterable[str], pairs: Iterable[tuple[str, str]]
) -> list[Places]:
    sides = []
    for x, names, shade, marker in ((0, list(diseases), ORANGE, "s"), (1, list(microbes), BLUE, "o")):
        sides.append({name: (float(x), 1 - (place + 0.5) / len(names)) for place, name in enumerate(names)})
        for name, point in sides[-1].items():
            ax.plot(*point, marker, color=shade, markersize=8, zorder=3)
            ax.annotate(
                plain(name, 30),
                point,
                (18 * x - 9, 0),
                textcoords="offset points",
                fontsize=8,
                va="center",
                ha=("right", "left")[x],
            )
    for disease, microbe in pairs:
        ax.plot(*zip(sides[0][disease], sides[1][microbe], strict=True), color="#BBBBBB", linewidth=0.9)
    ax.set(xlim=(-1, 2), ylim=(0, 1))
    ax.set_axis_off()
    return sides


def _edge(
    ax: Axes, start: tuple[float, float], end: tuple[float, float], shade: str, width: float, dash: str = "-"
) -> None:
    bend = 0.35 * np.sign(end[1] - start[1]) * (1 - 2 * start[0]) if start[0] == end[0] else 0
    arrow = {
        "arrowstyle": "-",
        "color": shade,
        "linewidth": width,
        "linestyle": dash,
        "connectionstyle": f"arc3,rad={bend}",
    }
    ax.annotate("", end, start, arrowprops=arrow)


def network(data: Associations, disease: str | None = None, most: int = 16, ax: Axes | None = None) -> Axes:
    """The best-connected corner of the network, or the part around one disease.

    Parameters
    ----------
    data : Associations
        The table of associations.
    disease : str, optional
        A name, synonym, abbreviation or MeSH identifier.
    most : int, default 16
        The most microbes to draw.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.network(mda.load("hmdad"), "Asthma")
    """
    table, title = data.matrix, "The best-connected corner"
    if disease is not None:
        disease = data.find_disease(disease)
        table, title = table.loc[:, table.loc[disease] == 1], f"Around {disease}"
    table = table[table.sum().nlargest(most).index.sort_values()]
    shared = table.sum(axis=1)
    if disease is not None:
        shared[disease] += 1  # it must not lose its own place to others that share as many
    table = table.loc[shared[shared > 0].nlargest(most // 2 + 2).index.sort_values()]
    ax, (rows, columns) = axes(ax, 7, 4.6), table.to_numpy().nonzero()
    sides = draw_nodes(ax, table.index, table.columns, zip(table.index[rows], table.columns[columns], strict=True))
    for microbe in table.columns if disease in sides[0] else ():
        _edge(ax, sides[0][str(disease)], sides[1][microbe], ORANGE, 1.4)
    return titled(ax, title)


def walks(data: Associations, method: Method, disease: str, microbe: str, ax: Axes | None = None) -> Axes:
    """The walks of two edges between a disease and a microbe of a small table, as wide as they are heavy.

    Parameters
    ----------
    data : Associations
        The table of associations.
    method : Method
        A method, or its name from `mda.methods()`.
    disease : str
        A name, synonym, abbreviation or MeSH identifier.
    microbe : str
        A name, NCBI identifier or lineage.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.walks(mda.toy(), mda.method("KATZHMDA"), "D1", "M3")
    """
    ax, own = axes(ax, 6, 3.4), method.network(data)
    left, right = draw_nodes(ax, data.diseases, data.microbes, data.records[["disease", "microbe"]].to_numpy())
    row, column = data.diseases.get_loc(disease), data.microbes.get_loc(microbe)
    for places, weights, shade, kind in (
        (left, own.diseases[row] * own.known[:, column], RED, "disease"),
        (right, own.known[row] * own.microbes[column], GREEN, "microbe"),
    ):
        for (name, middle), weight in zip(places.items(), weights, strict=True):
            for ends in ((left[disease], middle), (middle, right[microbe])) if weight else ():
                _edge(ax, *ends, shade, 1 + 6 * weight)
            ax.plot(
                [],
                [],
                color=shade,
                linewidth=1 + 6 * weight,
                label=f"by the {kind} {plain(name)}: {weight:.3f}" if weight else "",
            )
    ax.set_xlim(-0.3, 2.3)
    ax.legend(frameon=False, fontsize=8, loc="center right", title="Weight of the walk", title_fontsize=8)
    return titled(ax, f"Walks of two edges from {disease} to {microbe}")


def candidate_network(disease: str, microbe: str, evidence: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """A candidate pair, dashed, among the reported pairs that speak for it.

    Parameters
    ----------
    disease : str
        A name, synonym, abbreviation or MeSH identifier.
    microbe : str
        A name, NCBI identifier or lineage.
    evidence : DataFrame
        A table from `Discovery.evidence`.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> evidence = mda.discover("hmdad").evidence("Asthma", "Prevotella")
    >>> ax = mda.plots.candidate_network("Asthma", "Prevotella", evidence)
    """
    ax, pairs = axes(ax, 7, 3.2), evidence[["disease", "microbe"]].drop_duplicates().head(8)
    diseases, microbes = dict.fromkeys([disease, *pairs["disease"]]), dict.fromkeys([microbe, *pairs["microbe"]])
    left, right = draw_nodes(ax, diseases, microbes, pairs.to_numpy())
    _edge(ax, left[disease], right[microbe], RED, 2, "--")
    return titled(ax, "Dashed: the candidate. Grey: reported pairs")
