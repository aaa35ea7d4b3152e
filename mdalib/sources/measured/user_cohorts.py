"""A user's differential-abundance results as one more cohort."""

import logging
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mdalib.errors import UserError, whole_number
from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import MEASURED_RANKS, OWN, SIGN_ASSUMED, TABLE, Cohorts, effects_of
from mdalib.evidence.selection import Selection, pubmed_ids
from mdalib.names import asking, taxa
from mdalib.sources.catalogue import dataset
from mdalib.sources.measured.significance import above_zero, p_from_q, z_from_p
from mdalib.sources.results import as_results
from mdalib.sources.results.reader import Source, assumptions
from mdalib.tables.cells import as_text

LEAST_TESTED = 0.5  # the share of the rows that must have an effect and a test; LEfSe gives them for its hits alone
LEAST_UNCHANGED = 0.05  # in a whole table, more than this share of the p-values is above 0.1


def _z(results: pd.DataFrame, name: str) -> pd.Series:
    """Each row's signed z. A table of hits alone would overstate every effect, so it is refused."""
    tests = results.reindex(columns=["p", "q"]).astype(float)
    p = above_zero(tests["p"]) if tests["p"].notna().any() else p_from_q(above_zero(tests["q"]))
    effect = results["effect"].astype(float)
    effect = effect.mask((effect == 0) & (p < 1))  # rounding has taken its sign
    z = pd.Series(z_from_p(p, effect), results.index).dropna()
    # A p-value that is written as "ns" or ">0.05" is read as 1, and says nothing of the effect's size.
    if (p[z.index] < 1).sum() < LEAST_TESTED * len(results) or (p[z.index] > 0.1).mean() < LEAST_UNCHANGED:
        raise UserError(
            f"{name} has effects and p-values for little but its hits; a cohort needs them for every taxon tested, "
            "and raw p-values if the adjusted ones are mostly 1."
        )
    return z


def _within_reach(z: pd.Series, cases: int, controls: int) -> pd.Series:
    """No z beyond that of a rank-sum test of two groups that do not overlap. Some tools give a p-value of 0."""
    most = np.sqrt(3 * cases * controls / (cases + controls + 1))
    return z.clip(-most, most)


def _measured(given: pd.Series) -> pd.DataFrame:
    """The species or genus that each row stands for.

    A taxon's own row speaks for it. Where it has none, its parts do: its strains, or a genus's unnamed ASVs. But among
    species, a genus's unnamed rest is not the genus.
    """
    found = {}
    for row, name in given.items():
        match = taxa.resolve(name)
        taxon, whole = match.own or match.taxon, match.whole or match.own is not None
        if taxon and taxon.rank == "strain" and (species := taxon.ancestor("species")):
            taxon, whole = taxa.resolve(species).taxon, False
        if taxon and taxon.rank in MEASURED_RANKS and taxon.lineage:
            found[row] = (taxon.name, taxon.rank, taxon.lineage, whole)
    table = pd.DataFrame.from_dict(found, "index", columns=["microbe", "rank", "lineage", "whole"])
    speaks = table["whole"] | ~table["lineage"].isin(table.loc[table["whole"].astype(bool), "lineage"])
    if (table["rank"] == "species").mean() > 0.5:
        speaks &= table["whole"] | (table["rank"] == "species")
    return table[speaks.astype(bool)].drop(columns="whole")


def read_cohort(
    source: Source,
    disease: str,
    n_cases: int,
    n_controls: int,
    *,
    site: str | None = None,
    name: str | None = None,
    study: str | int | None = None,
    data: Associations | str = "combined",
    **options: Any,
) -> Cohorts:
    """A whole result file as a cohort, to add to `mda.cohorts()`.

    Each species' and genus's p-value becomes a signed z, and so an effect on the public cohorts' scale. Several rows
    for one taxon, such as its ASVs, are averaged.

    Parameters
    ----------
    source : str or Path or DataFrame
        The file or table, with the taxa that did not change too.
    disease : str
        A name, synonym, abbreviation or MeSH identifier.
    n_cases : int
        The number of patients.
    n_controls : int
        The number of controls.
    site : str, optional
        A group of body sites, such as "gut", or a specimen, such as "stool". By default it is the disease's main site.
    name : str, optional
        The cohort's label.
    study : str or int, optional
        The PubMed id of your paper, so that it is not counted twice.
    data : Associations or str, default "combined"
        The table of associations, or its name.
    **options
        Passed to `read_results`.

    Returns
    -------
    Cohorts
        The one cohort.

    Examples
    --------
    >>> genera = mda.signature("colorectal cancer", rank="genus")["microbe"][:40]
    >>> results = pd.DataFrame({"taxon": genera, "log2FC": [1, -1] * 20, "p": np.linspace(0.001, 0.99, 40)})
    >>> len(mda.read_cohort(results, "colorectal cancer", n_cases=60, n_controls=55))
    1
    """
    cases, controls = whole_number("n_cases", n_cases, 2), whole_number("n_controls", n_controls, 2)
    data = dataset(data)
    choice = asking.disease_anywhere(data.disease_info["disease_id"], disease, data.name)
    filters = Selection(data, choice, site).filters
    group = filters.site or "gut"
    name = name or ("your results" if isinstance(source, pd.DataFrame) else Path(str(source).partition("::")[0]).stem)
    results = as_results(source, **options).reset_index(drop=True)

    z = _within_reach(_z(results, name), cases, controls)
    used = _measured(results.loc[z.index, "given"]).join(z.rename("z"))
    if used.empty:
        raise UserError(f"{name} names no species or genus that we know; mda.resolve_taxa shows how names are read.")
    rows = used.groupby(["lineage", "microbe", "rank"], as_index=False)["z"].mean()
    effects = effects_of(name, rows, rows["z"].to_numpy(), cases, controls).assign(prevalence=np.nan)
    ranks = rows["rank"].value_counts()
    logging.getLogger("mdalib").warning(
        "%s joins as a cohort of %s, from the %s: %d of its %d rows give %d species and %d genera. The most raised in "
        "patients is %s; if that is the wrong way round, give positive='controls'.",
        *(name, choice.name, group, len(used), len(results), ranks.get("species", 0), ranks.get("genus", 0)),
        rows.loc[rows["z"].idxmax(), "microbe"],
    )

    papers = [name] if study is None else pubmed_ids(as_text(study))
    paper = papers[0]
    origin = SIGN_ASSUMED if assumptions(results) else OWN
    described = (name, paper, choice.name, group, cases, controls, None, origin, None, choice.mesh_id)
    table = pd.DataFrame([(*described, "", paper, "; ".join(papers), "", filters.specimen)], columns=list(TABLE))
    return Cohorts(table.astype(Cohorts.none().table.dtypes.to_dict()), effects)
