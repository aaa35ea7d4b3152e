"""The public tables of each disease's symptoms and genes."""

import warnings
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from mdalib import storage
from mdalib.downloads import fetch
from mdalib.names import diseases, extensions, mesh

Weights = dict[str, float]
_INDEX = "hmdad/disease-index.csv"


def read_r(path: Path) -> dict[str, Any]:
    """The tables in an R data file."""
    import rdata

    with warnings.catch_warnings(action="ignore"):  # about R classes that we do not use
        return rdata.read_rda(path)


def _by_disease(ids: pd.Series, items: pd.Series, values: pd.Series) -> dict[str, Weights]:
    found: dict[str, Weights] = {}
    for (disease, item), value in values.groupby([ids, items]).max().items():
        found.setdefault(disease, {})[item] = value
    return found


def _hsdn(path: Path) -> dict[str, Weights]:
    tables = read_r(path)
    links, ids = tables["hsdn_net"], tables["hsdn_disease"].drop_duplicates("MeSH Disease Term")
    named = links["MeSH Disease Term"].map(ids.set_index("MeSH Disease Term")["Mesh_id"])
    return _by_disease(named, links["MeSH Symptom Term"], links["TFIDF score"])


def _disgenet(path: Path) -> dict[str, Weights]:
    links = pd.read_csv(path, sep="\t", keep_default_na=False)
    terms = {name: term.mesh_id for name in links["diseaseName"].unique() if (term := diseases.find(name))}
    return _by_disease(links["diseaseName"].map(terms), links["geneSymbol"], links["score"])


@cache
def _source(file: str, parse: Callable[[Path], dict[str, Weights]], version: str) -> dict[str, Weights]:
    path = fetch(file)
    return storage.remembered("annotations", [file, version], lambda: parse(path))


def symptoms(disease_id: str) -> Weights:
    """A disease's symptoms with their TF-IDF weights, from HSDN (Zhou et al. 2014)."""
    return _source("hsdn/hsdn.RData", _hsdn, "").get(disease_id, {})


def genes(disease_id: str) -> Weights:
    """A disease's genes with their scores, from DisGeNET's curated table."""
    return _source("disgenet/curated.txt.gz", _disgenet, extensions.version()).get(disease_id, {})


@cache
def published_symptom_similarity() -> pd.DataFrame:
    """The symptom matrix of HMDAD's diseases that the published methods used."""
    names = pd.read_csv(fetch(_INDEX), header=None, index_col=0)[1]
    triples = pd.read_csv(fetch("hmdad/symptom-similarity-sparse.txt"), sep="\t", header=None)
    given = triples.pivot(index=0, columns=1, values=2).reindex(index=names.index, columns=names.index)
    whole = given.combine_first(given.T).fillna(0).rename(index=names, columns=names)
    return whole.mask(whole.index.to_numpy()[:, None] == whole.columns.to_numpy(), 1.0)


def are_hmdad(names: Sequence[str], ids: Sequence[str | None]) -> bool:
    """Whether these are HMDAD's 39 diseases, or most of them, under HMDAD's own names."""
    if not 20 <= len(names) <= 39 or not all(mesh.IDENTIFIER.fullmatch(own or "") for own in ids):
        return False
    return set(names) <= set(published_symptom_similarity().index)
