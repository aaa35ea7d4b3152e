"""A disease or microbe as a person types it, to the rows or columns of a table."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from mdalib import text
from mdalib.errors import NEAR, DataUnavailable, UserError, closest
from mdalib.names import diseases, mesh, taxa
from mdalib.names.diseases import Term
from mdalib.names.taxonomy import taxonomy


class NoRecord(UserError):
    """A real disease that a table lacks."""


class Choice(NamedTuple):
    """The disease that was chosen, and the table's diseases that it takes in, itself first."""

    name: str
    mesh_id: str | None
    members: tuple[str, ...]

    @property
    def is_subtype(self) -> bool:
        """Whether `mesh_id` is that of a heading that covers more than this disease."""
        return _is_subtype(self.name)

    def told(self, typed: str) -> str:
        """The choice in a sentence."""
        subtypes = [member for member in self.members if member != self.name]
        more = f"; and {len(subtypes) - 8} more" if len(subtypes) > 8 else ""
        chosen = self.name if text.fold(typed) == text.fold(self.name) else f"{self.name} (you asked for {typed!r})"
        return f"{chosen}, with {'; '.join(subtypes[:8])}{more}." if subtypes else f"{chosen}."


def _is_subtype(name: str) -> bool:
    """Whether a name has its identifier only from a heading that covers more."""
    term = diseases.labelled(name)
    return term is not None and term.match == diseases.BROADER


def _pairs(ids: pd.Series) -> list[tuple[str, str]]:
    """`ids.items()`, many times as fast."""
    return list(zip(ids.index.tolist(), ids.tolist(), strict=True))


def _within(mesh_id: str, ids: pd.Series) -> list[str]:
    """The diseases at a heading or below it, and at any other heading that its papers are filed under."""
    ids, others = ids.dropna(), mesh.also_filed_as(mesh_id)
    with suppress(DataUnavailable):
        if mesh.IDENTIFIER.fullmatch(mesh_id):
            below = [name for name, own in _pairs(ids) if mesh_id in mesh.headings_over(own)]
            return below + [name for name, own in _pairs(ids) if own in others and not _is_subtype(name)]
    return list(ids.index[ids == mesh_id])


def _row(name: str, ids: pd.Series, subtypes: bool) -> Choice:
    mesh_id = ids[name] if pd.notna(ids[name]) else None
    below = _within(mesh_id, ids) if mesh_id and subtypes and not _is_subtype(name) else []
    return Choice(name, mesh_id, tuple(dict.fromkeys([name, *below])))


def _heading(term: Term, ids: pd.Series) -> Choice | None:
    """A subtype that has no row may be answered by its heading's, but never by its siblings'."""
    members = _within(term.mesh_id, ids)
    itself = [name for name in members if ids[name] == term.mesh_id and not _is_subtype(name)]
    if itself:
        return _row(itself[0], ids, subtypes=term.match != diseases.BROADER)
    return Choice(term.heading, term.mesh_id, tuple(members)) if members and term.match != diseases.BROADER else None


def _lacking(name: str, term: Term, ids: pd.Series, table: str) -> UserError:
    above = [own for own, steps in mesh.headings_over(term.mesh_id).items() if steps == 1]
    nearest = ids.index[ids.isin([term.mesh_id] if term.match == diseases.BROADER else above)]
    known = f"{name!r} is a real disease ({term.heading} in MeSH), but {table} has no record of it"
    if len(nearest):
        return NoRecord(f"{known}; it has the wider {' or '.join(map(repr, nearest[:3]))}.")
    return NoRecord(
        f"{known}; the forecast of notebook 16 still says what a study of it should find "
        "(on the command line, `mdalib forecast`, or `mdalib predict --new` for candidates)."
    )


def _words(name: str) -> set[str]:
    return set(diseases.key(name).split())


def _misspelt(name: str, ids: pd.Series) -> UserError:
    near = diseases.nearest(name, {own: own for own in ids.index})
    with suppress(DataUnavailable):
        near = near or (diseases.suggest(name) if ids.str.fullmatch(mesh.IDENTIFIER.pattern).any() else None)
    words = _words(name)
    containing = [
        own
        for own in ids.index
        if words and (words <= _words(own) or (words > _words(own) and len(_words(own)) > 1 and "non" not in words))
    ]
    options = [near] if near else sorted(containing, key=len)[:4]
    return UserError(
        f"Unknown disease {name!r}" + (f"; did you mean {' or '.join(map(repr, options))}?" if options else ".")
    )


def _one_meaning(name: str) -> Term | None:
    meanings = diseases.meanings(name)
    if len(meanings) > 1:
        raise UserError(f"{name!r} could be {' or '.join(repr(term.heading) for term in meanings)}; give one in full.")
    return meanings[0] if meanings else None


def any_disease(name: str) -> Term:
    """The MeSH term for a typed name, whether or not a table has it."""
    term = _one_meaning(name) or diseases.as_said(name)
    if term is None or not term.mesh_id:
        near = diseases.suggest(name)
        raise UserError(f"{name!r} is not a MeSH disease" + (f"; did you mean {near!r}?" if near else "."))
    return term


def over_any(ids: pd.Series, marked: np.ndarray) -> np.ndarray:
    """Which diseases take in one of those marked."""
    with suppress(DataUnavailable):
        above = {heading for own in ids[marked].dropna() for heading in mesh.headings_over(own)}
        given = set(ids[marked])
        above |= {own for own in ids.dropna().tolist() if given.intersection(mesh.also_filed_as(own))}
        return np.array([own in above and not _is_subtype(name) for name, own in _pairs(ids)], bool)
    return marked


def disease_in(ids: pd.Series, typed: str, table: str, subtypes: bool = True) -> Choice:
    """What a name, synonym, abbreviation or MeSH identifier means among `ids`: diseases, with their identifiers.

    A heading takes in its subtypes. With `subtypes=False`, a name that the table has as it is means that row alone.
    """
    name = str(typed)
    if name in ids.index:
        return _row(name, ids, subtypes)
    for spelt in (own for own in ids.index if text.fold(own) == text.fold(name)):
        return _row(spelt, ids, subtypes)
    if (meant := _one_meaning(name)) and (choice := _heading(meant, ids)):
        return choice
    for spelt in (own for own in ids.index if diseases.key(own) == diseases.key(name)):
        return _row(spelt, ids, subtypes=True)
    term = diseases.as_said(name) if ids.str.fullmatch(mesh.IDENTIFIER.pattern).any() else None
    if term is None or not term.mesh_id:
        raise _misspelt(name, ids)
    if choice := _heading(term, ids):
        return choice
    raise _lacking(name, term, ids, table)


def disease_anywhere(ids: pd.Series, typed: str, table: str) -> Choice:
    """`disease_in`, which also takes a MeSH disease that the table lacks. That one has no members."""
    try:
        return disease_in(ids, typed, table)
    except NoRecord:
        term = any_disease(typed)
        return Choice(typed if term.match == diseases.BROADER else term.heading, term.mesh_id, ())


def microbes_in(lineages: pd.Series, typed: list, widen: bool = False) -> list[np.ndarray]:
    """For each name, the places among `lineages` of the taxon that it means, under however many names it has there.

    A name for a part of a taxon, such as Prevotella_9, means that part where the table has it, and else the taxon.
    With `widen`, a species or genus that is new to us means the taxon above it.
    """
    known = taxonomy()
    by_name: dict[str, list[int]] = {}
    by_lineage: dict[str, list[int]] = {}
    for place, (own, lineage) in enumerate(zip(lineages.index.tolist(), lineages.tolist(), strict=True)):
        by_name.setdefault(text.fold(own), []).append(place)
        if isinstance(lineage, str):
            by_lineage.setdefault(lineage, []).append(place)
    found = []
    for name in typed:
        spelt = by_name.get(text.fold(str(name)))
        if spelt is not None:
            found.append(by_lineage.get(lineages.iloc[spelt[0]], spelt))
            continue
        match = taxa.resolve(name, known=known)
        options = [
            match.own,
            match.taxon and taxa.part_of(match.taxon, str(name)),
            match.taxon if widen or not match.own else None,
        ]
        found.append(next((by_lineage[own.lineage] for own in options if own and own.lineage in by_lineage), []))
    return [np.array(places, int) for places in found]


def microbe_in(lineages: pd.Series, typed: str, table: str) -> np.ndarray:
    """`microbes_in` for one name, which must be there."""
    (places,) = microbes_in(lineages, [typed])
    if len(places):
        return places
    match = taxa.resolve(typed)
    if match.taxon and not match.own:
        raise UserError(f"{typed!r} is a real taxon ({match.taxon.name}), but {table} has no record of it.")
    near = closest(typed, lineages.index, NEAR) or (match.taxon and match.taxon.name)
    raise UserError(f"Unknown microbe {typed!r}" + (f"; did you mean {near!r}?" if near else "."))


def identity(side: str, name: str) -> str | None:
    """What all the names of one disease or microbe share, and no subtype or part has: its identifier or lineage."""
    if side == "microbe":
        match = taxa.resolve(name)
        return match.taxon.lineage if match.taxon and match.whole else None
    term = diseases.as_said(name)
    return term.mesh_id if term and term.match != diseases.BROADER else None
