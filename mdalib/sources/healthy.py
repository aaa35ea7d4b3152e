"""How often healthy adults carry each species and genus, at four body sites (TypicalMicrobiomeSignatures)."""

import logging
from functools import cache, lru_cache

import pandas as pd

from mdalib import storage
from mdalib.downloads import fetch, place_of
from mdalib.errors import DataUnavailable
from mdalib.names import extensions, taxa
from mdalib.sources import simulated

FILES = ("healthy/species.csv", "healthy/genera.csv")
SITES = {"skin": "skin", "vagina": "vagina", "oralcavity": "mouth", "stool": "gut"}


def _read() -> pd.DataFrame:
    parts = []
    for file in FILES:
        table = pd.read_csv(fetch(file)).rename(columns=lambda header: SITES.get(header.partition("_")[0], header))
        matches = [taxa.resolve(name, int(taxid)) for name, taxid in zip(table["name"], table["NCBI"], strict=True)]
        parts.append(table.assign(lineage=[own.taxon.lineage if own.taxon and own.whole else None for own in matches]))
    table = pd.concat(parts).dropna(subset="lineage")
    # Whoever carries a genus carries its family, so a higher taxon is at least as prevalent as its commonest member.
    table["lineage"] = [[own.rsplit("|", up)[0] for up in range(own.count("|") + 1)] for own in table["lineage"]]
    return table.explode("lineage").groupby("lineage")[list(SITES.values())].max().fillna(0)


@lru_cache(maxsize=1)
def _table(vocabulary: str) -> pd.DataFrame:
    return storage.remembered("healthy", [vocabulary], _read)


@cache
def _warn_once(message: str) -> None:
    logging.getLogger("mdalib").warning("Going without healthy prevalences, which are out of reach. %s", message)


def version() -> str:
    """For the key of a cached result: one that went without the tables must not outlive their arrival."""
    return str([place_of(file).is_file() for file in FILES])


@lru_cache(maxsize=8)
def _of(lineages: tuple[str, ...], versions: tuple[str, str]) -> pd.DataFrame:
    table = pd.DataFrame(columns=list(SITES.values()), dtype=float)
    if any(own and not own.startswith(simulated.KINGDOM) for own in lineages):
        try:
            for file in FILES:
                fetch(file)
            table = _table(extensions.version())
        except DataUnavailable as error:
            _warn_once(str(error))
    return table.reindex(list(lineages)).fillna(0)


def prevalences(lineages: pd.Series | pd.Index) -> pd.DataFrame:
    """A row for each lineage and a column for each site. It is 0 for a taxon that was never found, or not sought."""
    return _of(tuple(lineages.fillna("").tolist()), (extensions.version(), version())).copy(deep=False)
