"""A disease's signature: what its papers say of each taxon, and how surely."""

import numpy as np
import pandas as pd
import scipy

from mdalib.errors import UserError, choose
from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.evidence.votes import UNCLEAR, UNKNOWN_SITE, count, paper_votes
from mdalib.names.asking import Choice
from mdalib.names.ranks import RANKS
from mdalib.signatures.literature import Filters, Literature, Papers, literature
from mdalib.sources.catalogue import dataset

CONFLICTING = "conflicting"
MAJORITY = 2 / 3  # a direction needs more than this share of the votes
LEAST_TESTED = 5  # fewer papers cannot reach p < 0.1, and testing them would only cost the others their power
GENERIC_SHARE, GENERIC_LEAST, GENERIC_LEAD = 0.15, 3, 2


def directions(counts: pd.DataFrame) -> np.ndarray:
    """`count`'s direction where the majority is clear, and "conflicting" where it is not."""
    has_papers = counts["up"] + counts["down"] + counts["both"] > 0
    up, down = (counts[side].where(has_papers, counts[f"unnamed_{side}"]) for side in ("up", "down"))
    clear = np.maximum(up, down) > MAJORITY * (up + down)
    return np.select([clear, has_papers | (up + down > 0)], [counts["direction"], CONFLICTING], UNCLEAR)


def sign_test(up: np.ndarray, down: np.ndarray) -> np.ndarray:
    """Two-sided p-values. Some diseases' papers mostly list increases, so a taxon must beat that share too."""
    papers, majority = up + down, np.maximum(up, down)
    same_way_elsewhere = np.where(up >= down, up.sum() - up, down.sum() - down)
    share = (same_way_elsewhere + 1) / (papers.sum() - papers + 2)
    return np.minimum(2 * scipy.stats.binom.sf(majority - 1, papers, np.maximum(share, 0.5)), 1)


def _fdr(up: np.ndarray, down: np.ndarray) -> np.ndarray:
    fdr, tested = np.ones(len(up)), up + down >= LEAST_TESTED
    if tested.any():
        fdr[tested] = scipy.stats.false_discovery_control(sign_test(up, down)[tested])
    return fdr


def other_diseases(leanings: pd.DataFrame, taxa: pd.Index) -> pd.DataFrame:
    """For each taxon, how many diseases have it up and down, and which of the two changes is `generic`."""
    up, down = (
        leanings.loc[leanings["direction"] == way, "microbe"].value_counts().reindex(taxa, fill_value=0)
        for way in (INCREASE, DECREASE)
    )
    many = max(GENERIC_LEAST, GENERIC_SHARE * leanings["disease"].nunique())
    common = [(one >= many) & (one >= GENERIC_LEAD * other) for one, other in ((up, down), (down, up))]
    return pd.DataFrame({"others_up": up, "others_down": down, "generic": np.select(common, [INCREASE, DECREASE], "")})


def _joined(votes: pd.DataFrame) -> pd.Series:
    """Each taxon's studies, as one text."""
    studies: dict[str, list[str]] = {}
    for taxon, study in votes.dropna(subset="study").sort_values("study")[["microbe", "study"]].to_numpy().tolist():
        studies.setdefault(taxon, []).append(study)
    return pd.Series({taxon: "; ".join(own) for taxon, own in studies.items()}, dtype="str")


def evidence(known: Literature, choice: Choice, without: list[str], rank: str | None = None) -> pd.DataFrame:
    """A signature's table, indexed by lineage. It is empty where nothing is known."""
    records = known.of(choice, without)
    if rank:
        records = records[records["microbe"].isin(known.taxa.index[known.taxa["rank"] == rank])]
    votes = paper_votes(records, by_site=False)
    table = count(votes, ["microbe"]).set_index("microbe")
    table["direction"] = directions(table)
    table["fdr"] = _fdr(table["up"].to_numpy(), table["down"].to_numpy())

    others = other_diseases(known.leanings_of_others(choice, without), table.index)
    table["generic"] = others["generic"] == table["direction"]
    # A paper's contrasts may share their people, so only its largest counts.
    largest = records.groupby(["microbe", "study"])["participants"].max()
    table["participants"] = largest.groupby("microbe").sum(min_count=1).astype("Int64")
    table["studies"] = _joined(votes).reindex(table.index, fill_value="")
    for column, way in (("studies_up", INCREASE), ("studies_down", DECREASE)):
        table[column] = _joined(votes[votes["direction"] == way]).reindex(table.index, fill_value="")
    table = table.join(others[["others_up", "others_down"]]).join(known.taxa).rename_axis("taxon")

    order = table.assign(
        against=-(table["up"] - table["down"]).abs(), papers=-(table["up"] + table["down"] + table["both"])
    ).sort_values(["fdr", "against", "papers", "name"])
    first = ["name", "rank", "direction", "up", "down", "both", "fdr", "generic", "participants", "studies"]
    return table.loc[order.index, [*first, *table.columns.drop(first)]].rename(columns={"name": "microbe"})


def signature(
    disease: str,
    site: str | None = None,
    rank: str | None = None,
    *,
    assay: str | None = None,
    since: int | None = None,
    until: int | None = None,
    min_cases: int | None = None,
    without: Papers = None,
    data: Associations | str = "combined",
) -> pd.DataFrame:
    """The taxa that papers report up or down in a disease and its subtypes, the best supported first.

    Each paper has one vote for a taxon, and a species also counts for its genus. `direction` is "conflicting" unless
    over two thirds agree. `fdr` is from a sign test of the votes. `generic` marks a change that many other diseases
    show too. `site`, `assay`, the years `since` and `until`, and `min_cases` choose the contrasts; `without` leaves out
    papers by PubMed id.
    """
    data, filters = dataset(data), Filters(site, assay, since, until, min_cases)
    choice, known = data.ask(disease), literature(data, filters)
    table = evidence(known, choice, known.papers(without), rank and choose("rank", rank, (*RANKS, "strain")))
    if table.empty:
        asked = f"{filters}, rank {rank}" if rank else filters
        raise UserError(f"{data.name} has nothing on {choice.name} with {asked}; leave out a filter.")
    table = data.stamp(table.reset_index(drop=True).assign(disease=choice.name))
    table.attrs["told"] = f"{choice.told(disease)} From {data.title}, {filters}."
    return table


def best_studied_view(data: Associations, disease: str) -> tuple[str | None, str | None]:
    """The site with most of a disease's votes, and "genus" if it has genera there. Either is None if not known."""
    votes = paper_votes(literature(data, Filters()).of(data.ask(disease), []))
    site = next(iter(votes.loc[votes["site"] != UNKNOWN_SITE, "site"].mode()), None)
    has_genera = (signature(disease, site, data=data)["rank"] == "genus").any()
    return site, "genus" if has_genera else None
