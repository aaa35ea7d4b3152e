"""`forecast`: what a new case-control study of a disease should find, and what that rests on."""

from collections import defaultdict
from numbers import Real

import numpy as np
import pandas as pd
import scipy

from mdalib.errors import UserError, choose
from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import MEASURED_RANKS, Cohorts
from mdalib.evidence.literature import Papers, named_papers
from mdalib.evidence.votes import UNKNOWN_SITE
from mdalib.names import asking, sites
from mdalib.names.asking import Choice
from mdalib.names.ranks import RANKS
from mdalib.scout.forecasting.forecaster import Forecaster, forecaster
from mdalib.sources.catalogue import dataset
from mdalib.sources.measured import cohorts_for
from mdalib.text import counted

MEANING = (
    "effect: the standardised difference between patients and controls that a new study should find, if a tenth of "
    "its samples hold the taxon; above 0 is raised. low and high bound its true effect, before sampling error."
)


def _listed(places: pd.Series, names: pd.Series, count: int) -> list[str]:
    """For each of `count` taxa, the names that go with it, as one text."""
    found = defaultdict(set)
    for place, name in zip(places.tolist(), names.tolist(), strict=True):
        found[place].add(name)
    return ["; ".join(sorted(found[place] - {""})) if place in found else "" for place in range(count)]


def _told(fitted: Forecaster, choice: Choice, site: str, rank: str) -> str:
    """What the forecast rests on, in a few plain sentences."""
    votes, model = fitted.reports.of(choice.members, site), fitted.cohort_model(site, rank)
    papers, measured = len(set(votes["study"]) - {""}), fitted.own_effects(choice, site)
    speaks = (measured["rank"] == rank) | ((rank == "species") & (model is not None))  # a genus for its species
    cohorts, silent = measured.loc[speaks, "cohort"].unique(), measured["cohort"].unique()
    if len(votes) or len(cohorts):
        reports = counted(papers, "paper") if papers or not len(votes) else "records that name no paper"
        told = [f"Its own evidence from the {site} is {reports} and {counted(len(cohorts), 'cohort')}."]
    else:
        told = [f"Nothing specific to it is known from the {site}, so this is only what diseases share."]
    if rank in MEASURED_RANKS and (unused := [name for name in silent if name not in cohorts]):
        told.append(f"No {rank} is taken from {', '.join(unused)}; try the other rank.")
    if model is None:
        told.append(
            f"Too few cohorts have measured the {site} at the rank of {rank} to model it. Rely on the order and the "
            "directions alone: the sizes and the wide intervals have not been checked there."
        )
    else:
        told.append(f"What diseases share comes from {counted(model.size, 'cohort')} and from all diseases' papers.")
    every = fitted.reports.votes
    by_site = every[every["disease"].isin(choice.members) & (every["site"] != UNKNOWN_SITE) & (every["study"] != "")]
    by_site = by_site.groupby("site")["study"].nunique()
    if len(by_site) and by_site.max() > papers:
        told.append(f"More of its papers are from the {by_site.idxmax()}: {by_site.max()}.")
    return " ".join(told)


def table_for(fitted: Forecaster, choice: Choice, site: str, rank: str, level: float) -> pd.DataFrame:
    """The taxa of a rank that have been measured or reported at the site, by lineage, the surest direction first."""
    expected, count = fitted.expected(choice, site, (rank,)), len(fitted.taxa)
    votes, measured = fitted.reports.of(choice.members, site), fitted.own_effects(choice, site)
    votes = votes[votes["sign"] != 0]
    up, down = fitted.reports.counts(choice.members, site)
    margin = scipy.special.ndtri(0.5 + level / 2) * expected["spread"]
    table = pd.DataFrame(
        {
            "microbe": fitted.taxa.table["name"],
            "effect": expected["effect"],
            "low": expected["effect"] - margin,
            "high": expected["effect"] + margin,
            "chance_up": scipy.special.ndtr(expected["effect"] / expected["spread"]),
            "shared": expected["shared"],
            "own": expected["own"],
            "prevalence": fitted.prevalence(site),
            "basis": np.where(expected["modelled"], "cohorts and papers", "papers"),
            "up": up,
            "down": down,
            "studies": _listed(votes["taxon"], votes["study"], count),
            "cohorts": _listed(measured["taxon"], measured["cohort"], count),
            "rank": fitted.taxa.table["rank"],
        }
    )
    table.loc[(table["basis"] == "papers") & (table["cohorts"] != ""), "basis"] = "own cohorts and papers"
    # Where cohorts show what lives at the site, one stray report in another disease does not earn a row.
    reported = up + down > 0 if expected["modelled"].any() else fitted.reports.reported_at(site)
    seen_there = reported | (table["basis"] != "papers") | table["prevalence"].notna()
    table = table[seen_there & (table["rank"] == rank)]
    sureness = (expected["effect"] / expected["spread"]).abs()[table.index].round(9)
    return table.iloc[np.argsort(-sureness.to_numpy(), kind="stable")]


def forecast(
    disease: str,
    site: str = "gut",
    rank: str = "genus",
    *,
    level: float = 0.8,
    without: Papers = None,
    data: Associations | str = "combined",
    cohorts: Cohorts | None = None,
) -> pd.DataFrame:
    """Each taxon's expected change in a new case-control study of any disease, the surest direction first.

    Parameters
    ----------
    disease : str
        A name, synonym, abbreviation or MeSH identifier.
    site : str, default "gut"
        A group of body sites, such as "gut" or "mouth".
    rank : str, default "genus"
        A taxonomic rank, such as "genus".
    level : float, default 0.8
        The probability that the interval from `low` to `high` holds the study's true effect.
    without : list of int or str, optional
        PubMed ids of papers to leave out, with their cohorts.
    data : Associations or str, default "combined"
        The table of associations, or its name.
    cohorts : Cohorts, optional
        Cohorts in place of the public ones; `mda.cohorts() + mda.read_cohort(...)` adds yours.

    Returns
    -------
    DataFrame
        `effect` is a standardised difference, above 0 if raised in patients, and `chance_up` the chance of a rise. It
        is the sum of `shared`, which many diseases show, and the disease's `own` part. `studies` and `cohorts` are the
        disease's own evidence on that taxon, and `.attrs["told"]` says what the whole rests on.

    Examples
    --------
    >>> expected = mda.forecast("colorectal cancer").set_index("microbe")
    >>> print(expected.loc["Fusobacterium", "effect"] > 0)
    True
    """
    if not isinstance(level, Real) or not 0 < float(level) < 1:
        raise UserError(f"level must be between 0 and 1, such as 0.8 or 0.95, not {level!r}.")
    data, site, rank = dataset(data), sites.group(site or "gut"), choose("rank", rank or "genus", (*RANKS, "strain"))
    choice = asking.disease_anywhere(data.disease_info["disease_id"], disease, data.name)
    cohorts = cohorts_for(data, cohorts)
    fitted = forecaster(data, cohorts, named_papers(without, data, cohorts.papers()))
    table = table_for(fitted, choice, site, rank, level)
    if table.empty:
        raise UserError(f"No {rank} has a direction from the {site} in {data.name}; try another site or rank.")
    table = data.stamp(table.reset_index(drop=True).assign(site=site, disease=choice.name))
    table.attrs |= {"told": f"{choice.told(disease)} {_told(fitted, choice, site, rank)}", "level": level}
    return table
