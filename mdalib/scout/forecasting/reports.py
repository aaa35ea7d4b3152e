"""The papers' votes as numbers for each taxon: those of one disease, and those of all diseases."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.evidence.votes import BOTH, CONFLICTING, UNKNOWN_SITE, count, of_patients
from mdalib.similarity.graph import Matrix

# Imagined even votes, and imagined diseases with no leaning, so that one report does not count as much as ten.
PRIOR_VOTES, PRIOR_DISEASES = 2, 5
OWN = ("own votes", "own votes for the genus", "own votes for the family")
SHARED = ("all votes", "all votes for the genus", "votes at any site")


def leaning(up: Matrix, down: Matrix) -> Matrix:
    """Net votes over the root of their number: about the z of a sign test."""
    return (up - down) / np.sqrt(up + down + PRIOR_VOTES)


def ancestor(lineages: pd.Index, rank: str) -> pd.Index:
    """The lineage of each taxon's ancestor at a rank; missing for a taxon at or above it."""
    return lineages.str.extract(rf"^((?:.*\|)?{rank[0]}__[^|]+)\|", expand=False)


class Taxa:
    """The taxa that can be forecast, each with the place of its genus and family among them, or -1."""

    def __init__(self, table: pd.DataFrame) -> None:
        self.table, self.lineages = table, table.index
        self.genus, self.family = (table.index.get_indexer(ancestor(table.index, own)) for own in ("genus", "family"))

    def of_genus(self, values: Matrix) -> Matrix:
        return np.where(self.genus >= 0, values[self.genus], 0)

    def of_family(self, values: Matrix) -> Matrix:
        return np.where(self.family >= 0, values[self.family], 0)

    def __len__(self) -> int:
        return len(self.table)


def signed_votes(site_votes: pd.DataFrame, taxa: Taxa) -> pd.DataFrame:
    """`paper_votes` as a `sign` for the place of each `taxon`; 0 where a paper says both.

    As everywhere, records that name no paper speak only where no paper does, and then as one.
    """
    votes, keys = of_patients(site_votes), ["disease", "site", "microbe"]
    counts = count(votes, keys)
    unnamed = counts[counts["up"] + counts["down"] + counts["both"] == 0].assign(study="")
    votes = pd.concat([votes.dropna(subset="study"), unnamed], join="inner", ignore_index=True)
    signs = votes["direction"].map({INCREASE: 1, DECREASE: -1, BOTH: 0, CONFLICTING: 0}).astype(float)
    votes = votes.assign(sign=signs, taxon=taxa.lineages.get_indexer(votes["microbe"])).dropna(subset="sign")
    return votes[["disease", "site", "taxon", "study", "sign"]].reset_index(drop=True)


class Reports:
    """`signed_votes`, ready for quick sums. In a table that names no site at all, every vote counts at every site."""

    def __init__(self, votes: pd.DataFrame, taxa: Taxa) -> None:
        self.votes, self.taxa = votes, taxa
        self._has_sites = bool((votes["site"] != UNKNOWN_SITE).any())
        self._rows = votes.groupby(["disease", "site"]).indices

        by_disease = votes.assign(up=votes["sign"] > 0, down=votes["sign"] < 0)[votes["sign"] != 0]
        by_disease = by_disease.groupby(["site", "disease", "taxon"], as_index=False)[["up", "down"]].sum()
        self._at_site = {site: self._over_diseases(own) for site, own in by_disease.groupby("site")}
        self._anywhere = self._over_diseases(by_disease)

    def _over_diseases(self, counts: pd.DataFrame) -> Matrix:
        total = np.bincount(counts["taxon"], leaning(counts["up"], counts["down"]), len(self.taxa))
        return total / np.sqrt(np.bincount(counts["taxon"], minlength=len(self.taxa)) + PRIOR_DISEASES)

    def site(self, site: str) -> str:
        return site if self._has_sites else UNKNOWN_SITE

    def reported_at(self, site: str) -> np.ndarray:
        """Whether each taxon has a vote there, in any disease."""
        return np.bincount(self.votes["taxon"][self.votes["site"] == self.site(site)], minlength=len(self.taxa)) > 0

    def without(self, studies: Iterable[str]) -> "Reports":
        return Reports(self.votes[~self.votes["study"].isin(list(studies))].reset_index(drop=True), self.taxa)

    def of(self, diseases: Sequence[str], site: str) -> pd.DataFrame:
        """The votes for some diseases taken as one, so that a paper on two subtypes votes once."""
        rows = [row for disease in diseases for row in self._rows.get((disease, self.site(site)), ())]
        own = self.votes.iloc[rows]
        if len(diseases) > 1:
            own = own.groupby(["taxon", "study"], as_index=False)["sign"].mean()
            own["sign"] = np.trunc(own["sign"])  # it has a vote only if it says the same of each
        return own

    def counts(self, diseases: Sequence[str], site: str) -> tuple[Matrix, Matrix]:
        """For each taxon, the votes for a rise and for a fall."""
        own = self.of(diseases, site)
        taxon, sign = own["taxon"].to_numpy(int), own["sign"].to_numpy()
        up, down = (np.bincount(taxon[side], minlength=len(self.taxa)) for side in (sign > 0, sign < 0))
        return up, down

    def features(self, diseases: Sequence[str], site: str) -> dict[str, Matrix]:
        """`OWN` and `SHARED`, for every taxon."""
        own = leaning(*self.counts(diseases, site))
        shared = self._at_site.get(self.site(site), np.zeros(len(self.taxa)))
        columns = own, self.taxa.of_genus(own), self.taxa.of_family(own), shared, self.taxa.of_genus(shared)
        return dict(zip((*OWN, *SHARED), (*columns, self._anywhere), strict=True))
