"""A table's findings by taxon, which signatures, comparisons, enrichment and forecasts all start from."""

from functools import lru_cache

import pandas as pd

from mdalib.evidence.associations import Associations
from mdalib.evidence.filters import Filters
from mdalib.evidence.votes import paper_votes

_OF_FINDING = ("disease", "microbe", "direction", "study", "year")
_OF_CONTRAST = ("contrast", "site", "comparison", "assay", "cases", "controls", "compared")


def _counted_for(data: Associations) -> pd.DataFrame:
    """A row for each `microbe` and each `taxon` that it counts for: itself, its species and its genus.

    Higher ranks get only their own reports: that one genus rose says little of its phylum.
    """
    own = data.microbe_info.reset_index()
    own["taxon"] = own["lineage"].fillna(own["microbe"])
    parts = [own.assign(name=own["microbe"], as_reported=True)]
    for rank in ("species", "genus"):
        cut = own["lineage"].str.extract(rf"^((?:.*\|)?{rank[0]}__([^|]+))\|")
        parts.append(own.assign(taxon=cut[0], name=cut[1], rank=rank, as_reported=False).dropna(subset="taxon"))
    return pd.concat(parts, ignore_index=True)[["microbe", "taxon", "name", "rank", "as_reported"]]


class Literature:
    """A taxon is known by its lineage, so all its names count together. `reported` is the record's own taxon."""

    def __init__(self, data: Associations) -> None:
        counted_for = _counted_for(data)
        self.taxa = counted_for.drop_duplicates("taxon").set_index("taxon")[["name", "rank"]]
        records = data.fields((*_OF_FINDING, *_OF_CONTRAST))
        records = records.merge(counted_for[["microbe", "taxon", "as_reported"]], on="microbe")
        self.records = records.rename(columns={"microbe": "reported", "taxon": "microbe"})


@lru_cache(maxsize=4)
def _kept(data: Associations, checksum: str) -> Literature:
    return Literature(data)


def literature(data: Associations) -> Literature:
    """The last few are kept in memory, for a widget's next question."""
    return _kept(data, data.checksum)


@lru_cache(maxsize=16)
def all_votes(known: Literature, filters: Filters, by_site: bool = False) -> pd.DataFrame:
    """The `paper_votes` on every disease, under some filters."""
    votes = paper_votes(filters.keep(known.records), by_site).reset_index(drop=True)
    return votes[votes["site"] == filters.site] if by_site and filters.site else votes
