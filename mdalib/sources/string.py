"""Kamneva's (2017) functional association index between genomes, from STRING's gene families."""

from functools import cache

import numpy as np
import pandas as pd

from mdalib import storage
from mdalib.downloads import fetch, registry
from mdalib.names import taxa
from mdalib.sources.disease_tables import read_r

_FAMILIES = "string/families/families_"


def association_index(has: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The index for every two genomes, from `has` (families x genomes) and the network's pairs of families.

    Of the families found in just one of the two, it is the edges between the two sets over those edges plus the
    edges within each set.
    """
    between = within = np.zeros((has.shape[1],) * 2)
    for chunk in np.array_split(edges, len(edges) // 50_000 + 1):
        one, other = (has[end].astype(np.float32) for end in chunk.T)
        between = between + (one * (1 - other)).T @ (other * (1 - one))
        within = within + (one * other).T @ ((1 - one) * (1 - other))
    between, within = between + between.T, within + within.T
    index = between / np.maximum(between + within, 1)
    np.fill_diagonal(index, 1)
    return index


def _compute() -> pd.DataFrame:
    network = read_r(fetch("string/reference-network.rda"))["reference_network"]
    codes, families = pd.factorize(network[["node1", "node2"]].to_numpy(str).ravel())
    genomes = [int(name.removeprefix(_FAMILIES)) for name in registry() if name.startswith(_FAMILIES)]
    listed = (pd.read_csv(fetch(f"{_FAMILIES}{genome}"), sep="\t")["orthgroup_id"] for genome in genomes)
    has = np.column_stack([pd.Index(families).isin(own) for own in listed])
    return pd.DataFrame(association_index(has, codes.reshape(-1, 2)), index=genomes, columns=genomes)


@cache
def genome_similarity() -> pd.DataFrame:
    """The index for the 127 genomes, labelled by NCBI identifier."""
    return storage.remembered("annotations", ["string"], _compute)


@cache
def genus_similarity() -> pd.DataFrame:
    """The index averaged over the genomes of each genus, under today's names."""
    index = genome_similarity()
    genomes = pd.read_csv(fetch("string/genomes.tsv"), sep="\t", index_col="TID").loc[index.index]
    named = genomes[["species", "genus"]].map(taxa.resolve).to_numpy()
    found = [species.taxon if species.whole else genus.taxon for species, genus in named]
    genera = genus_of(pd.Series([taxon.lineage if taxon else None for taxon in found], index=index.index))
    return index.groupby(genera).mean().T.groupby(genera).mean()


def annotated_as(lineages: pd.Series) -> pd.Series:
    """Each microbe's genus, if STRING has a genome of it."""
    genera = genus_of(lineages)
    return genera if genera.isna().all() else genera.where(genera.isin(genus_similarity().index))


def functional(lineages: pd.Series) -> np.ndarray:
    """The index of each two microbes' genera; NaN where STRING has no genome of one."""
    genera = annotated_as(lineages)
    if genera.isna().all():
        return np.full((len(genera), len(genera)), np.nan)
    return genus_similarity().reindex(index=genera, columns=genera).to_numpy(copy=True)


def genus_of(lineages: pd.Series) -> pd.Series:
    return lineages.astype("str").str.extract(r"g__([^|]+)")[0]
