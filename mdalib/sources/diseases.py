"""Diseases to MeSH: by identifier first, then by name."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

import pandas as pd

from mdalib.errors import closest
from mdalib.sources import extensions, simulated
from mdalib.sources.downloads import fetch

NOT_A_DISEASE = "not a disease"


class Term(NamedTuple):
    mesh_id: str
    heading: str
    match: str = "same"


def key(name: str) -> str:
    """What the spellings of one disease share: "Crohn's disease" and "Disease, Crohn"."""
    plain = unicodedata.normalize("NFKD", name.casefold())
    words = re.findall(r"\w+|[+](?!\s)", re.sub(r"['’]s\b|[\u0300-\u036f]", "", plain))
    return " ".join(sorted(word.removesuffix("s") if len(word) > 4 else word for word in words))


@cache
def mesh() -> pd.DataFrame:
    """MeSH's descriptors, a row for each place in its trees."""
    return pd.read_csv(fetch("mesh/tree-numbers.tsv"), sep="\t", keep_default_na=False)


@cache
def _headings() -> dict[str, Term]:
    ill = mesh()[mesh()["mesh_tree_number"].str.match("C|F03")].drop_duplicates("mesh_id")
    terms = [Term(*row) for row in ill[["mesh_id", "mesh_name"]].to_numpy().tolist()]
    return {key(term.heading): term for term in terms} | {key(term.mesh_id): term for term in terms}


@cache
def _crosswalk(_version: str) -> dict[str, Term]:
    rows = extensions.labelled("diseases.csv")[["name", "mesh_id", "heading", "match"]].to_numpy().tolist()
    found = {
        key(text): Term(mesh_id, heading) for _, mesh_id, heading, _ in rows if mesh_id for text in (mesh_id, heading)
    }
    return found | {key(name): Term(mesh_id, heading, match or "same") for name, mesh_id, heading, match in rows}


def labelled(name: str) -> Term | None:
    """The term from the model-labelled crosswalk alone, which needs no download."""
    return _crosswalk(extensions.version()).get(key(name))


def find(name: str, mesh_id: str | None = None) -> Term | None:
    """The MeSH term for an identifier, a heading, a synonym or an abbreviation."""
    if mesh_id and mesh_id.startswith(simulated.PREFIX):
        return None
    for text in (mesh_id, name):
        if text and (term := labelled(text) or _headings().get(key(text))):
            return term
    return None


def suggest(name: str) -> str | None:
    """A near match, for a person to confirm."""
    initials = {word[0] for word in key(name).split()}
    terms = {text: term for text, term in (_headings() | _crosswalk(extensions.version())).items() if term.mesh_id}
    near = closest(key(name), (text for text in terms if text[0] in initials), cutoff=0.85)
    return terms[near].heading if near else None
