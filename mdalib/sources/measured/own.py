"""A user's differential-abundance results as one more cohort."""

import logging
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mdalib.errors import UserError, whole_number
from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import MEASURED_RANKS, TABLE, Cohorts, effects_of
from mdalib.names import asking, sites, taxa
from mdalib.sources.catalogue import dataset
from mdalib.sources.measured.significance import p_from_q, z_from_p
from mdalib.sources.results import as_results
from mdalib.sources.results.reader import Source
from mdalib.tables.cells import as_text

LEAST_TESTED = 0.5  # the share of the rows that must have an effect and a test; LEfSe gives them for its hits alone
LEAST_UNCHANGED = 0.05  # in a whole table, more than this share of the p-values is above 0.1


def _z(results: pd.DataFrame, name: str) -> pd.Series:
    """Each row's signed z. A table of hits alone would overstate every effect, so it is refused."""
    tests = results.reindex(columns=["p", "q"]).astype(float)
    p = tests["p"] if tests["p"].notna().any() else p_from_q(tests["q"])
    z = pd.Series(z_from_p(p, results["effect"].astype(float)), results.index).dropna()
    if len(z) < LEAST_TESTED * len(results) or (p[z.index] > 0.1).mean() < LEAST_UNCHANGED:
        raise UserError(
            f"{name} has effects and p-values for little but its hits; a cohort needs them for every taxon tested."
        )
    return z


def _measured(given: pd.Series) -> pd.DataFrame:
    """The species or genus that each row stands for. A row for an unnamed part of a genus stands for neither."""
    found = {}
    for row, name in given.items():
        match = taxa.resolve(name)
        taxon = match.own or match.taxon
        if taxon and taxon.rank in MEASURED_RANKS and (match.whole or match.own or taxon.rank == "genus"):
            found[row] = (taxon.name, taxon.rank, taxon.lineage, match.whole)
    table = pd.DataFrame.from_dict(found, "index", columns=["microbe", "rank", "lineage", "whole"])
    if (table["rank"] == "species").mean() > 0.5:
        table = table[table["whole"] | (table["rank"] == "species")]
    return table.drop(columns="whole")


def read_cohort(
    source: Source,
    disease: str,
    n_cases: int,
    n_controls: int,
    *,
    site: str = "gut",
    name: str | None = None,
    study: str | int | None = None,
    data: Associations | str = "combined",
    **options: Any,
) -> Cohorts:
    """A whole result file as a cohort of `n_cases` patients and `n_controls` controls, to add to `mda.cohorts()`.

    Each species' and genus's p-value becomes a signed z, and so an effect on the public cohorts' scale. Several rows
    for one taxon, such as its ASVs, are averaged. `study` is the PubMed id of your paper, so that it is not counted
    twice. `options` go to `read_results`.
    """
    cases, controls = whole_number("n_cases", n_cases, 2), whole_number("n_controls", n_controls, 2)
    data, group = dataset(data), sites.group(site)
    choice = asking.disease_anywhere(data.disease_info["disease_id"], disease, data.name)
    name = name or ("your results" if isinstance(source, pd.DataFrame) else Path(str(source).partition("::")[0]).stem)
    results = as_results(source, **options).reset_index(drop=True)

    z = _z(results, name)
    rows = _measured(results.loc[z.index, "given"]).assign(z=z)
    if rows.dropna(subset="lineage").empty:
        raise UserError(f"{name} names no species or genus that we know; mda.resolve_taxa shows how names are read.")
    rows = rows.groupby(["lineage", "microbe", "rank"], as_index=False)["z"].mean()
    effects = effects_of(name, rows, rows["z"].to_numpy(), cases, controls).assign(prevalence=np.nan)
    logging.getLogger("mdalib").info("%s joins as a cohort of %s, with %d taxa.", name, choice.name, len(effects))

    paper = name if study is None else as_text(study)
    described = (name, paper, choice.name, group, cases, controls, None, "own", None, choice.mesh_id)
    table = pd.DataFrame([(*described, "", paper, paper, "")], columns=list(TABLE))
    return Cohorts(table.astype(Cohorts.none().table.dtypes.to_dict()), effects)
