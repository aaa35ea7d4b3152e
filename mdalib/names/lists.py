"""Cells that hold several names."""

import re

from mdalib.names import diseases, taxa
from mdalib.names.taxonomy import depth

# A slash joins taxa that 16S cannot part, as in Escherichia/Shigella, so it lists only diseases.
_MARKS = {"disease": (";", "|", ",", "/", "+", "&", " and "), "microbe": (";", "|", ",", "+", "&", " and ")}


def _parts(name: str, mark: str) -> list[str]:
    return [part.strip() for part in name.split(mark) if part.strip()]


def _is_disease(name: str) -> bool:
    return bool(diseases.find_anyway(name))


def _rank(name: str) -> str | None:
    taxon = taxa.resolve(name).taxon
    return taxon.rank if taxon else None


def _is_lineage(parts: list[str]) -> bool:
    """Whether taxa stand one above the other, rather than side by side."""
    found = [match.taxon for match in map(taxa.resolve, parts) if match.taxon and match.whole]
    ranks = [taxon.rank for taxon in found]
    descend = len(set(ranks)) == len(ranks) and all(
        a.ancestor("phylum") in (None, found[-1].ancestor("phylum")) for a in found
    )
    return (
        bool(re.search("__", "".join(parts)))
        or "kingdom" in ranks
        or (descend and ranks[:1] != ["genus"])
        or len(found) < 2
    )


def separator(name: str, side: str) -> str | None:
    """The mark between several known names in one cell, if it has any."""
    for mark in (mark for mark in _MARKS[side] if mark in name):
        parts = _parts(name, mark)
        if len(parts) < 2:
            continue
        if side == "microbe":
            genera = {
                match.taxon.ancestor("genus") for match in map(taxa.resolve, parts) if match.taxon and match.whole
            }
            if not _is_lineage(parts) and (len(genera) > 1 or mark not in ";|") and not taxa.resolve(name).whole:
                return mark
        elif not _is_disease(name):
            known = list(map(_is_disease, parts))
            if all(known) or (any(known) and mark in ";|"):
                return mark
    return None


def split(name: str, side: str, mark: str) -> list[str]:
    """The names in a cell. A lineage, or a heading such as "Colitis, Ulcerative", stays whole."""
    parts = _parts(name, mark)
    if side == "disease":
        whole = _is_disease(name)
    else:
        whole = (
            mark in ";|" and ("__" in name or depth(_rank(parts[0] if parts else "")) in (0, 1)) and _is_lineage(parts)
        )
    return [name] if whole or not parts else parts
