"""Measures on what else is known. An entity without the annotation gets NaN, which fusion fills in."""

from functools import lru_cache

import numpy as np
import pandas as pd
import scipy

from mdalib import text
from mdalib.algebra.blocks import by_row, merge_square, row_groups
from mdalib.errors import UserError
from mdalib.evidence.associations import Associations
from mdalib.names.asking import identity
from mdalib.similarity.graph import Matrix, divide, unit_rows
from mdalib.similarity.side import Side
from mdalib.sources import annotations, disease_tables

Ids = tuple[str | None, ...]


def _table(weights: list[dict[str, float]]) -> Matrix:
    places = {item: place for place, item in enumerate(sorted({item for own in weights for item in own}))}
    table = np.zeros((len(weights), len(places)))
    for row, own in zip(table, weights, strict=True):
        row[[places[item] for item in own]] = list(own.values())
    return table


def _where_annotated(similarity: Matrix, table: Matrix) -> Matrix:
    has = table.any(axis=1)
    return np.where(np.outer(has, has), similarity, np.nan)


@lru_cache(maxsize=8)
def _hsdn(ids: Ids) -> Matrix:
    table = unit_rows(_table(annotations.symptoms(ids)))
    return _where_annotated(table @ table.T, table)


def hsdn(side: Side) -> Matrix:
    """The cosine of two diseases' symptom weights in HSDN."""
    return _hsdn(side.data.disease_ids).copy()


@lru_cache(maxsize=8)
def _symptom(names: tuple[str, ...], ids: Ids) -> Matrix:
    if disease_tables.are_hmdad(names, ids):
        return disease_tables.published_symptom_similarity().loc[list(names), list(names)].to_numpy()
    return _hsdn(ids)


def symptom(side: Side, same: float = 1.0) -> Matrix:
    """For HMDAD's diseases the published symptom matrix, zeros and all; for any others, `hsdn`."""
    similarity = _symptom(side.data.disease_names, side.data.disease_ids).copy()
    np.fill_diagonal(similarity, same * similarity.diagonal())
    return similarity


@lru_cache(maxsize=8)
def _semantic(ids: Ids, decay: float) -> Matrix:
    table = _table([{above: decay**steps for above, steps in annotations.ancestors(i).items()} for i in ids])
    shared, total = table @ (table > 0).T, table.sum(axis=1)
    return _where_annotated(divide(shared + shared.T, total[:, None] + total), table)


def semantic(side: Side, decay: float = 0.5) -> Matrix:
    """The overlap of two diseases' ancestors in MeSH, the nearer counting more (equations 6 and 7)."""
    return _semantic(side.data.disease_ids, decay).copy()


@lru_cache(maxsize=8)
def _gene(ids: Ids) -> Matrix:
    table = _table(annotations.genes(ids))
    has, total = (table > 0).astype(float), table.sum(axis=1)
    common = has @ has.T
    smaller = (total[:, None] + total - scipy.spatial.distance.cdist(table, table, "cityblock")) / 2
    return _where_annotated((common > 0) * common ** divide(smaller, common), table)


def gene(side: Side) -> Matrix:
    """The number of genes that two diseases share, raised to their mean lesser score (equation 5)."""
    return _gene(side.data.disease_ids).copy()


@lru_cache(maxsize=2)
def _functional(ids: Ids) -> Matrix:
    similarity = annotations.functional(pd.Series(ids, dtype="str"))
    np.fill_diagonal(similarity, similarity.diagonal() * 0 + 1)
    return similarity


def functional(side: Side) -> Matrix:
    """How linked the gene families of two microbes' genera are in STRING (Kamneva 2017)."""
    return merge_square(_functional(side.data.lineages), row_groups(side.profiles))


@lru_cache(maxsize=2)
def _functional_kinds(ids: Ids) -> Matrix:
    return annotations.functional_kinds(pd.Series(ids, dtype="str"))


def functional_kinds(data: Associations) -> Matrix:
    """A number for each microbe, the same for those that `functional` cannot tell apart."""
    return _functional_kinds(data.lineages)


def _through_diseases(side: Side, between: Matrix, same: float) -> Matrix:
    """For two microbes, the mean of each of their diseases' best match among the other's."""
    between = np.fmax(between, 0)
    np.fill_diagonal(between, same)

    def best_matches(profiles: Matrix) -> Matrix:
        """Each microbe's best match for each disease."""
        microbe, disease = profiles.nonzero()
        best, starts = np.zeros(profiles.shape), np.flatnonzero(np.diff(microbe, prepend=-1))
        best[microbe[starts]] = np.maximum.reduceat(between[disease], starts)
        return best

    matched = by_row(best_matches, side.profiles) @ side.profiles.T
    matched = matched + matched.T
    degrees = side.degrees
    matched /= np.maximum(degrees[:, None] + degrees, 1)
    return matched


def symptom_functional(side: Side, same: float = 1.0) -> Matrix:
    """How well two microbes' diseases match by symptoms, a disease matching itself by `same` (CWNMF-GLapRLS)."""
    return _through_diseases(side, symptom(side), same)


def semantic_functional(side: Side) -> Matrix:
    """How well two microbes' diseases match in MeSH (BDSILP)."""
    return _through_diseases(side, semantic(side), 1)


@lru_cache(maxsize=8)
def _aligned(side: str, labels: tuple[str, ...], names: tuple[str, ...], ids: Ids, what: str) -> list[str]:
    """For each of our names, a table's label for it in lower case: the same name, or else a synonym."""
    theirs = {text.fold(label): label for label in labels}
    found = [text.fold(name) for name in names]
    if lacking := [place for place, name in enumerate(found) if name not in theirs]:
        ours = set(found)
        spare = {identity(side, label): folded for folded, label in theirs.items() if folded not in ours}
        for place in (place for place in lacking if ids[place] in spare and ids[place] == identity(side, names[place])):
            found[place] = spare[ids[place]] if ids[place] else found[place]
    matched = sum(name in theirs for name in found)
    # A matrix may cover a few of our names, or many besides ours. If most of both are left over, it is misspelt.
    if matched < max(2, min(len(labels), len(names)) / 2):
        example = next(name for name, own in zip(names, found, strict=True) if own not in theirs)
        raise UserError(
            f"The {side} {what} matches only {matched} of our {len(names)} {side}s, and not {example!r}; "
            "give it our names, and delete those that we lack."
        )
    return found


def _our_names(side: Side, labels: tuple[str, ...], what: str) -> list[str]:
    ids = side.data.disease_ids if side.name == "disease" else side.data.lineages
    return _aligned(side.name, labels, tuple(side.info.index), ids, what)


def own_features(side: Side, table: pd.DataFrame) -> pd.DataFrame:
    """The user's features, with a row for each of our names. It is empty for one that they lack."""
    folded = table.rename(index=lambda name: text.fold(str(name)))
    if folded.index.has_duplicates:
        raise UserError(f"The {side.name} features have {table.index[folded.index.duplicated()][0]!r} twice; keep one.")
    return folded.reindex(_our_names(side, tuple(map(str, table.index)), "table of features")).set_axis(side.info.index)


def own(side: Side, table: pd.DataFrame) -> Matrix:
    """The user's matrix, aligned by name. One triangle is enough."""
    folded = table.rename(index=lambda name: text.fold(str(name)), columns=lambda name: text.fold(str(name)))
    if folded.index.has_duplicates or folded.columns.has_duplicates:
        raise UserError(f"The {side.name} similarity matrix has a name twice; keep one row and column for each.")
    labels = tuple(dict.fromkeys(map(str, [*table.index, *table.columns])))
    names = _our_names(side, labels, "similarity matrix")
    given = folded.reindex(index=names, columns=names).to_numpy(float)
    if (blank := np.isnan(given)).any():
        given = np.where(blank, given.T, given)
    if (given < 0).any() or np.isinf(given).any():
        raise UserError(f"The {side.name} similarity matrix has a negative or infinite value; scale it to 0-1.")
    average = (given + given.T) / 2
    if (np.abs(given - average) > (1e-6 + 1e-5 * average) / 2).any():
        raise UserError(
            f"The {side.name} similarity matrix is not symmetric; use (S + S.T) / 2, or blank one triangle."
        )
    return average


def related_diseases(ids: Ids) -> tuple[Matrix, Matrix]:
    """The `semantic` and `hsdn` similarities of any MeSH identifiers. The arrays are shared: do not change them."""
    return _semantic(ids, 0.5), _hsdn(ids)
