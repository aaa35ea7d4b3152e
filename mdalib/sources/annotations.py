"""What is known of a disease apart from its microbes: symptoms, genes and its place in MeSH."""

import warnings
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from mdalib import storage
from mdalib.sources import diseases, extensions, simulated
from mdalib.sources.downloads import fetch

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


def _weights(ids: Sequence[str | None], kind: str, file: str, parse: Callable) -> list[Weights]:
    real = any(identifier and not identifier.startswith(simulated.PREFIX) for identifier in ids)
    source = _source(file, parse, extensions.version()) if real else {}
    return [
        simulated.weights(kind, i) if i and i.startswith(simulated.PREFIX) else source.get(i or "", {}) for i in ids
    ]


def symptoms(ids: Sequence[str | None]) -> list[Weights]:
    """Each disease's symptoms with their TF-IDF weights, from HSDN (Zhou et al. 2014)."""
    return _weights(ids, "symptom", "hsdn/hsdn.RData", _hsdn)


def genes(ids: Sequence[str | None]) -> list[Weights]:
    """Each disease's genes with their scores, from DisGeNET's curated table."""
    return _weights(ids, "gene", "disgenet/curated.txt.gz", _disgenet)


@cache
def _trees() -> tuple[dict[str, list[str]], dict[str, str]]:
    places: dict[str, list[str]] = {}
    owners = dict(diseases.mesh()[["mesh_tree_number", "mesh_id"]].to_numpy().tolist())
    for number, mesh_id in owners.items():
        places.setdefault(mesh_id, []).append(number)
    return places, owners


def ancestors(mesh_id: str | None) -> dict[str, int]:
    """A descriptor and those above it in MeSH's trees, each with the fewest steps up to it."""
    if not mesh_id:
        return {}
    places, owners = (
        ({mesh_id: [simulated.tree_number(mesh_id)]}, {}) if mesh_id.startswith(simulated.PREFIX) else _trees()
    )
    steps: dict[str, int] = {}
    for number in places.get(mesh_id, []):
        for up in range(number.count(".") + 1):
            above = number.rsplit(".", up)[0]
            owner = owners.get(above, above)
            steps[owner] = min(up, steps.get(owner, up))
    return steps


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
    if not 20 <= len(names) <= 39 or not all(i and not i.startswith(simulated.PREFIX) for i in ids):
        return False
    return set(names) <= set(published_symptom_similarity().index)
