"""A disease's signature: what its papers say of each taxon, and how surely."""

import numpy as np
import pandas as pd
import scipy

from mdalib.errors import UserError, choose
from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import Cohorts
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.evidence.literature import Filters, Literature, Papers, literature, named_papers
from mdalib.evidence.pooling import pooled
from mdalib.evidence.votes import UNCLEAR, UNKNOWN_SITE, count, paper_votes
from mdalib.names.asking import Choice
from mdalib.names.ranks import RANKS
from mdalib.signatures.measured import effects_in
from mdalib.sources.catalogue import dataset
from mdalib.sources.measured import cohorts_for

CONFLICTING = "conflicting"
POOLED = ("cohorts", "pooled", "pooled_low", "pooled_high", "i2")
MAJORITY = 2 / 3  # a direction needs more than this share of the votes
EVEN_TAXA = 10  # imagined taxa with even votes, so that a short signature does not set its own share of rises
GENERIC_SHARE, GENERIC_LEAST, GENERIC_LEAD = 0.15, 3, 2


def directions(counts: pd.DataFrame) -> np.ndarray:
    """`count`'s direction where the majority is clear, and "conflicting" where it is not."""
    has_papers = counts["up"] + counts["down"] + counts["both"] > 0
    up, down = (counts[side].where(has_papers, counts[f"unnamed_{side}"]) for side in ("up", "down"))
    clear = np.maximum(up, down) > MAJORITY * (up + down)
    return np.select([clear, has_papers | (up + down > 0)], [counts["direction"], CONFLICTING], UNCLEAR)


def binomial_tail(successes: np.ndarray | int, trials: np.ndarray | int, chance: float) -> np.ndarray:
    """The chance of this many successes or more. `scipy.stats` has it too, but takes half a second to import."""
    return scipy.special.bdtrc(successes - 1, trials, chance)


def sign_test(up: np.ndarray, papers: np.ndarray, share: float) -> np.ndarray:
    """Two-sided p-values. A taxon must beat both an even split and `share`, its disease's share of rises."""
    rises = binomial_tail(up, papers, max(share, 0.5))
    falls = binomial_tail(papers - up, papers, max(1 - share, 0.5))
    return np.minimum(2 * np.minimum(rises, falls), 1)


def false_discovery_rates(up: np.ndarray, down: np.ndarray) -> np.ndarray:
    """At each taxon's p-value, the taxa that chance would pass over those that do pass.

    This is Benjamini and Hochberg's rule for discrete tests: the many taxa with too few papers to pass cost nothing.
    """
    papers = up + down
    share = ((up / np.maximum(papers, 1)).sum() + EVEN_TAXA / 2) / ((papers > 0).sum() + EVEN_TAXA)
    sizes, taxa = np.unique(papers, return_counts=True)
    outcomes = [(own, size, count) for size, count in zip(sizes, taxa, strict=True) for own in range(size + 1)]
    could_rise, of_papers, counts = np.array(outcomes, int).reshape(-1, 3).T

    levels, level_of, passing = np.unique(sign_test(up, papers, share), return_inverse=True, return_counts=True)
    would_pass = sign_test(could_rise, of_papers, share) <= levels[:, None]
    by_chance = []
    for null in (share, 0.5):
        chances = binomial_tail(could_rise, of_papers, null) - binomial_tail(could_rise + 1, of_papers, null)
        by_chance.append(would_pass @ (counts * chances))
    rates = np.maximum(*by_chance) / passing.cumsum()
    return np.minimum(np.minimum.accumulate(rates[::-1])[::-1], 1)[level_of]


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
    table["fdr"] = false_discovery_rates(table["up"].to_numpy(), table["down"].to_numpy())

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
    cohorts: Cohorts | None = None,
) -> pd.DataFrame:
    """The taxa that papers report up or down in a disease and its subtypes, the best supported first.

    Each paper has one vote for a taxon, and a species also counts for its genus.

    Parameters
    ----------
    disease : str
        A name, synonym, abbreviation or MeSH identifier.
    site : str, optional
        A group of body sites, such as "gut" or "mouth".
    rank : str, optional
        A taxonomic rank, such as "genus".
    assay : str, optional
        Only studies by this assay, such as "16S" or "shotgun".
    since : int, optional
        Only papers from this year on.
    until : int, optional
        Only papers up to this year.
    min_cases : int, optional
        Only comparisons with at least this many patients.
    without : list of int or str, optional
        PubMed ids of papers to leave out, such as your own.
    data : Associations or str, default "combined"
        The table of associations, or its name.
    cohorts : Cohorts, optional
        Cohorts in place of the public ones; `mda.cohorts() + mda.read_cohort(...)` adds yours.

    Returns
    -------
    DataFrame
        `direction` is "conflicting" unless over two thirds agree. `fdr` is from a sign test of the votes. `generic`
        marks a change that many other diseases show too. Where cohorts of the disease measured a taxon, `pooled` is
        their random-effects estimate, with its 95% interval, and `i2` is their heterogeneity.

    Examples
    --------
    >>> known = mda.signature("colorectal cancer", site="gut", rank="genus").set_index("microbe")
    >>> known.loc["Fusobacterium", "direction"]
    'increase'
    """
    data, filters = dataset(data), Filters(site, assay, since, until, min_cases)
    choice, known = data.ask(disease), literature(data, filters)
    cohorts = cohorts_for(data, cohorts)
    left_out = named_papers(without, data, cohorts.papers())
    table = evidence(known, choice, left_out, rank and choose("rank", rank, (*RANKS, "strain")))
    if table.empty:
        asked = f"{filters}, rank {rank}" if rank else filters
        raise UserError(f"{data.name} has nothing on {choice.name} with {asked}; leave out a filter.")
    table = table.join(pooled(effects_in(cohorts, choice, filters, left_out))[list(POOLED)])
    table["cohorts"] = table["cohorts"].fillna(0).astype(int)
    table = data.stamp(table.reset_index(drop=True).assign(disease=choice.name))
    table.attrs["told"] = f"{choice.told(disease)} From {data.title}, {filters}."
    return table


def best_studied_view(data: Associations, disease: str) -> tuple[str | None, str | None]:
    """The site with most of a disease's votes, and "genus" if it has genera there. Either is None if not known."""
    votes = paper_votes(literature(data, Filters()).of(data.ask(disease), []))
    site = next(iter(votes.loc[votes["site"] != UNKNOWN_SITE, "site"].mode()), None)
    has_genera = (signature(disease, site, data=data)["rank"] == "genus").any()
    return site, "genus" if has_genera else None
