"""Rival explanations of a change: that most diseases show it, or that a drug causes it."""

from collections import Counter

import numpy as np
import pandas as pd

from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.evidence.selection import Selection
from mdalib.evidence.votes import count
from mdalib.names import causes
from mdalib.signatures.sign_tests import sign_test
from mdalib.sources import drugs

GENERIC_SHARE, GENERIC_P = 3 / 4, 0.05


def _other_diseases(selection: Selection, changes: pd.DataFrame) -> pd.DataFrame:
    """For each change, the unrelated diseases whose papers mostly have its taxon up, and down."""
    votes = selection.votes_of_all_diseases()
    leanings = count(votes[votes["microbe"].isin(changes["taxon"])], ["disease", "microbe"])
    unrelated = []
    for disease in changes["disease"].unique():
        related = selection.related_to(selection.choice or selection.data.ask(disease))
        unrelated.append(leanings.loc[~leanings["disease"].isin(related), ["microbe", "direction"]].assign(of=disease))
    diseases = Counter(row for others in unrelated for row in map(tuple, others.to_numpy().tolist()))
    asked = changes[["taxon", "disease"]].to_numpy().tolist()
    counts = [[diseases[taxon, way, disease] for way in (INCREASE, DECREASE)] for taxon, disease in asked]
    return pd.DataFrame(counts, changes.index, ["others_up", "others_down"], int)


def _drugs(selection: Selection, changes: pd.DataFrame) -> list[str]:
    """The drugs that move each taxon the same way in most groups of patients, the most often seen first."""
    moved = drugs.changes(selection.data, selection.filters.site)
    lead = (2 * (moved["direction"] == INCREASE) - 1).groupby([moved["microbe"], moved["drug"]]).sum()
    named: dict[tuple[str, str], list[str]] = {}
    for (taxon, drug), groups in lead[lead != 0].sort_values(key=abs, ascending=False, kind="stable").items():
        named.setdefault((taxon, INCREASE if groups > 0 else DECREASE), []).append(drug)
    return ["; ".join(named.get(change, [])) for change in zip(changes["taxon"], changes["direction"], strict=True)]


def rivals(selection: Selection, changes: pd.DataFrame) -> pd.DataFrame:
    """`generic` and `drugs` for each row's `disease`, `taxon` and `direction`.

    A change is generic if three quarters of the other diseases that report the taxon show it, and they are too many to
    be chance.
    """
    table = _other_diseases(selection, changes)
    reporting = table["others_up"] + table["others_down"]
    ways = [changes["direction"] == INCREASE, changes["direction"] == DECREASE]
    same = np.select(ways, [table["others_up"], table["others_down"]], 0)
    table["generic"] = (same >= GENERIC_SHARE * reporting) & (sign_test(same, reporting.to_numpy()) < GENERIC_P)
    if selection.choice:  # other diseases do not explain an infection's own pathogen
        table["generic"] &= ~causes.among(causes.of(selection.choice.mesh_id), changes["taxon"])
    return table.assign(drugs=pd.array(_drugs(selection, changes), "str"))
