"""`forecast`: what a new case-control study of a disease should find, and what that rests on."""

from collections import defaultdict
from numbers import Real

import numpy as np
import pandas as pd
import scipy

from mdalib.errors import UserError, choose
from mdalib.evidence.answers import Answer
from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import MEASURED_RANKS, Cohorts
from mdalib.evidence.selection import Papers, Selection, papers_by_site
from mdalib.evidence.votes import count, paper_votes, studies_of
from mdalib.names import asking, mesh, sites
from mdalib.names.asking import Choice
from mdalib.names.ranks import RANKS
from mdalib.scout.forecasting.forecaster import Forecaster, forecaster
from mdalib.sources.catalogue import CURRENT, dataset
from mdalib.sources.measured import cohorts_for
from mdalib.text import counted

SHOWN = ["microbe", "effect", "low", "high", "chance_up", "up", "down", "studies"]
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


def _site_without_papers(data: Associations, choice: Choice, cohorts: Cohorts) -> tuple[str, str]:
    """The site for a disease whose papers name none, and the reason for it."""
    for site in papers_by_site(cohorts.only(cohorts.of(choice)).table).index:
        return site, f"The site is the {site}, which its cohorts are from."
    ids, records = data.disease_info["disease_id"].dropna(), data.fields(("disease", "site", "study"))
    above = mesh.headings_over(choice.mesh_id) if choice.mesh_id else {}
    for steps in sorted(set(above.values())):
        nearest = {heading for heading in above if above[heading] == steps}
        related = [name for name, mesh_id in ids.items() if not nearest.isdisjoint(mesh.headings_over(mesh_id))]
        for site in papers_by_site(records[records["disease"].isin(related)]).index:
            return site, f"None of its papers names a site, so the site is that of related diseases, the {site}."
    return "gut", "None of its papers names a site, so the site is taken to be the gut."


def _basis(fitted: Forecaster, choice: Choice, site: str, rank: str) -> tuple[int, list[str]]:
    """How many of its own cohorts the forecast uses, and what else it rests on."""
    model, measured = fitted.cohort_model(site, rank), fitted.own_effects(choice, site)
    speaks = (measured["rank"] == rank) | ((rank == "species") & (model is not None))  # a genus for its species
    cohorts, silent = measured.loc[speaks, "cohort"].unique(), measured["cohort"].unique()
    told = []
    if not len(cohorts) and not len(fitted.reports.of(choice.members, site)):
        told.append(f"Nothing specific to it is known from the {site}, so this is only what diseases share.")
    if rank in MEASURED_RANKS and (unused := [name for name in silent if name not in cohorts]):
        told.append(f"No {rank} is taken from {', '.join(unused)}; try the other rank.")
    if model is None:
        told.append(
            f"Too few cohorts have measured the {site} at the rank of {rank} to model it. Rely on the order and the "
            "directions alone: the sizes and the wide intervals have not been checked there."
        )
    else:
        told.append(f"What diseases share comes from {counted(model.size, 'cohort')} and from all diseases' papers.")
    return len(cohorts), told


def table_for(fitted: Forecaster, selection: Selection, site: str, rank: str, level: float) -> pd.DataFrame:
    """The taxa of a rank that have been measured or reported at the site, by lineage, the surest direction first."""
    assert selection.choice
    expected, measured = fitted.expected(selection.choice, site, (rank,)), fitted.own_effects(selection.choice, site)
    votes = paper_votes(selection.records, by_site=False)
    counts = count(votes, ["microbe"]).set_index("microbe")[["up", "down"]].reindex(expected.index, fill_value=0)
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
            "up": counts["up"],
            "down": counts["down"],
            "studies": studies_of(votes, ["microbe"])["studies"].reindex(expected.index, fill_value=""),
            "cohorts": _listed(measured["taxon"], measured["cohort"], len(fitted.taxa)),
            "rank": fitted.taxa.table["rank"],
        }
    )
    table.loc[(table["basis"] == "papers") & (table["cohorts"] != ""), "basis"] = "own cohorts and papers"
    # Where cohorts show what lives at the site, one stray report in another disease does not earn a row.
    reported = counts.sum(axis=1) > 0 if expected["modelled"].any() else fitted.reports.reported_at(site)
    seen_there = reported | (table["basis"] != "papers") | table["prevalence"].notna()
    table = table[seen_there & (table["rank"] == rank)]
    sureness = (expected["effect"] / expected["spread"]).abs()[table.index].round(9)
    return table.iloc[np.argsort(-sureness.to_numpy(), kind="stable")]


def forecast(
    disease: str,
    site: str | None = None,
    rank: str = "genus",
    *,
    level: float = 0.8,
    without: Papers = None,
    data: Associations | str = CURRENT,
    cohorts: Cohorts | None = None,
) -> Answer:
    """Each taxon's expected change in a new case-control study of any disease, the surest direction first.

    Parameters
    ----------
    disease : str
        A name, synonym, abbreviation or MeSH identifier.
    site : str, optional
        A group of body sites, such as "gut", or a specimen, such as "stool". By default it is the main site.
    rank : str, default "genus"
        A taxonomic rank, such as "genus".
    level : float, default 0.8
        The probability that the interval from `low` to `high` holds the study's true effect.
    without : list of int or str, optional
        PubMed ids or DOIs of papers to leave out, with every paper and cohort on the same people.
    data : Associations or str, default "current"
        The table of associations, or its name.
    cohorts : Cohorts, optional
        Cohorts in place of the public ones; `mda.cohorts() + mda.read_cohort(...)` adds yours.

    Returns
    -------
    Answer
        `effect` is a standardised difference, above 0 if raised in patients, and `chance_up` the chance of a rise. It
        is the sum of `shared`, which many diseases show, and the disease's `own` part. `studies` and `cohorts` are the
        disease's own evidence on that taxon.

    Examples
    --------
    >>> expected = mda.forecast("colorectal cancer").set_index("microbe")
    >>> print(expected.loc["Fusobacterium", "effect"] > 0)
    True
    """
    if not isinstance(level, Real) or not 0 < float(level) < 1:
        raise UserError(f"level must be between 0 and 1, such as 0.8 or 0.95, not {level!r}.")
    data, rank = dataset(data), choose("rank", rank or "genus", (*RANKS, "strain"))
    choice = asking.disease_anywhere(data.disease_info["disease_id"], disease, data.name)
    cohorts, (group, specimen), why_there = cohorts_for(data, cohorts), sites.meant(site) if site else (None, None), ""
    if site and not group and not specimen:
        raise UserError("A forecast is for a study of one site; name one, such as 'gut', or leave the site out.")
    asked = Selection(data, choice, site, typed=disease)
    if not (group := asked.filters.site):
        group, why_there = _site_without_papers(data, choice, cohorts)
    # Only the papers from that site inform the model, unless the table names no sites at all.
    there = f"{group} {specimen or ''}" if sites.present(data.field("site")) else sites.ALL
    selection = Selection(data, choice, there, without=without, cohorts=cohorts)

    fitted = forecaster(data, selection.remaining_cohorts, selection.without, specimen)
    table = table_for(fitted, selection, group, rank, level)
    if table.empty:
        raise UserError(f"No {rank} has a direction from the {group} in {data.name}; try another site or rank.")
    used, basis = _basis(fitted, choice, group, rank)
    notes = [selection.warning, *asked.asked(pooling=False), why_there, *selection.rests_on(used), *basis]
    table = table.assign(site=group, disease=choice.name)
    table.attrs["level"] = level
    return selection.answer(table, SHOWN, [*notes, *selection.left_out()])
