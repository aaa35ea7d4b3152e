"""The union of the four databases in one vocabulary."""

import pandas as pd

from mdalib import storage
from mdalib.evidence.associations import Associations
from mdalib.evidence.provenance import Ledger
from mdalib.names import sites
from mdalib.sources import references, vocabulary
from mdalib.sources.scope import Scope

# Where two databases curate the same finding, the earlier in this list keeps it.
PARTS = ("bugsigdb", "peryton", "disbiome", "hmdad")
# Disbiome files these records under a paper on another subject, so we do not know which paper they are from.
MISFILED = "study == '29718124' and disease == 'Periodontitis'"
NAME_THEIR_GROUPS = ("bugsigdb", "peryton")


def _placed_sites(records: pd.DataFrame) -> pd.Series:
    """The sites, with the organ put before one that names only a specimen, as in "gut: Tissue biopsie"."""
    group = records["study"].map(storage.table("paper_sites.csv").set_index("study")["group"])
    lacks_organ = records["site"].notna() & (records["site"].map(sites.groups).map(len) == 0)
    return records["site"].mask(lacks_organ & group.notna(), group + ": " + records["site"])


def union(parts: list[Associations], scope: Scope) -> Associations:
    """The records of `PARTS`, with a finding that several have from one paper kept once."""
    tables = [vocabulary.harmonise(part) if part.name == "hmdad" else part for part in parts]
    records = pd.concat([table.full_records for table in tables], ignore_index=True)
    records["year"] = records["year"].fillna(records.groupby("study")["year"].transform("min"))
    records["site"] = _placed_sites(records)
    records.loc[records.query(MISFILED).index, ["study", "year"]] = None

    finding = [records["study"], records["disease"], records["microbe"]]
    if scope.comparisons != "all":
        # Another site or the opposite direction is another finding, and a paper's vote must see it.
        finding += [records["site"].map(sites.groups).map(str), records["direction"].fillna("")]
    keeper = records.groupby(finding)["source"].transform("first")
    repeated = keeper.notna() & (records["source"] != keeper)
    if scope.comparisons != "all":
        # So is another specimen or kind of comparison, where a database is exact enough to say.
        exactly = [*finding, records["comparison"], records["site"].map(sites.specimens).map(str)]
        is_first = records["source"] == records.groupby(exactly)["source"].transform("first")
        repeated &= ~(is_first & records["source"].isin(NAME_THEIR_GROUPS))
        repeated |= records.duplicated(["contrast", "microbe", "direction"])  # two of HMDAD's names can be one taxon

    ledger = Ledger()
    for part in parts:
        own, unit = records["source"] == part.name, f"{part.name} records"
        for _, outcome, reason, count in part.summary().to_numpy():
            ledger.add(unit, outcome, reason, count if reason.startswith("not patients") else 0)
        ledger.add(unit, "merged", "we already have this finding from the same paper", (own & repeated).sum())
        ledger.add(unit, "kept", "", (own & ~repeated).sum())
    versions = tuple(version for part in parts for version in part.versions)
    papers = references.merged([part.references for part in parts])
    return Associations.from_full_records(
        records[~repeated], "combined", ledger=ledger, versions=versions, references=papers
    )
