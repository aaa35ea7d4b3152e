"""What the papers report, and a user's hits against it."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator

from mdalib.errors import UserError
from mdalib.evidence import citations
from mdalib.names import familiar
from mdalib.signatures import verdicts
from mdalib.style import BLUE, GREEN, GREY, ORANGE, PINK, RED, axes, plain, titled

UP, DOWN = RED, BLUE
VERDICTS = {
    **dict(zip(verdicts.BY_PAPERS, (GREEN, PINK, ORANGE), strict=True)),
    "other evidence agrees": "#A5DCC8",
    "other evidence disagrees": "#EBCADC",
    "nothing to compare with": "#AAB4C0",
}


def taxa_down_the_side(ax: Axes, names: pd.Series | list[str], marks: Iterable[str] = (), italic: bool = True) -> None:
    labels = [plain(familiar.with_former(name), 58) + mark for name, mark in zip_longest(names, marks, fillvalue="")]
    ax.set_yticks(range(len(names)), labels, fontsize=8.5, style="italic" if italic else "normal")
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)


def legend_beside(ax: Axes, patches: Sequence[Artist]) -> None:
    ax.legend(handles=patches, frameon=False, fontsize=8, loc="upper left", bbox_to_anchor=(1, 1))


def _vote_bars(table: pd.DataFrame, ax: Axes) -> None:
    """Papers that report a fall go left, and those that report a rise go right. A generic change is pale."""
    for column, side, shade in (("down", -1, DOWN), ("up", 1, UP)):
        bars = ax.barh(range(len(table)), side * table[column], 0.72, color=shade)
        for bar, generic in zip(bars, table["generic"], strict=True):
            bar.set_alpha(0.4 if generic else 1)
        ax.bar_label(bars, [str(count or "") for count in table[column]], padding=2, fontsize=7.5)
    ax.axvline(0, color="black", linewidth=0.7)
    reach = max(table["up"].max(), table["down"].max(), 1)
    ax.set_xlim(-table["down"].max() - 0.15 * reach, table["up"].max() + 0.15 * reach)
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{abs(value):.0f}"))


def _vote_key() -> list[Patch]:
    return [
        Patch(color=UP, label="raised in patients"),
        Patch(color=DOWN, label="lowered"),
        Patch(color=GREY, alpha=0.4, label="pale: common to many diseases"),
    ]


def _rows_and_subject(signature: pd.DataFrame) -> tuple[str, str]:
    """The column that names a signature's rows, and what it is the signature of."""
    if signature.empty:
        raise UserError("There is no row to draw.")
    rows, subject = ("disease", "microbe") if signature.columns[0] == "disease" else ("microbe", "disease")
    return rows, signature[subject].iloc[0]


def votes(signature: pd.DataFrame, n: int = 20, ax: Axes | None = None) -> Axes:
    """The papers for a rise and a fall of a signature's first `n` taxa. A star marks an FDR below 0.05.

    Parameters
    ----------
    signature : DataFrame
        A table from `mda.signature`.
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
    >>> ax = mda.plots.votes(mda.signature("colorectal cancer", "gut", "genus"))
    """
    top, (rows, subject) = signature.head(n), _rows_and_subject(signature)
    top = top.iloc[np.argsort(top["down"] - top["up"], kind="stable")]
    ax = axes(ax, 8, 1.3 + 0.22 * len(top))
    _vote_bars(top, ax)
    taxa_down_the_side(ax, top[rows], np.where(top["fdr"] < 0.05, " *", ""), italic=rows == "microbe")
    legend_beside(ax, [*_vote_key(), Patch(alpha=0, label="* FDR below 0.05")])
    return titled(ax, subject, "Papers")


def papers(signature: pd.DataFrame, n: int = 20, ax: Axes | None = None) -> Axes:
    """Which paper says what of a signature's first `n` taxa.

    Parameters
    ----------
    signature : DataFrame
        A table from `mda.signature`.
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
    >>> ax = mda.plots.papers(mda.signature("colorectal cancer", "gut", "genus"), 5)
    """
    top, tiles = signature.head(n), []
    for row, (every, up, down) in enumerate(top[["studies", "studies_up", "studies_down"]].to_numpy()):
        colours = dict.fromkeys(down.split("; "), DOWN) | dict.fromkeys(up.split("; "), UP)
        for study in filter(None, every.split("; ")):
            tiles.append((row, study, colours.get(study, GREY)))
    if not tiles:
        raise UserError("These records name no paper.")
    table = pd.DataFrame(tiles, columns=["row", "study", "shade"])
    studies = table["study"].value_counts().index
    ax = axes(ax, min(5 + 0.16 * len(studies), 13), 2.2 + 0.2 * len(top))
    ax.barh(table["row"], 0.86, 0.86, studies.get_indexer(table["study"]) - 0.43, color=table["shade"])
    shown = citations.labels(studies if len(studies) <= 70 else [], getattr(signature, "_references", None))
    ax.set_xticks(range(len(shown)), [plain(label, 22) for label in shown.values()], rotation=90, fontsize=7)
    for tick, study in zip(ax.get_xticklabels(), shown, strict=True):
        tick.set_url(citations.address(study))  # a link in the saved SVG
    ax.set_xlim(-0.6, len(studies) - 0.4)
    rows, subject = _rows_and_subject(top)
    taxa_down_the_side(ax, top[rows], italic=rows == "microbe")
    legend_beside(ax, [*_vote_key()[:2], Patch(color=GREY, label="both ways")])
    return titled(ax, subject, f"{len(studies)} papers")


def diseases(signatures: list[pd.DataFrame], n: int = 5, ax: Axes | None = None) -> Axes:
    """The first `n` taxa of several signatures, in each of their diseases. A dot's area is its number of papers.

    Parameters
    ----------
    signatures : list of DataFrame
        A table from `mda.signature` for each disease.
    n : int, default 5
        How many to list.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> ax = mda.plots.diseases([mda.signature(name, "gut", "genus") for name in ("IBD", "colorectal cancer")])
    """
    taxa = pd.Index(pd.concat([signature["microbe"].head(n) for signature in signatures]).unique())
    ax = axes(ax, 4.8 + 0.5 * len(signatures), 2.4 + 0.24 * len(taxa))
    table = pd.concat([signature.assign(place=place) for place, signature in enumerate(signatures)])
    table = table[table["microbe"].isin(taxa) & (table["up"] + table["down"] > 0)]
    total = table["up"] + table["down"]
    area = 220 / max(total.max(), 10)
    look: dict[str, Any] = {"cmap": "RdBu_r", "vmin": 0, "vmax": 100, "edgecolors": "#555555", "linewidths": 0.4}
    dots = ax.scatter(
        table["place"], taxa.get_indexer(table["microbe"]), area * total, 100 * table["up"] / total, **look
    )
    names = [plain(signature["disease"].iloc[0], 28) for signature in signatures]
    ax.set_xticks(range(len(names)), names, rotation=40, ha="right", fontsize=8.5)
    ax.set_xlim(-0.6, len(names) - 0.4)
    taxa_down_the_side(ax, list(taxa))
    sizes = [size for size in (1, 5, 10, 25) if size <= total.max()]
    keys = [ax.scatter([], [], area * size, "white", edgecolors="#555555") for size in sizes]
    ax.legend(keys, map(str, sizes), title="Papers", frameon=False, fontsize=8, loc="upper left", bbox_to_anchor=(1, 1))
    ax.figure.colorbar(dots, ax.inset_axes((1.08, 0.03, 0.05, 0.4)), label="Papers that report a rise, %")
    return titled(ax, "Taxa across diseases")


def against_literature(comparison: pd.DataFrame, n: int = 30, ax: Axes | None = None) -> Axes:
    """Your effects beside the papers' votes, for the `n` hits with the most papers.

    Parameters
    ----------
    comparison : DataFrame
        A table from `mda.compare`.
    n : int, default 30
        How many to list.
    ax : Axes, optional
        Where to draw; by default a new figure.

    Returns
    -------
    Axes
        The figure's axes.

    Examples
    --------
    >>> mine = pd.DataFrame({"taxon": ["Fusobacterium"], "log2FC": [2.1], "q": [0.001]})
    >>> ax = mda.plots.against_literature(mda.compare(mine, "colorectal cancer"))
    """
    resolved = comparison[comparison["verdict"] != verdicts.UNRESOLVED]
    if resolved.empty:
        raise UserError("There is no hit to draw.")
    best = (resolved["up"] + resolved["down"]).nlargest(n).index
    top = resolved.loc[best].sort_values("effect", ascending=False)
    ax = axes(ax, 9.4, max(1.5 + 0.22 * len(top), 2.6))
    indirect = (verdicts.BY_COHORTS, verdicts.BY_GENUS, verdicts.BY_RECORDS)
    kinds = top["verdict"].where(top["verdict"].isin(verdicts.BY_PAPERS), "nothing to compare with")
    kinds = kinds.mask(top["verdict"].isin([words[0] for words in indirect]), "other evidence agrees")
    kinds = kinds.mask(top["verdict"].isin([words[1] for words in indirect]), "other evidence disagrees")
    reach = top["effect"].abs().replace(np.inf, np.nan).max()
    ax.barh(range(len(top)), top["effect"].clip(-reach, reach), 0.72, color=kinds.map(VERDICTS))
    ax.axvline(0, color="black", linewidth=0.7)
    is_a_part = (top["rank"] == "family") & (top.get("match") == "broader")
    taxa_down_the_side(ax, top["microbe"], np.where(is_a_part, " (part)", ""))
    key = [Patch(color=shade, label=kind) for kind, shade in VERDICTS.items() if kind in set(kinds)]
    if not top[["up", "down"]].any(axis=None):
        legend_beside(ax, key)
        return titled(ax, "Your hits, of which no paper reports any", "Effect in patients")

    halves = ax.get_subplotspec().subgridspec(1, 2)  # type: ignore[union-attr]
    ax.set_subplotspec(halves[0])
    right = axes(ax.figure.add_subplot(halves[1], sharey=ax))
    _vote_bars(top, right)
    right.tick_params(axis="y", labelleft=False, length=0)
    legend_beside(right, [*key, *_vote_key()])
    titled(right, top["disease"].iloc[0], "Papers")
    return titled(ax, "Your hits", "Effect in patients")
