"""What a disease's cohorts measured, pooled."""

import pandas as pd

from mdalib.errors import UserError, choose
from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import MEASURED_RANKS, Cohorts
from mdalib.evidence.literature import Filters, Papers, named_papers
from mdalib.evidence.pooling import Z95, pooled
from mdalib.names import asking
from mdalib.names.asking import Choice
from mdalib.sources.catalogue import dataset
from mdalib.sources.measured import cohorts_for


def effects_in(cohorts: Cohorts, choice: Choice, filters: Filters, without: list[str]) -> pd.DataFrame:
    """The effects of a disease's cohorts that pass the filters, with the same patients counted once."""
    cohorts = cohorts.without(without)
    table = filters.keep(cohorts.table)
    return cohorts.only(set(table["cohort"]) & set(cohorts.of(choice))).independent().effects


def meta_analysis(
    disease: str,
    site: str | None = "gut",
    rank: str | None = None,
    *,
    microbe: str | None = None,
    assay: str | None = None,
    without: Papers = None,
    data: Associations | str = "combined",
    cohorts: Cohorts | None = None,
) -> pd.DataFrame:
    """A random-effects meta-analysis of a disease's cohorts: a row for each taxon, the surest change first.

    Parameters
    ----------
    disease : str
        A name, synonym, abbreviation or MeSH identifier.
    site : str, default "gut"
        A group of body sites, such as "gut" or "mouth".
    rank : str, optional
        A taxonomic rank, such as "genus".
    microbe : str, optional
        Gives a row for each cohort and a last one for their pool, which `plots.forest` draws.
    assay : str, optional
        Only studies by this assay, such as "16S" or "shotgun".
    without : list of int or str, optional
        PubMed ids of papers to leave out, such as your own.
    data : Associations or str, default "combined"
        The table of associations, or its name.
    cohorts : Cohorts, optional
        Cohorts in place of the public ones; `mda.cohorts() + mda.read_cohort(...)` adds yours.

    Returns
    -------
    DataFrame
        `pooled` is the standardised difference, above 0 if raised in patients, with a 95% interval. `tau` and `i2` say
        how far the cohorts differ.

    Examples
    --------
    >>> pooled = mda.meta_analysis("colorectal cancer", rank="species").set_index("microbe")
    >>> print(pooled.loc["Fusobacterium nucleatum", "pooled"] > 0)
    True
    """
    data, filters = dataset(data), Filters(site, assay)
    choice = asking.disease_anywhere(data.disease_info["disease_id"], disease, data.name)
    cohorts = cohorts_for(data, cohorts)
    effects = effects_in(cohorts, choice, filters, named_papers(without, data, cohorts.papers()))
    if rank:
        effects = effects[effects["rank"] == choose("rank", rank, MEASURED_RANKS)]
    if effects.empty:
        asked = f"{filters}, rank {rank}" if rank else filters
        raise UserError(f"No cohort of {choice.name} has {asked}; mda.forecast needs none.")
    taxa = effects.drop_duplicates("lineage").set_index("lineage")[["microbe", "rank"]]
    if microbe is not None:
        lineages = pd.Series(taxa.index, taxa["microbe"])
        chosen = lineages.iloc[asking.microbe_in(lineages, microbe, f"the meta-analysis of {choice.name}")[0]]
        return _each_cohort(effects[effects["lineage"] == chosen], cohorts).assign(disease=choice.name)
    table = taxa.join(pooled(effects))
    sureness = table["pooled"].abs() / (table["pooled_high"] - table["pooled"])
    return table.loc[sureness.sort_values(ascending=False).index].reset_index(drop=True).assign(disease=choice.name)


def _each_cohort(effects: pd.DataFrame, cohorts: Cohorts) -> pd.DataFrame:
    each = effects.merge(cohorts.table.rename(columns={"disease": "patients"}), on="cohort")
    each["low"], each["high"] = each["effect"] - Z95 * each["se"], each["effect"] + Z95 * each["se"]
    names = {"pooled": "effect", "pooled_se": "se", "pooled_low": "low", "pooled_high": "high"}
    pool = pooled(effects).rename(columns=names).assign(cohort="pooled", microbe=each["microbe"].iloc[0])
    pool = pool.assign(cases=each["cases"].sum(), controls=each["controls"].sum())
    columns = ["cohort", "microbe", "effect", "low", "high", "se", "prevalence", "cases", "controls", "assay", "study"]
    return pd.concat([each.sort_values("effect", ascending=False), pool], ignore_index=True)[
        [*columns, "patients", "tau", "i2"]
    ]
