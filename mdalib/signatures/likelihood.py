"""How much likelier a list of taxa is under a disease's papers than under all papers from a body site."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import pandas as pd
import scipy

from mdalib.errors import UserError
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.evidence.literature import Literature
from mdalib.evidence.votes import UNKNOWN_SITE

PRIOR = 30  # a disease starts from this much of its site's profile, so that one short paper cannot win
SHORT = 3  # added to a list's length, so that a paper with one taxon does not weigh too much
# Without signs, a disease that repeats the commonest taxa looks like every other, unless repeats count for more.
UNSIGNED_POWER = 1.5
ALL_SITES = "all sites"


class Profiles:
    """Each disease's votes at each site, as weights on items. An item is a taxon, with its direction if `signed`."""

    def __init__(self, known: Literature, signed: bool) -> None:
        votes, self.power = known.site_votes, 1 if signed else UNSIGNED_POWER
        # Records that name no paper may repeat one, so they serve only a disease that has no paper, as one list.
        votes = votes[votes["study"].notna() | ~votes["disease"].isin(votes.dropna(subset="study")["disease"])]
        votes = votes[votes["direction"].isin([INCREASE, DECREASE])] if signed else votes.assign(direction="")
        if votes.empty:
            raise UserError(f"The records of {known.data.name} have no direction; give one list, without signs.")
        votes = votes.fillna({"study": ""}).drop_duplicates()
        self.item, self.items = pd.MultiIndex.from_frame(votes[["microbe", "direction"]]).factorize()
        self.model, models = pd.MultiIndex.from_frame(votes[["disease", "site"]]).factorize()
        self.models, self.study = models.to_frame(index=False, name=["disease", "site"]), votes["study"]
        self.rank = pd.factorize(known.taxa["rank"].fillna("").loc[self.items.get_level_values(0)])[0]
        # A long list says less about each of its taxa.
        lists = pd.DataFrame({"model": self.model, "study": self.study.to_numpy(), "rank": self.rank[self.item]})
        self.weight = 1 / np.sqrt(lists.groupby(list(lists)).transform("size").to_numpy() + SHORT)


profiles = lru_cache(maxsize=4)(Profiles)


def _shares(counts: np.ndarray, prior: np.ndarray, rank: np.ndarray) -> np.ndarray:
    """Each item's share of its rank, with `PRIOR` added. Ranks are kept apart, since only some assays see species."""
    totals = counts @ (rank[:, None] == np.arange(rank.max() + 1))
    return (counts + PRIOR * prior) / (totals[..., rank] + PRIOR)


def _strata(papers: np.ndarray, rank: np.ndarray, listed: np.ndarray) -> Iterator[tuple[np.ndarray, int]]:
    """The items of one rank that are about as often reported, and how many of the listed ones are among them."""
    stratum = rank * 100 + np.floor(np.log2(papers + 1)).astype(int)
    for own, size in zip(*np.unique(stratum[listed], return_counts=True), strict=True):
        yield stratum == own, size


def _tail(ratios: np.ndarray, background: np.ndarray, strata: Iterator, scores: np.ndarray) -> np.ndarray:
    """The chance of these scores for a list of equally popular items, from a gamma curve with the exact moments."""
    mean, variance, third = np.zeros((3, len(ratios)))
    for among, size in strata:
        values, chances = ratios[:, among], background[among] / background[among].sum()
        deviations = values - (values @ chances)[:, None]
        mean += size * values @ chances
        variance += size * deviations**2 @ chances
        third += size * (deviations**2 * deviations) @ chances
    varies = variance > 1e-12
    spread = np.sqrt(np.where(varies, variance, 1))
    skew = np.maximum(third / spread**3, 0)  # a left skew would end the curve, and give p = 0 beyond it
    return np.where(varies, scipy.stats.pearson3.sf(scores, skew, mean, spread), 1)


def _over_sites(models: pd.DataFrame, weights: np.ndarray, shares: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    """A list may mix sites, so a disease with several gets one more profile: their weighted mean."""
    diseases = models.loc[models.duplicated("disease"), "disease"].unique()
    mixes = (np.asarray(diseases, object)[:, None] == models["disease"].to_numpy()) * weights
    return pd.DataFrame({"disease": diseases, "site": ALL_SITES}), mixes @ shares / mixes.sum(axis=1, keepdims=True)


def resemblance(votes: Profiles, listed: pd.DataFrame, without: list[str]) -> tuple[pd.DataFrame, str]:
    """A `score` and `p` for each disease and site, and the site whose papers are the background.

    `listed` has a `microbe` and a `direction`. The score is the log-likelihood ratio, summed over the list.
    The background is the site that explains the list best.
    """
    kept = ~votes.study.isin(without).to_numpy()
    items, item = np.unique(votes.item[kept], return_inverse=True)
    models, model = np.unique(votes.model[kept], return_inverse=True)
    table, rank = votes.models.iloc[models].reset_index(drop=True), votes.rank[items]
    chosen = np.flatnonzero(np.isin(items, votes.items.get_indexer(pd.MultiIndex.from_frame(listed))))
    if not len(chosen):
        return table.assign(score=0.0, p=1.0), ALL_SITES
    counts = scipy.sparse.csr_array((votes.weight[kept], (model, item))).power(votes.power).toarray()

    overall = counts.sum(axis=0) / np.bincount(rank, counts.sum(axis=0))[rank]
    sites = table["site"].to_numpy()
    at_site = {
        site: _shares(counts[sites == site].sum(axis=0), overall, rank) for site in sorted({*sites} - {UNKNOWN_SITE})
    }
    site = max(at_site, key=lambda own: np.log(at_site[own][chosen]).sum(), default=UNKNOWN_SITE)
    background = at_site.get(site, overall)

    shares = _shares(counts, np.array([at_site.get(own, background) for own in sites]), rank)
    several, pooled = _over_sites(table, counts.sum(axis=1), shares)
    table, ratios = pd.concat([table, several], ignore_index=True), np.log(np.vstack([shares, pooled]) / background)
    scores = ratios[:, chosen].sum(axis=1)
    strata = _strata(np.bincount(item, (sites == site)[model]), rank, chosen)
    # A list that is less likely under a disease does not resemble it, however rare such a list is.
    table = table.assign(score=scores, p=np.where(scores > 0, _tail(ratios, background, strata, scores), 1))
    return table, ALL_SITES if site == UNKNOWN_SITE else site
