"""Diseases to MeSH: by name first, then by identifier."""

import re
import unicodedata
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import NamedTuple

from mdalib import storage
from mdalib.errors import NEAR, DataUnavailable
from mdalib.names import extensions, mesh

BROADER, NOT_A_DISEASE = "broader", "not a disease"
_DISEASE_LIKE = re.compile(r"(?i)(itis|oma|osis|emia|pathy|disease|disorder|syndrome|cancer|neoplasm|infection)s?\b")
_DISEASE_ONTOLOGY = re.compile(r"(?i)(MONDO|DOID|HP|Orphanet)[:_]")
_A_MEASURE = re.compile(r"(?i)measurement|response to|outcome|treatment|therapy|surgery|exposure|gnosis|^disease ")


class Term(NamedTuple):
    mesh_id: str
    heading: str
    match: str = "same"


@lru_cache(maxsize=20_000)
def key(name: str) -> str:
    """What the spellings of one disease share: "Crohn's disease" and "Disease, Crohn"."""
    plain = unicodedata.normalize("NFKD", name.casefold())
    words = re.findall(r"\w+|[+](?!\s)", re.sub(r"^mesh:|['’.]s\b|[\u0300-\u036f]", "", plain))
    return " ".join(sorted(word.removesuffix("s") if len(word) > 4 else word for word in words))


@cache
def _headings() -> dict[str, Term]:
    every = mesh.descriptors()
    ill = every[every["mesh_tree_number"].str.match("C|F03")].drop_duplicates("mesh_id")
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
    if mesh_id and not mesh.IDENTIFIER.fullmatch(mesh_id):  # another ontology's, kept because MeSH lacks the name
        return labelled(name)
    for text in (name, mesh_id):
        if text and (term := labelled(text) or _headings().get(key(text))):
            return term
    # MeSH files every cancer under "Neoplasms".
    return _headings().get(key(re.sub(r"(?i)\b(cancer|tumou?r)s?\b", "neoplasms", name)))


def find_anyway(name: str) -> Term | None:
    """`find`, from the crosswalk alone if MeSH is out of reach."""
    try:
        return find(name)
    except DataUnavailable:
        return labelled(name)


def as_said(name: str) -> Term | None:
    """The term for a typed name, which may leave out its last word: "celiac", "bipolar"."""
    completed = [f"{name} {word}" for word in ("disease", "disorder", "syndrome") if len(key(name)) > 3]
    return next(filter(None, map(find_anyway, [name, *completed])), None)


def meanings(word: str) -> list[Term]:
    """The diseases that an ambiguous abbreviation can mean, or the one heading that answers a word best."""
    said = storage.table("disease_words.csv")
    headings = said.loc[said["word"].map(key) == key(word), "heading"]
    return [as_said(heading) or Term("", heading) for heading in headings]


def is_disease(name: str, ontology_id: str | None, cases: str) -> bool:
    """Whether a condition is a disease. If it is new to us, its ontology, its name or its cases must say so."""
    if term := find(name):
        return term.match != NOT_A_DISEASE
    if _A_MEASURE.search(name):
        return False
    return bool(_DISEASE_LIKE.search(name) or _DISEASE_ONTOLOGY.match(ontology_id or "") or "patient" in cases.lower())


def nearest(name: str, known: dict[str, str]) -> str | None:
    """The meaning of the spelling that a name is a typing error for. Each word must be near one of that spelling's."""
    words = key(name).split()
    alike = {key(spelling): meaning for spelling, meaning in known.items()}
    for near in get_close_matches(key(name), alike, 5, NEAR):
        one_for_one = len(near.split()) == len(words) and all(get_close_matches(w, near.split(), 1, 0.7) for w in words)
        if one_for_one or sorted(near.replace(" ", "")) == sorted("".join(words)):
            return alike[near]
    return None


def suggest(name: str) -> str | None:
    """A near match in MeSH or the crosswalk, for a person to confirm."""
    initials = {word[0] for word in key(name).split()}
    terms = _headings() | _crosswalk(extensions.version())
    return nearest(name, {text: term.heading for text, term in terms.items() if term.mesh_id and text[0] in initials})
