"""The union of the four databases in one vocabulary."""

import pandas as pd

from mdalib.associations import Associations, Ledger
from mdalib.sources import bugsigdb, disbiome, hmdad, peryton, vocabulary

# Where two databases curate the same finding, the earlier in this list keeps it.
SOURCES = (bugsigdb, peryton, disbiome, hmdad)
FILES = tuple(dict.fromkeys(name for source in SOURCES for name in source.FILES))


def load(hosts: str, conditions: str) -> Associations:
    parts = [source.load(hosts, conditions) for source in SOURCES]
    records = pd.concat([part.records for part in parts[:-1]] + [vocabulary.standardise(parts[-1].records)])
    records = records.reset_index(drop=True)
    records["year"] = records["year"].fillna(records.groupby("study")["year"].transform("min"))
    keeper = records.groupby(["study", "disease", "microbe"])["source"].transform("first")
    repeated = keeper.notna() & (records["source"] != keeper)
    ledger = Ledger()
    for part in parts:
        own, unit = records["source"] == part.name, f"{part.name} records"
        ledger.add(unit, "merged", "another database has this finding from the same paper", (own & repeated).sum())
        ledger.add(unit, "kept", "", (own & ~repeated).sum())
    return Associations(records[~repeated], "combined", ledger=ledger)
