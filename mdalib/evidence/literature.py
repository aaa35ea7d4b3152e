"""The papers' votes that signatures, comparisons, enrichment and forecasts all start from."""

import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from mdalib import storage
from mdalib.errors import UserError, whole_number
from mdalib.evidence.associations import Associations
from mdalib.evidence.votes import count, paper_votes
from mdalib.names import assays, sites
from mdalib.names.asking import Choice, over_any
from mdalib.tables.cells import as_text

Papers = Iterable[str | int] | str | int | None
WORTH_CACHING = 10_000  # records
_NEEDED = ("disease", "microbe", "direction", "site", "study", "year", "comparison", "assay", "cases", "controls")


@dataclass(frozen=True)
class Filters:
    """Which contrasts count. One that does not state what is asked for is left out."""

    site: str | None = None
    assay: str | None = None
    since: int | None = None
    until: int | None = None
    min_cases: int | None = None

    def keep(self, records: pd.DataFrame) -> pd.DataFrame:
        if self.site:
            records = records[sites.in_group(records["site"], sites.group(self.site))]
        if self.assay:
            records = records[records["assay"].map(assays.group) == assays.chosen(self.assay)]
        if self.since is not None:
            records = records[records["year"].astype(float) >= whole_number("since", self.since, 0)]
        if self.until is not None:
            records = records[records["year"].astype(float) <= whole_number("until", self.until, 0)]
        if self.min_cases is not None:
            records = records[records["cases"].astype(float) >= whole_number("min_cases", self.min_cases, 0)]
        return records

    def __str__(self) -> str:
        return ", ".join(f"{name} {value}" for name, value in vars(self).items() if value) or "all sites"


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
    """One table's findings under some filters. A taxon is known by its lineage, so all its names count together."""

    def __init__(self, data: Associations, filters: Filters) -> None:
        self.data, self.filters = data, filters
        counted_for = self._counted_for = _counted_for(data)
        self.taxa = counted_for.drop_duplicates("taxon").set_index("taxon")[["name", "rank"]]
        records = filters.keep(data.fields(_NEEDED))
        if records.empty:
            raise UserError(f"No record of {data.name} is left with {filters}.")
        records["participants"] = records["cases"].astype(float) + records["controls"].astype(float)
        records = records.merge(counted_for[["microbe", "taxon", "as_reported"]], on="microbe")
        self.records = records.drop(columns="microbe").rename(columns={"taxon": "microbe"})
        self.votes = paper_votes(self.records, by_site=False).reset_index(drop=True)
        self.leanings = count(self.votes, ["disease", "microbe"])

    @cached_property
    def site_votes(self) -> pd.DataFrame:
        """`votes`, at each group of sites."""
        votes = paper_votes(self.records).reset_index(drop=True)
        return votes[votes["site"] == sites.group(self.filters.site)] if self.filters.site else votes

    def of(self, choice: Choice, without: list[str]) -> pd.DataFrame:
        """A disease's records with its subtypes', under one name, so that a paper on two subtypes votes once."""
        own = self.records[self.records["disease"].isin(choice.members)]
        return own[~own["study"].isin(without)].assign(disease=choice.name)

    def reported_anywhere(self, choice: Choice, without: list[str]) -> pd.Series:
        """A disease's taxa, whatever the filters."""
        of_disease = np.isin(self.data.rows, self.data.diseases.get_indexer(choice.members))
        left_out = pd.Series(self.data.field("study")[of_disease]).isin(without).to_numpy()
        microbes = self.data.microbes[self.data.columns[of_disease][~left_out]]
        return self._counted_for.loc[self._counted_for["microbe"].isin(microbes), "taxon"]

    def _related(self, choice: Choice) -> pd.Index:
        """The chosen disease, those under it, and the headings over it."""
        ids = self.data.disease_info["disease_id"]
        members = ids.index.isin(choice.members)
        return ids.index[members | over_any(ids, members)]

    def of_others(self, choice: Choice, without: list[str]) -> pd.DataFrame:
        """The votes for unrelated diseases."""
        return self.votes[~self.votes["disease"].isin(self._related(choice)) & ~self.votes["study"].isin(without)]

    def leanings_of_others(self, choice: Choice, without: list[str]) -> pd.DataFrame:
        """`leanings` of unrelated diseases. Only those that lose a paper are counted again."""
        leanings, is_left_out = self.leanings, self.votes["study"].isin(without)
        if changed := set(self.votes.loc[is_left_out, "disease"]):
            again = count(self.votes[self.votes["disease"].isin(changed) & ~is_left_out], ["disease", "microbe"])
            leanings = pd.concat([leanings[~leanings["disease"].isin(changed)], again])
        return leanings[~leanings["disease"].isin(self._related(choice))]


def pubmed_ids(typed: str) -> list[str]:
    """The ids in "PMID: 28195358" or an address; or else the text as it is."""
    return re.findall(r"\d{5,}", typed) or [typed]


def named_papers(without: Papers, data: Associations, also: Iterable[str] = ()) -> list[str]:
    """The studies that `without=` names, among the data's and `also`.

    A mistyped one would leave the user's own paper in, so it is told.
    """
    if without is None:
        return []
    given = without if pd.api.types.is_list_like(without) else [without]
    if not (typed := ",".join(map(as_text, given))):  # type: ignore[arg-type]
        return []
    studies = {*data.contrasts["study"].dropna(), *also}
    named: list[str] = []
    for part in filter(None, map(str.strip, re.split("[,;]", typed))):
        named += [part] if part in studies else pubmed_ids(part)
    if lacking := [study for study in named if study not in studies]:
        logging.getLogger("mdalib").warning("%s has no paper %s to leave out.", data.name, ", ".join(lacking))
    return named


@lru_cache(maxsize=8)
def _kept(data: Associations, checksum: str, title: str, filters: Filters) -> Literature:
    if len(data) < WORTH_CACHING:
        return Literature(data, filters)
    return storage.remembered("literature", [checksum, title, repr(filters)], lambda: Literature(data, filters))


def literature(data: Associations, filters: Filters) -> Literature:
    """The last few are kept in memory for a widget's next question, and large ones on disk for the next command."""
    return _kept(data, data.checksum, data.title, filters)
