"""How much likelier a list of taxa is under a disease's papers than under all papers from a body site."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import pandas as pd
import scipy

from mdalib.errors import UserError
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.evidence.filters import Filters
from mdalib.evidence.literature import Literature, all_votes
from mdalib.evidence.votes import UNKNOWN_SITE, of_patients

PRIOR = 30  # a disease starts from this much of its site's profile, so that one short paper cannot win
SHORT = 3  # added to a list's length, so that a paper with one taxon does not weigh too much
# Without signs, a disease that repeats the commonest taxa looks like every other, unless repeats count for more.
UNSIGNED_POWER = 1.5


@lru_cache(maxsize=8)
def weighted_votes(known: Literature, filters: Filters, by_site: bool, signed: bool) -> pd.DataFrame:
    """The votes on patients, each with its `rank`, its `weight`, and a `direction` only if `signed`."""
    votes = of_patients(all_votes(known, filters, by_site))
    # Records that name no paper may repeat one, so they serve only a disease that has no paper, as one list.
    votes = votes[votes["study"].notna() | ~votes["disease"].isin(votes.dropna(subset="study")["disease"])]
    votes = votes[votes["direction"].isin([INCREASE, DECREASE])] if signed else votes.assign(direction="")
    if votes.empty:
        raise UserError(f"The {filters} have no {'direction; give one list, without signs' if signed else 'record'}.")
    votes = votes.fillna({"study": ""}).drop_duplicates().assign(site=votes.get("site", UNKNOWN_SITE))
    return with_weights(votes.assign(rank=votes["microbe"].map(known.taxa["rank"]).fillna("")))


def with_weights(votes: pd.DataFrame) -> pd.DataFrame:
    """A long list says less about each of its taxa. An `item` is a taxon with its direction."""
    length = votes.groupby(["disease", "site", "study", "rank"])["microbe"].transform("size")
    return votes.assign(weight=1 / np.sqrt(length + SHORT), item=votes["microbe"] + " " + votes["direction"])


def _shares(counts: np.ndarray, prior: np.ndarray, rank: np.ndarray) -> np.ndarray:
    """Each item's share of its rank, with the prior added. Ranks are kept apart, since only some assays see species.

    The prior is at least half of the whole. Every real list has taxa that no paper has reported, and these must not
    rule out just the best-studied diseases.
    """
    totals = (counts @ (rank[:, None] == np.arange(rank.max() + 1)))[..., rank]
    weight = np.maximum(PRIOR, totals)
    return (counts + weight * prior) / (totals + weight)


def _strata(papers: np.ndarray, rank: np.ndarray, listed: np.ndarray) -> Iterator[tuple[np.ndarray, int]]:
    """The items of one rank that are about as often reported, and how many of the listed ones are among them."""
    stratum = rank * 100 + np.floor(np.log2(papers + 1)).astype(int)
    for own, size in zip(*np.unique(stratum[listed], return_counts=True), strict=True):
        yield stratum == own, size


def _tail(ratios: np.ndarray, background: np.ndarray, strata: list, scores: np.ndarray) -> np.ndarray:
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


def _chance_of_overlap(has_item: np.ndarray, background: np.ndarray, strata: list) -> np.ndarray:
    """For each disease, the chance that a list of equally popular items holds one of its own."""
    none_shared = np.ones(len(has_item))
    for among, size in strata:
        none_shared *= (1 - has_item[:, among] @ background[among] / background[among].sum()) ** size
    return 1 - none_shared


def _counts(votes: pd.DataFrame, by: str, items: pd.Index) -> tuple[pd.Index, np.ndarray]:
    """The summed weights of each item, for each disease or site."""
    votes = votes[votes["item"].isin(items)]
    rows, names = pd.factorize(votes[by], sort=True)
    places = rows, items.get_indexer(votes["item"])
    return names, scipy.sparse.csr_array((votes["weight"], places), (len(names), len(items))).toarray()


def _items(votes: pd.DataFrame) -> tuple[pd.Index, np.ndarray]:
    """The items, and a number for the rank of each."""
    first = votes.drop_duplicates("item")
    return pd.Index(first["item"]), pd.factorize(first["rank"])[0]


def likeliest_site(votes: pd.DataFrame, listed: pd.Series) -> str | None:
    """The group of sites whose papers explain some items best; None if no paper from a known site has one."""
    votes = votes[votes["site"] != UNKNOWN_SITE]
    if not votes["item"].isin(listed).any():
        return None
    items, rank = _items(votes)
    sites, counts = _counts(votes, "site", items)
    overall = counts.sum(axis=0) / np.bincount(rank, counts.sum(axis=0))[rank]
    shares = _shares(counts, overall, rank)
    studied = votes.groupby("site")["study"].nunique()[sites].to_numpy()  # most lists are from the gut
    return sites[(np.log(studied) + np.log(shares[:, items.isin(listed)]).sum(axis=1)).argmax()]


def resemblance(votes: pd.DataFrame, rivals: pd.DataFrame, listed: pd.Series) -> pd.DataFrame:
    """A `score` and `p` for each disease: the log-likelihood ratio of the listed items, against all of `votes`.

    `rivals` are scored in the same way, and are no part of that background.
    """
    items, rank = _items(votes)
    chosen, power = np.flatnonzero(items.isin(listed)), 1 if votes["direction"].any() else UNSIGNED_POWER
    total = (_counts(votes, "disease", items)[1] ** power).sum(axis=0)
    background = total / np.bincount(rank, total)[rank]
    names, counts = _counts(pd.concat([votes, rivals]), "disease", items)
    ratios = np.log(_shares(counts**power, background, rank) / background)
    scores = ratios[:, chosen].sum(axis=1)
    strata = list(_strata(votes["item"].value_counts()[items].to_numpy(), rank, chosen))
    # Only diseases that share a taxon with the list are tested, so each is judged among the lists that share one.
    tail, tested = _tail(ratios, background, strata, scores), _chance_of_overlap(counts > 0, background, strata)
    p = tail / np.maximum(tested, tail + 1e-12)
    # A list that is less likely under a disease does not resemble it, however rare such a list is.
    p = np.where(scores > 0, p, 1)
    return pd.DataFrame({"score": scores, "p": p}, pd.Index(names, name="disease"))
