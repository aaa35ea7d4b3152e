"""A signature: what the papers say of each taxon in a disease, or of one taxon in each disease, and how surely."""

from typing import Any

import pandas as pd

from mdalib.errors import NEAR, UserError, choose, closest
from mdalib.evidence import people
from mdalib.evidence.answers import Answer
from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import Cohorts
from mdalib.evidence.columns import DECREASE, INCREASE, TISSUE
from mdalib.evidence.pooling import pooled
from mdalib.evidence.selection import Papers, Selection
from mdalib.evidence.votes import UNCLEAR, WEAK, count, paper_votes, studies_of
from mdalib.names import causes, familiar, taxa
from mdalib.names.ranks import RANKS
from mdalib.signatures.measured import each_cohort
from mdalib.signatures.rivals import rivals
from mdalib.signatures.sign_tests import false_discovery_rates
from mdalib.sources.catalogue import CURRENT, dataset
from mdalib.sources.measured import cohorts_for
from mdalib.text import in_a_list

POOLED = ["cohorts", "pooled", "pooled_low", "pooled_high", "i2"]
FIRST = ["rank", "direction", "strength", "up", "down", "both", "fdr", "generic", "participants", "studies"]
SHOWN = ["direction", "strength", "up", "down", "fdr", "generic", "studies"]
SILENCE = "What is not listed has no report here, and may still differ in patients."
GRADES = "A strong direction leads by three or more papers, and a moderate one by two."


def evidence(records: pd.DataFrame, by: str = "microbe") -> pd.DataFrame:
    """The votes and papers for each taxon, or for each disease, the best supported first."""
    votes = paper_votes(records, by_site=False)
    table = count(votes, [by]).set_index(by).join(studies_of(votes, [by]))
    # Where the papers on a genus itself are split, those on single species cannot make it look settled.
    direct = count(paper_votes(records[records["as_reported"]], by_site=False), [by]).set_index(by).reindex(table.index)
    is_split = (direct["up"] > 0) & (direct["down"] > 0) & direct["strength"].isin([WEAK, ""])
    table["strength"] = table["strength"].mask(is_split & (table["strength"] != ""), WEAK)
    table["fdr"] = false_discovery_rates(table["up"].to_numpy(), table["down"].to_numpy())

    patients = records[records["comparison"] != TISSUE]
    subjects = patients["study"].map(people.subjects()).fillna(patients["study"])
    # Contrasts on the same people overlap, so only their largest counts.
    largest = (patients["cases"] + patients["controls"]).groupby([patients[by], subjects]).max()
    table["participants"] = largest.groupby(level=0).sum(min_count=1).astype("Int64")
    table["newest"] = patients.groupby(by)["year"].max()

    order = table.assign(
        lead=(table["up"] - table["down"]).abs(),
        papers=table["up"] + table["down"] + table["both"],
        records=(table["unnamed_up"] - table["unnamed_down"]).abs(),
        speaks=table["direction"] != UNCLEAR,
        name=table.index.str.replace(".*__", "", regex=True),
    )
    keys = {"fdr": True, "lead": False, "papers": False, "records": False, "speaks": False, "name": True}
    return table.loc[order.sort_values(list(keys), ascending=list(keys.values())).index]


def _of_disease(selection: Selection, rank: str | None) -> pd.DataFrame:
    assert selection.choice
    records, ranks = selection.records, selection.literature.taxa["rank"]
    if rank:
        rank = choose("rank", rank, (*RANKS, "strain"))
        records = records[records["microbe"].isin(ranks.index[ranks == rank])]
    if records.empty:
        raise selection.nothing_found(rank or "record")
    table = evidence(records).join(pooled(selection.cohorts.effects)[POOLED])
    return table.rename_axis("taxon").reset_index().assign(disease=selection.choice.name)


def _of_microbe(selection: Selection) -> pd.DataFrame:
    """Each disease that has a record of the taxon takes in its subtypes, as it does in its own signature."""
    records = selection.records
    if records.empty:
        raise selection.nothing_found("record")
    choices = [selection.data.ask(name) for name in records["disease"].unique()]
    each = [records[records["disease"].isin(choice.members)].assign(disease=choice.name) for choice in choices]
    effects = selection.remaining_cohorts.effects.head(0)
    for choice in filter(selection.remaining_cohorts.of, choices):
        measured = selection.cohorts_of(choice).effects
        effects = pd.concat([effects, measured[measured["lineage"] == selection.taxon].assign(lineage=choice.name)])
    table = evidence(pd.concat(each, ignore_index=True), "disease").join(pooled(effects)[POOLED])
    return table.rename_axis("disease").reset_index().assign(taxon=selection.taxon)


def _silences(selection: Selection, table: pd.DataFrame) -> list[str]:
    """What a reader would expect to see, and does not."""
    reported = list(table.loc[table["direction"] != UNCLEAR, "taxon"])
    if selection.choice and selection.taxon and not reported:
        name = selection.literature.taxa.at[selection.taxon, "name"]
        return [f"No comparison of its patients with controls reports {name} here. It may still differ in them."]
    established = causes.of(selection.choice.mesh_id) if selection.choice and not selection.taxon else []
    silent = [cause.name for cause in established if not causes.among([cause], pd.Series(reported, dtype="str")).any()]
    return [*(f"{name} is an established cause of it, but no paper here reports that." for name in silent), SILENCE]


def _clashes(table: pd.DataFrame, rows: str) -> str:
    """Where the cohorts surely go against several papers."""
    rises, falls = (table["direction"] == way for way in (INCREASE, DECREASE))
    against = (rises & (table["pooled_high"] < 0)) | (falls & (table["pooled_low"] > 0))
    names = list(table.loc[against & (table["strength"] != WEAK), rows])
    return f"The pooled cohorts go against the papers on {in_a_list(names)}." if names else ""


def known_in(selection: Selection, rank: str | None = None) -> Answer:
    """The signature of a selection."""
    table = _of_disease(selection, rank) if selection.choice else _of_microbe(selection)
    if selection.choice and selection.taxon:
        table = table[table["taxon"] == selection.taxon]
    table = table.join(selection.literature.taxa.rename(columns={"name": "microbe"}), on="taxon")
    table = table.join(rivals(selection, table)).fillna({"cohorts": 0}).astype({"cohorts": int})
    rows, asked = ("microbe", "disease") if selection.choice else ("disease", "microbe")
    columns = [rows, *FIRST, *table.columns.drop([rows, *FIRST, asked, "taxon"]), asked]

    notes = selection.notes([GRADES, _clashes(table, rows), *_silences(selection, table)])
    if not selection.choice:
        notes = [f"The microbe is {familiar.with_former(table['microbe'].iloc[0])}.", *notes]
        notes.append("A disease takes in its subtypes, so two rows can share papers.")
    return selection.answer(table[columns], [rows, *SHOWN], notes)


def signature(
    disease: str | None = None,
    site: str | None = None,
    rank: str | None = None,
    *,
    microbe: str | None = None,
    assay: str | None = None,
    since: int | None = None,
    until: int | None = None,
    min_cases: int | None = None,
    without: Papers = None,
    data: Associations | str = CURRENT,
    cohorts: Cohorts | None = None,
) -> Answer:
    """The taxa that papers report up or down in a disease and its subtypes, the best supported first.

    Each paper has one vote for a taxon, and a species also counts for its genus.

    Parameters
    ----------
    disease : str, optional
        A name, synonym, abbreviation or MeSH identifier.
    site : str, optional
        A group of body sites, such as "gut"; a specimen, such as "stool"; or "all". By default it is the main site.
    rank : str, optional
        A taxonomic rank, such as "genus".
    microbe : str, optional
        In place of a disease, for a row for each disease that reports it. With a disease, for just its row.
    assay : str, optional
        Only studies by this assay, such as "16S" or "shotgun".
    since : int, optional
        Only papers from this year on.
    until : int, optional
        Only papers up to this year.
    min_cases : int, optional
        Only comparisons with at least this many patients.
    without : list of int or str, optional
        PubMed ids or DOIs of papers to leave out, such as your own, with all others on the same people.
    data : Associations or str, default "current"
        The table of associations, or its name.
    cohorts : Cohorts, optional
        Cohorts in place of the public ones; `mda.cohorts() + mda.read_cohort(...)` adds yours.

    Returns
    -------
    Answer
        `direction` is that of most papers, and `strength` grades it. `fdr` is from a sign test of the votes. `generic`
        marks a change that most diseases show, and `drugs` names those that cause it too. Where cohorts of the disease
        measured a taxon, `pooled` is their random-effects estimate, with its 95% interval.

    Examples
    --------
    >>> known = mda.signature("colorectal cancer", site="gut", rank="genus").set_index("microbe")
    >>> known.loc["Fusobacterium", "direction"]
    'increase'
    """
    if disease is None and microbe is None:
        raise UserError("Give a disease, or a microbe.")
    if rank and microbe is not None:
        raise UserError("A microbe has its own rank; leave the rank out.")
    data = dataset(data)
    selection = Selection(
        data,
        disease,
        site,
        microbe=microbe,
        assay=assay,
        since=since,
        until=until,
        min_cases=min_cases,
        without=without,
        cohorts=cohorts_for(data, cohorts),
    )
    return known_in(selection, rank)


def disease_or_microbe(data: Associations, typed: str) -> dict[str, Any]:
    """A typed name, as the argument of `signature` that it is."""
    if typed in data.diseases:
        return {"disease": typed}
    if typed in data.microbes or taxa.resolve(typed).whole:
        return {"microbe": typed}
    try:
        data.ask(typed)
    except UserError:
        if closest(typed, data.microbes, NEAR) and not closest(typed, data.diseases, NEAR):
            return {"microbe": typed}
    return {"disease": typed}


def behind(selection: Selection, disease: str, microbe: str) -> tuple[Answer, pd.DataFrame]:
    """One row of a signature in full: each comparison that reports it, and its effect in each cohort."""
    choice, taxon = selection.choice or selection.data.ask(disease), selection.taxon or selection.taxon_of(microbe)
    records = selection.records
    records = records[records["disease"].isin([choice.name, *choice.members]) & (records["microbe"] == taxon)]
    compared = records["compared"].mask(records["comparison"] == TISSUE, "lesion against nearby tissue (no vote)")
    records = records.assign(compared=compared.mask(records["study"].isna(), "a record that names no paper"))
    shown = ["study", "direction", "compared", "cases", "controls", "assay", "site"]
    reports = records.sort_values(["comparison", "year", "study"], ascending=[True, False, True])[shown]
    cohorts = selection.cohorts_of(choice)
    effects = cohorts.effects[cohorts.effects["lineage"] == taxon]
    measured = each_cohort(effects, cohorts).assign(disease=choice.name) if len(effects) else effects
    return selection.answer(reports.drop_duplicates(), shown, []), measured


def best_studied_view(data: Associations, disease: str) -> tuple[str | None, str | None]:
    """The disease's main site, and "genus" if it has genera there. Either is None if not known."""
    site = Selection(data, disease).filters.site
    selection = Selection(data, disease, site)
    ranks = selection.records["microbe"].map(selection.literature.taxa["rank"])
    return site, "genus" if (ranks == "genus").any() else None
