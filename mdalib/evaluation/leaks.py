"""Tables that are given to a method stay the same in every fold, so they may hold the test pairs."""

import numpy as np
import pandas as pd

from mdalib.evidence.associations import Associations
from mdalib.methods import Method
from mdalib.similarity.graph import nearest_neighbours, unit_rows, without_diagonal
from mdalib.similarity.recipes import SIDES, recipe_of, similarity_matrix

LEAKING = "leaking"
AS_PUBLISHED = f"{LEAKING}: the similarities saw the test pairs"
FIXED = "a fixed table is the same in every fold; this is fair only if it was made without the pairs"
MEASURES = ("gip", "logistic(gip)", "cosine", "spearman", "neighbour", "snf(gip, gip)")
# On the public tables, symptoms, MeSH, genes and taxonomy reach 0.52; most forms and mixes of GIP pass 0.65.
ALIKE = 0.6
SAME_ORDER = 0.9
SAME_NEIGHBOURS = 0.8
LEAST_NAMES, LEAST_PAIRS, MOST_NAMES = 20, 45, 300  # fewer can correlate by chance; more add only time


def with_recipes(method: Method, data: Associations) -> Method:
    """The method with each matrix that we made from these very pairs replaced by its recipe, for folds to redo."""
    return method.with_tables("similarity", lambda side, table: recipe_of(table, side, data) or table)


def _correlation(one: np.ndarray, other: np.ndarray) -> float:
    """The higher of Pearson's and Spearman's, over the pairs of names that `one` knows."""
    known = np.triu(np.isfinite(one), 1)
    both = pd.DataFrame({"one": one[known], "other": other[known]}).round(9)
    if len(both) < LEAST_PAIRS or (both.nunique() < 2).any():
        return 0.0
    return max(both.corr(kind).iloc[0, 1] for kind in ("pearson", "spearman"))


def _sample(data: Associations, side: str) -> Associations:
    """Enough of one side's names to judge by, with all their pairs."""
    count, places = data.shape[SIDES.index(side)], data.rows if side == "disease" else data.columns
    if count <= MOST_NAMES:
        return data
    chosen = np.random.default_rng(0).permutation(count) < MOST_NAMES
    return data.subset(chosen[places], **{f"{side}s": chosen})


def _neighbours_agree(given: np.ndarray, cosine: np.ndarray) -> bool:
    """Whether each name's nearest neighbour shares nearly as many pairs with it as any could.

    A matrix that keeps only a few neighbours correlates with nothing, however it was made.
    """
    given, cosine = without_diagonal(np.nan_to_num(given)), without_diagonal(cosine)
    has = given.any(axis=1)
    found = (nearest_neighbours(given, 1) * cosine).sum(axis=1)
    return has.sum() >= LEAST_NAMES and found[has].sum() > SAME_NEIGHBOURS * cosine.max(axis=1)[has].sum()


def _own_tables(method: Method) -> list[pd.DataFrame | np.ndarray]:
    """Tables in fields that a user's method declares for itself."""
    own = (getattr(method, name) for name in method.__dataclass_fields__ if name not in Method.__dataclass_fields__)
    return [] if method.is_built_in() else [table for table in own if isinstance(table, pd.DataFrame | np.ndarray)]


def _degree_among(features: pd.DataFrame, degrees: np.ndarray) -> str | None:
    """The first feature that ranks the names as their numbers of pairs do."""
    if len(degrees) < LEAST_NAMES or not np.ptp(degrees):
        return None
    varying = features.loc[:, (features.nunique() > 1) & (features.count() >= LEAST_NAMES)]
    alike = varying.astype(float).rank().corrwith(pd.Series(degrees, features.index).rank()).abs()
    return next(map(str, alike.index[alike > SAME_ORDER]), None)


def _matrices(method: Method, data: Associations, side: str) -> list[pd.DataFrame]:
    """The square tables that the method was given for one side, under the data's names."""
    names = data.diseases if side == "disease" else data.microbes
    fixed = [table for its_side, table in method.fixed_similarities() if its_side == side]
    matrices = [similarity_matrix(data, table, side, fill=False) for table in fixed]
    for table in _own_tables(method):
        if isinstance(table, pd.DataFrame) and table.index.equals(names) and table.columns.equals(names):
            matrices.append(table.astype(float))
    return matrices


def _finding(method: Method, data: Associations, side: str, features: pd.DataFrame | None) -> str | None:
    matrices = _matrices(method, data, side)
    if not matrices and features is None:
        return None
    sample = _sample(data, side)
    names = sample.diseases if side == "disease" else sample.microbes
    given = [("matrix", matrix.loc[names, names].to_numpy()) for matrix in matrices]
    if features is not None:
        numeric = features.select_dtypes(["number", "bool"])
        if counted := _degree_among(numeric, data.known.sum(axis=1 if side == "disease" else 0)):
            return f"its {side} feature {counted!r} is in effect the number of pairs, the test pairs too"
        directions = unit_rows(numeric.loc[names].to_numpy(float, na_value=0))
        given.append(("table of features", directions @ directions.T))
    of_all_pairs = {measure: similarity_matrix(sample, measure, side).to_numpy() for measure in MEASURES}
    for kind, table in given:
        for measure, whole in of_all_pairs.items():
            if (found := _correlation(table, whole)) > ALIKE:
                return f"its {side} {kind} correlates at {found:.2f} with {measure!r} of all pairs, the test pairs too"
        if _neighbours_agree(table, of_all_pairs["cosine"]):
            return f"its {side} {kind} has the nearest neighbours that all pairs give, the test pairs too"
    return None


def made_from_the_pairs(method: Method, data: Associations) -> str | None:
    """The finding, if a table that the method was given is much like a similarity of the data's own profiles."""
    features = method.features_for(data)
    for side in SIDES:
        if finding := _finding(method, data, side, features.get(side)):
            return finding
    return None


def note_on(method: Method, data: Associations, as_published: bool) -> str:
    """What a reader of this method's figures must know; an empty text if they are fair."""
    if as_published and method.uses_similarities:
        return AS_PUBLISHED
    if finding := made_from_the_pairs(method, data):
        return f"{LEAKING}: {finding}"
    return FIXED if method.fixed_similarities() or method.features_for(data) or _own_tables(method) else ""
