"""What a disease's cohorts measured, pooled."""

import pandas as pd

from mdalib.errors import UserError, choose
from mdalib.evidence.answers import Answer
from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import MEASURED_RANKS, Cohorts
from mdalib.evidence.pooling import Z95, pooled
from mdalib.evidence.selection import Papers, Selection, papers_by_site
from mdalib.names import asking
from mdalib.sources.catalogue import CURRENT, dataset
from mdalib.sources.measured import cohorts_for
from mdalib.text import counted

SHOWN = ["microbe", "cohorts", "pooled", "pooled_low", "pooled_high", "i2", "studies"]
SHOWN_OF_ONE = ["cohort", "effect", "low", "high", "cases", "controls", "assay", "study"]


def meta_analysis(
    disease: str,
    site: str | None = None,
    rank: str | None = None,
    *,
    microbe: str | None = None,
    assay: str | None = None,
    without: Papers = None,
    data: Associations | str = CURRENT,
    cohorts: Cohorts | None = None,
) -> Answer:
    """A random-effects meta-analysis of a disease's cohorts: a row for each taxon, the surest change first.

    Parameters
    ----------
    disease : str
        A name, synonym, abbreviation or MeSH identifier.
    site : str, optional
        A group of body sites, such as "gut"; a specimen, such as "stool"; or "all". By default it is the main site.
    rank : str, optional
        A taxonomic rank, such as "genus".
    microbe : str, optional
        Gives a row for each cohort and a last one for their pool, which `plots.forest` draws.
    assay : str, optional
        Only studies by this assay, such as "16S" or "shotgun".
    without : list of int or str, optional
        PubMed ids or DOIs of papers to leave out, such as your own, with all others on the same people.
    data : Associations or str, default "current"
        The table of associations, or its name.
    cohorts : Cohorts, optional
        Cohorts in place of the public ones; `mda.cohorts() + mda.read_cohort(...)` adds yours.

    Returns
    -------
    Answer
        `pooled` is the standardised difference, above 0 if raised in patients, with a 95% interval. `tau` and `i2` say
        how far the cohorts differ.

    Examples
    --------
    >>> pooled = mda.meta_analysis("colorectal cancer", rank="species").set_index("microbe")
    >>> print(pooled.loc["Fusobacterium nucleatum", "pooled"] > 0)
    True
    """
    data = dataset(data)
    choice = asking.disease_anywhere(data.disease_info["disease_id"], disease, data.name)
    cohorts = cohorts_for(data, cohorts)
    # Here the main site is that of the cohorts, since no paper's vote is used.
    site = site or next(iter(papers_by_site(cohorts.only(cohorts.of(choice)).table).index), None)
    selection = Selection(data, choice, site, assay=assay, without=without, cohorts=cohorts)
    effects = selection.cohorts.effects
    if rank:
        effects = effects[effects["rank"] == choose("rank", rank, MEASURED_RANKS)]
    if effects.empty:
        measured = f" that measured each {rank}" if rank else ""
        instead = "`signature` and `forecast` answer from the papers"
        raise UserError(f"No cohort of {choice.name} is among {selection.filters}{measured}; {instead}.")
    taxa = effects.drop_duplicates("lineage").set_index("lineage")[["microbe", "rank"]]
    if microbe is not None:
        lineages = pd.Series(taxa.index, taxa["microbe"])
        chosen = lineages.iloc[asking.microbe_in(lineages, microbe, f"the meta-analysis of {choice.name}")[0]]
        effects = effects[effects["lineage"] == chosen]
        table, shown = each_cohort(effects, cohorts), SHOWN_OF_ONE
    else:
        table, shown = _each_taxon(effects, cohorts).join(taxa), SHOWN
        table = table[["microbe", "rank", *table.columns.drop(["microbe", "rank"])]]

    used = cohorts.only(effects["cohort"].unique()).table
    newest = f" (the newest from {used['year'].max()})" if used["year"].notna().any() else ""
    notes = [
        selection.warning,
        f"The disease is {choice.told(disease)} The question is about {selection.filters}.",
        f"The answer rests on {counted(len(used), 'cohort')} of {counted(used['study'].nunique(), 'paper')}{newest}.",
    ]
    if unused := len(cohorts.of(choice)) - len(used):
        notes.append(f"It leaves out {counted(unused, 'cohort')}, for the question or for repeating others' people.")
    return selection.answer(table.assign(disease=choice.name), shown, notes)


def _each_taxon(effects: pd.DataFrame, cohorts: Cohorts) -> pd.DataFrame:
    table = pooled(effects)
    studies = effects.merge(cohorts.table[["cohort", "study"]]).drop_duplicates(["lineage", "study"])
    table["studies"] = studies.sort_values("study").groupby("lineage")["study"].agg("; ".join)
    sureness = table["pooled"].abs() / (table["pooled_high"] - table["pooled"])
    return table.loc[sureness.sort_values(ascending=False).index]


def each_cohort(effects: pd.DataFrame, cohorts: Cohorts) -> pd.DataFrame:
    """One taxon's effect in each cohort, and last in their pool."""
    each = effects.merge(cohorts.table.rename(columns={"disease": "patients"}), on="cohort")
    each["low"], each["high"] = each["effect"] - Z95 * each["se"], each["effect"] + Z95 * each["se"]
    names = {"pooled": "effect", "pooled_se": "se", "pooled_low": "low", "pooled_high": "high"}
    pool = pooled(effects).rename(columns=names).assign(cohort="pooled", microbe=each["microbe"].iloc[0])
    pool = pool.assign(cases=each["cases"].sum(), controls=each["controls"].sum())
    columns = ["cohort", "microbe", "effect", "low", "high", "se", "prevalence", "cases", "controls", "assay", "study"]
    return pd.concat([each.sort_values("effect", ascending=False), pool], ignore_index=True)[
        [*columns, "patients", "tau", "i2"]
    ]
