"""One look for every figure: colours that colour-blind readers can tell apart, and one for each method."""

import itertools
import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb

from mdalib.methods import registry
from mdalib.text import LABELS

# Okabe and Ito's palette, then Tol's muted one.
BLUE, ORANGE, GREEN, PINK, RED, SKY, GREY = "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#777777"
NEUTRAL = ("#44546A", "#AAB4C0")  # for what is not a method
PALETTE = (BLUE, ORANGE, GREEN, PINK, RED, SKY)
_MUTED = ("#44AA99", "#999933", "#CC6677", "#882255", "#88CCEE", "#DDCC77", "#AA4499", "#117733")
_LINES = (*PALETTE, "#882255", "#999933", "#332288", "#7B3F00", "#AA4499", "#117733")
_FIXED = dict(zip(registry.COMPARED, PALETTE, strict=False)) | {"Scout": "#332288", "Popularity": "#000000"}
_DASHES = {
    "Popularity": "--",
    "DiseaseDegree": ":",
    "EmptyFirst": "-.",
    "DegreeProduct": (0, (6, 2)),
    "Random": (0, (1, 3)),
}


def colour(name: str, place: int = 0) -> str:
    """A built-in method's own colour; for anything else, the one for its `place` in the figure.

    Parameters
    ----------
    name : str
        A method's name, or any label.
    place : int, default 0
        Its place among the things drawn.

    Returns
    -------
    str
        For Matplotlib.

    Examples
    --------
    >>> mda.plots.colour("Popularity")
    '#000000'
    """
    ours = sorted((cls.family, cls.name) for cls in registry.registry().values() if cls.is_built_in())
    names = [own for family, own in ours if own not in _FIXED and family != "baseline"]
    if name in _FIXED or ("baseline", name) in ours:
        return _FIXED.get(name, GREY)
    if name not in names:
        return (NEUTRAL[0], *_MUTED[::-1])[place % (len(_MUTED) + 1)]
    # There are more methods than safe hues, so each further round of them is darker.
    lap, hue = divmod(names.index(name), len(_MUTED))
    return to_hex([part * (1 - 0.17 * lap) for part in to_rgb(_MUTED[hue])])  # type: ignore[arg-type]


def _distance(one: str, other: str) -> float:
    """Roughly how different two colours look: the eye tells greens apart best."""
    return float(np.linalg.norm((np.array(to_rgb(one)) - to_rgb(other)) * np.sqrt([3, 4, 2])))


def line_styles(names: Sequence[str]) -> dict[str, dict[str, Any]]:
    """How to draw each method's line in one figure. Baselines are dashed, and the others have a marker each.

    The best-known methods keep their own colours. Each other takes the one that is farthest from all those in use.
    """
    colours = {name: colour(name) for name in names if name in _FIXED or name in _DASHES}
    for name in (name for name in names if name not in colours):
        in_use = [*colours.values(), "#FFFFFF"]
        colours[name] = max(_LINES, key=lambda free: min(_distance(free, used) for used in in_use))
    markers = itertools.cycle("osD^vPX<>*")
    styles = {}
    for name in names:
        marker = "" if name in _DASHES else next(markers)
        styles[name] = {"color": colours[name], "linestyle": _DASHES.get(name, "-"), "marker": marker}
    return styles


def plain(name: object, width: int = 60) -> str:
    """A name that Matplotlib will show as it is, not as mathematics, cut to a width."""
    shown = str(name)
    return (shown if len(shown) <= width else shown[: width - 1] + "…").replace("$", r"\$")


def label(name: object) -> str:
    return LABELS.get(str(name), plain(name or "").replace("_", " "))


def panels(count: int = 1, width: float = 4.6, height: float = 3.8, across: int | None = None) -> list[Axes]:
    """A figure's axes, side by side or in rows of `across`.

    Parameters
    ----------
    count : int, default 1
        How many.
    width : float, default 4.6
        Of each, in inches.
    height : float, default 3.8
        Of each.
    across : int, optional
        How many in a row.

    Returns
    -------
    list of Axes
        To pass to any plot as its `ax`.

    Examples
    --------
    >>> left, right = mda.plots.panels(2)
    """
    across = across or count
    down = -(-count // across)
    return list(
        plt.subplots(down, across, figsize=(width * across, height * down), layout="constrained", squeeze=False)[1].flat
    )


def axes(ax: Axes | None, width: float = 6.0, height: float = 4.0) -> Axes:
    """`ax`, or a new one, without its top and right edges."""
    ax = ax or panels(1, width, height)[0]
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def titled(ax: Axes, title: str, x: str = "", y: str = "") -> Axes:
    ax.set_title("\n".join(textwrap.wrap(plain(title, 150), 52)), fontsize=10.5)
    ax.set(xlabel=x, ylabel=y)
    return ax
