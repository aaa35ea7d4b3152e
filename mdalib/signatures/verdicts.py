"""A verdict on a user's hit, from the most direct evidence that bears on it."""

import numpy as np
import pandas as pd

from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.evidence.votes import BOTH, CONFLICTING

REPLICATES, CONTRADICTS, DISPUTED = "replicates", "contradicts", "disputed"
MIXED, NEW, UNRESOLVED = "mixed", "new", "unresolved"
# Each kind of evidence gives one of three verdicts: for the same direction, for the other, and for neither.
BY_PAPERS = (REPLICATES, CONTRADICTS, DISPUTED)
BY_COHORTS = ("cohorts agree", "cohorts disagree", "cohorts inconclusive")
BY_GENUS = ("genus replicates", "genus contradicts", "genus disputed")
BY_RECORDS = ("unnamed records agree", "unnamed records disagree", "unnamed records conflict")
LESIONS, ELSEWHERE, OF_GENUS = "reported in lesions", "reported elsewhere", "genus studied"
ORDER = (*BY_PAPERS, *BY_COHORTS, *BY_GENUS, *BY_RECORDS, LESIONS, ELSEWHERE, OF_GENUS, MIXED, NEW, UNRESOLVED)


def bearing_on(taxa: pd.Series, signature: pd.DataFrame, measured: pd.DataFrame, reported: pd.Series) -> pd.DataFrame:
    """For each taxon: its votes, its cohorts' pooled effect, and whether it is `reported` under any filters."""
    table = signature.join(measured, how="outer").reindex(taxa).set_axis(taxa.index)
    table = table.fillna({"studies": "", "tissue_studies": "", "strength": "", "cohorts": 0}).astype({"cohorts": int})
    table["has_papers"] = table["up"] + table["down"] + table["both"] > 0
    table["in_cohorts"] = np.select([table["pooled_low"] > 0, table["pooled_high"] < 0], [INCREASE, DECREASE], "")
    return table.assign(reported=taxa.isin(reported))


def _against(yours: pd.Series, theirs: pd.Series, words: tuple[str, str, str]) -> np.ndarray:
    return np.select([theirs == yours, theirs.isin([INCREASE, DECREASE]) & (yours != BOTH)], words[:2], words[2])


def of(hits: pd.DataFrame, own: pd.DataFrame, of_genus: pd.DataFrame) -> pd.DataFrame:
    """Each hit's `verdict` with its `strength`, and a species' `genus_verdict`, from `bearing_on`."""
    yours = hits["direction"]
    in_cohorts = _against(yours, own["in_cohorts"], BY_COHORTS)
    by_records = _against(yours, own["direction"], BY_RECORDS)
    # The first row that applies decides.
    rows = [
        (hits["taxon"] == "", UNRESOLVED, ""),
        (yours == BOTH, MIXED, ""),
        (own["has_papers"], _against(yours, own["direction"], BY_PAPERS), own["strength"]),
        (own["in_cohorts"] != "", in_cohorts, ""),
        (own["direction"].isin([INCREASE, DECREASE, CONFLICTING]), by_records, own["strength"]),
        (of_genus["has_papers"], _against(yours, of_genus["direction"], BY_GENUS), of_genus["strength"]),
        (own["tissue_up"] + own["tissue_down"] > 0, LESIONS, ""),
        (own["cohorts"] > 0, in_cohorts, ""),
        (own["reported"], ELSEWHERE, ""),
        (of_genus["reported"] | (of_genus["cohorts"] > 0), OF_GENUS, ""),
    ]
    applies, verdicts, strengths = zip(*rows, strict=True)
    table = pd.DataFrame(
        {"verdict": np.select(applies, verdicts, NEW), "strength": np.select(applies, strengths, "")}, hits.index
    )
    if hits["genus"].notna().any():
        as_hits = hits.assign(taxon=hits["genus"].fillna(""), genus=None)
        nothing = of_genus.assign(has_papers=False, reported=False, cohorts=0)
        table["genus_verdict"] = of(as_hits, of_genus, nothing)["verdict"].where(hits["genus"].notna())
    return table.reindex(columns=["verdict", "strength", "genus_verdict"]).astype("str")
