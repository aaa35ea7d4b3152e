"""How tables overlap and disagree, once they are in one vocabulary."""

import logging
from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from mdalib.errors import DataUnavailable
from mdalib.evidence.associations import Associations
from mdalib.sources.catalogue import load
from mdalib.sources.vocabulary import harmonise


def public_databases() -> dict[str, Associations]:
    """Those of the four databases that are within reach."""
    found = {}
    for name in ("hmdad", "disbiome", "bugsigdb", "peryton"):
        try:
            found[name] = load(name)
        except DataUnavailable as error:
            logging.getLogger("mdalib").warning("Leaving out %s. %s", name, error)
    return found


def with_public(data: Associations) -> dict[str, Associations]:
    """The databases and a table to compare with them. Their own union is left out, since it holds every pair."""
    return public_databases() | ({} if data.name == "combined" else {data.name: data})


def _leanings(tables: Mapping[str, Associations]) -> pd.DataFrame:
    """A row for each pair and a column for each table: how its papers lean there, or NaN if it is absent."""
    tables = {name: harmonise(data) for name, data in tables.items()}
    return pd.DataFrame(
        {
            name: data.label(np.where(data.known, data.leanings, np.nan)).stack().dropna()
            for name, data in tables.items()
        }
    )


def overlap(tables: Mapping[str, Associations]) -> pd.DataFrame:
    """For each set of tables, how many pairs are in just those."""
    counts = _leanings(tables).notna().value_counts()
    return counts.rename("pairs").reset_index()


def pairwise(tables: Mapping[str, Associations]) -> pd.DataFrame:
    """For each two tables, the papers and pairs that they share, and how often they agree on direction."""
    leanings, rows = _leanings(tables), []
    for one, other in combinations(tables, 2):
        agree = (leanings[one] * leanings[other]).dropna()
        papers = set(tables[one].field("study")) & set(tables[other].field("study")) - {None}
        rows.append((one, other, len(papers), len(agree), (agree[agree != 0] > 0).mean()))
    return pd.DataFrame(rows, columns=["one", "other", "shared_papers", "shared_pairs", "same_direction"])
