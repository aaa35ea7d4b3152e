"""Which diseases a list of microbes resembles."""

import logging
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import scipy

from mdalib import storage, text
from mdalib.errors import UserError, choose
from mdalib.evidence.associations import Associations
from mdalib.names.asking import microbes_in
from mdalib.sources.catalogue import dataset
from mdalib.tables.cells import as_text


def _by_taxon(data: Associations) -> tuple[np.ndarray, pd.Index, np.ndarray]:
    """`known` with a column for each taxon, however many names it has; those taxa; and each microbe's column."""
    lineages = data.microbe_info["lineage"]
    taxon_of = pd.factorize(lineages.fillna(data.microbes.to_series()))[0]
    known = np.zeros((data.shape[0], taxon_of.max() + 1), bool)
    known[data.rows, taxon_of[data.columns]] = True
    return known, data.microbes[np.unique(taxon_of, return_index=True)[1]], taxon_of


def _matched(data: Associations, taxon_of: np.ndarray, names: Iterable[str | int]) -> tuple[np.ndarray, list[str]]:
    """Which taxa of the data the names mean, and the names that mean none."""
    typed = [as_text(name) for name in ([names] if isinstance(names, str) else names) if pd.notna(name)]
    typed = [name for name in typed if name]
    found = microbes_in(data.microbe_info["lineage"], typed, widen=True)
    chosen = np.zeros(taxon_of.max() + 1, bool)
    for places in found:
        chosen[taxon_of[places]] = True
    return chosen, [name for name, places in zip(typed, found, strict=True) if not len(places)]


def _chances(known: np.ndarray) -> np.ndarray:
    """The chance of each pair if a disease drew its microbes by how many other diseases have them."""
    weights, low, high = (
        known.sum(axis=0) - known + 0.5,
        np.full((len(known), 1), -25.0),
        np.full((len(known), 1), 10.0),
    )
    for _ in range(30):  # halve the interval in which each disease's expected number of microbes is its real one
        middle = (low + high) / 2
        chances = -np.expm1(-np.exp(middle) * weights)
        short = chances.sum(axis=1, keepdims=True) < known.sum(axis=1, keepdims=True)
        low, high = np.where(short, middle, low), np.where(short, high, middle)
    return chances


def at_least(chances: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """For each row of independent chances, the probability that `counts` or more come true."""
    exactly = np.eye(1, chances.shape[1] + 1).repeat(len(chances), axis=0)
    for chance in chances.T[:, :, None]:
        exactly = exactly * (1 - chance) + np.roll(exactly, 1, axis=1) * chance
    return np.minimum((exactly * (np.arange(exactly.shape[1]) >= counts[:, None])).sum(axis=1), 1)


def enrich(
    microbes: Iterable[str | int],
    data: Associations | str = "combined",
    background: str | Iterable[str | int] = "popularity",
    least: int = 5,
) -> pd.DataFrame:
    """The diseases whose microbes overlap a list of names, NCBI ids or lineages, with their FDR.

    Against "popularity", a microbe that most diseases have counts for little. "all", or a list of the taxa that
    were measured, gives the usual hypergeometric test. Diseases with fewer than `least` microbes are not tested.
    """
    data = dataset(data)
    known, taxa, taxon_of = _by_taxon(data)
    listed, missing = _matched(data, taxon_of, microbes)
    if not listed.any():
        raise UserError(f"None of the listed microbes is in {data.name}; names look like {data.microbes[0]!r}.")
    if missing:
        logging.getLogger("mdalib").warning("Left out, since %s does not have them: %s", data.name, ", ".join(missing))
    kind = choose("background", background, ("popularity", "all")) if isinstance(background, str) else "given"
    universe = _matched(data, taxon_of, background)[0] | listed if kind == "given" else np.ones(len(taxa), bool)
    sizes, overlap = known[:, universe].sum(axis=1), known[:, listed].sum(axis=1)
    if kind == "popularity":
        chances = _chances(known)[:, listed]
        expected, p_values = chances.sum(axis=1), at_least(chances, overlap)
    else:
        expected = sizes * listed.sum() / universe.sum()
        p_values = scipy.stats.hypergeom.sf(overlap - 1, universe.sum(), sizes, listed.sum())
    table = pd.DataFrame(
        {"disease": data.diseases, "overlap": overlap, "expected": expected, "size": sizes, "p": p_values}
    )
    if not (tested := sizes >= least).any():
        raise UserError(f"No disease has {least} microbes in this background; lower `least`.")
    table = table[tested].assign(
        fdr=scipy.stats.false_discovery_control(p_values[tested]),
        microbes=["; ".join(taxa[row & listed]) for row in known[tested]],
        background=f"{universe.sum():,} {'given ' * (kind == 'given')}microbes of {data.name}"
        + ", by popularity" * (kind == "popularity"),
    )
    table = data.stamp(table.sort_values("p", kind="stable").reset_index(drop=True))
    table.attrs["unmatched"] = missing
    return table


def export_gmt(path: str | Path, data: Associations | str = "combined", least: int = 5) -> Path:
    """Write each disease's microbes as a GMT set: its name, its MeSH identifier, then the members."""
    data, lines = dataset(data), []
    for (name, identifier), row in zip(data.disease_info["disease_id"].fillna("na").items(), data.known, strict=True):
        if data.versions:
            identifier = f"{identifier}; {data.title}"
        if row.sum() >= least:
            lines.append("\t".join(str(text.inert(cell)) for cell in (name, identifier, *data.microbes[row])) + "\n")
    storage.write_text(path, "".join(lines))
    return Path(path)
