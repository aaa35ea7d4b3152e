"""The union of the four databases in one vocabulary."""

import pandas as pd

from mdalib.evidence.associations import Associations
from mdalib.evidence.provenance import Ledger
from mdalib.names import sites
from mdalib.sources import vocabulary
from mdalib.sources.scope import Scope

# Where two databases curate the same finding, the earlier in this list keeps it.
PARTS = ("bugsigdb", "peryton", "disbiome", "hmdad")


def union(parts: list[Associations], scope: Scope) -> Associations:
    """The records of `PARTS`, with a finding that several have from one paper kept once."""
    tables = [vocabulary.harmonise(part) if part.name == "hmdad" else part for part in parts]
    records = pd.concat([table.full_records for table in tables], ignore_index=True)
    records["year"] = records["year"].fillna(records.groupby("study")["year"].transform("min"))

    finding = [records["study"], records["disease"], records["microbe"]]
    if scope.comparisons != "all":
        # Another site or the opposite direction is another finding, and a paper's vote must see it.
        finding += [records["site"].map(sites.groups).map(str), records["direction"].fillna("")]
    keeper = records.groupby(finding)["source"].transform("first")
    repeated = keeper.notna() & (records["source"] != keeper)
    if scope.comparisons != "all":  # two of HMDAD's names can be one taxon
        repeated |= records.duplicated(["contrast", "microbe", "direction"])

    ledger = Ledger()
    for part in parts:
        own, unit = records["source"] == part.name, f"{part.name} records"
        for _, outcome, reason, count in part.summary().to_numpy():
            ledger.add(unit, outcome, reason, count if reason.startswith("not patients") else 0)
        ledger.add(unit, "merged", "we already have this finding from the same paper", (own & repeated).sum())
        ledger.add(unit, "kept", "", (own & ~repeated).sum())
    versions = tuple(version for part in parts for version in part.versions)
    return Associations.from_full_records(records[~repeated], "combined", ledger=ledger, versions=versions)
