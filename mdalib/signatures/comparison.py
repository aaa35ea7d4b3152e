"""A user's hits, set against the literature."""

import logging
from typing import Any

import pandas as pd

from mdalib.evidence.answers import Answer
from mdalib.evidence.associations import Associations
from mdalib.evidence.cohorts import Cohorts
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.evidence.literature import Literature
from mdalib.evidence.pooling import pooled
from mdalib.evidence.selection import Papers, Selection
from mdalib.evidence.votes import BOTH, STRENGTHS, STRONG
from mdalib.names import taxa
from mdalib.names.ranks import LETTERS
from mdalib.names.taxonomy import depth, taxonomy
from mdalib.signatures import verdicts
from mdalib.signatures.known import evidence
from mdalib.signatures.rivals import rivals
from mdalib.signatures.sign_tests import binomial_tail
from mdalib.sources.catalogue import CURRENT, dataset
from mdalib.sources.measured import cohorts_for
from mdalib.sources.results import as_results
from mdalib.sources.results.reader import Source, assumptions
from mdalib.text import counted

FLIPPED = (
    "Most hits go against the literature, so the signs may be flipped. Check the reference group, "
    "and if it is the patients, read the results with positive='controls', or name the groups with cases=."
)
SHOWN = ["microbe", "effect", "verdict", "strength", "up", "down", "studies"]
SHOWN_NOT_FOUND = ["microbe", "direction", "up", "down", "generic", "your_effect", "your_q", "studies"]
_COUNTS = ["up", "down", "both", "unnamed_up", "unnamed_down", "tissue_up", "tissue_down"]


def _placed(results: pd.DataFrame, known: Literature) -> pd.DataFrame:
    """The results with each row's `taxon` and `genus`, as lineages. A taxon is empty if its name is too vague."""
    # A part such as "Blautia sp." is resolved like any other name, so that it gets its genus's evidence.
    whole_taxa = known.taxa[known.taxa["rank"] != "unranked"]
    own_names = dict(zip(whole_taxa["name"].tolist(), whole_taxa.index.tolist(), strict=True))
    tree, found = taxonomy(), {}
    for name in results["given"].unique():
        if name in own_names:
            found[name] = (own_names[name], name, known.taxa.at[own_names[name], "rank"], True)
            continue
        match = taxa.resolve(name, known=tree)
        taxon, whole = match.own or match.taxon, match.whole or match.own is not None
        # Something within a family may behave like it; something within a phylum need not.
        if taxon is None or (not whole and 0 <= depth(taxon.rank) < depth("family")):
            found[name] = ("", taxon.name if taxon else name, taxon and taxon.rank, whole)
        else:
            found[name] = (taxon.lineage, taxon.name, taxon.rank, whole)
    columns = ["taxon", "microbe", "rank", "whole"]
    placed = pd.DataFrame([found[name] for name in results["given"]], results.index, columns).astype({"taxon": "str"})
    placed["genus"] = placed["taxon"].str.extract(rf"^(.*\|{LETTERS['genus']}__[^|]+)\|")[0]
    return results.drop(columns=placed.columns, errors="ignore").join(placed)


def _findings(hits: pd.DataFrame) -> pd.DataFrame:
    """A row for each taxon, from its own row or else its surest part. Parts that go opposite ways make it "both"."""
    surest = [own for own in ("q", "p") if own in hits]
    hits = hits.assign(is_part=~hits["whole"].astype(bool)).sort_values(["is_part", *surest], kind="stable")
    same = hits["taxon"].mask(hits["taxon"] == "", hits.index.to_series().astype("str"))  # unresolved rows stay apart
    speaks = hits["is_part"] == hits.groupby(same)["is_part"].transform("first")
    ways = hits["direction"].where(speaks).groupby(same).transform("nunique")
    later = same.duplicated()
    findings = hits.assign(direction=hits["direction"].mask(ways > 1, BOTH), parts=same.map(same.value_counts()))
    others = hits.get("feature", hits["given"])[later].groupby(same[later]).agg(" | ".join)
    findings["other_parts"] = same.map(others).astype("str").fillna("")
    return findings[~later].sort_index().reset_index(drop=True)


def _not_found(tested: pd.DataFrame, signature: pd.DataFrame) -> pd.DataFrame:
    """Strongly supported changes that were tested and are no hit, with the user's most significant row for each."""
    agreed = signature["strength"] == STRONG
    hits = tested[tested["hit"]]
    # An unnamed member of a genus is no test of that genus.
    is_test = tested["whole"].astype(bool) & tested.get("tested", True)
    rest = tested[is_test & ~tested["taxon"].isin([*hits["taxon"], *hits["genus"]])]
    best = rest.sort_values([own for own in ("q", "p") if own in rest]).drop_duplicates("taxon").set_index("taxon")
    columns = ["direction", "strength", "up", "down", "studies"]
    mine = best.reindex(columns=["effect", "q", "direction"]).add_prefix("your_")
    return signature.loc[agreed, columns].join(mine, how="inner").rename_axis("taxon").reset_index()


def _overall(hits: pd.DataFrame, reported: pd.Series) -> dict[str, Any]:
    """A sign test over the taxa with a direction. Several species of one genus count once."""
    decided = reported.isin([INCREASE, DECREASE]) & (hits["direction"] != BOTH)
    lead = (hits["direction"] == reported)[decided].groupby(hits["genus"].fillna(hits["taxon"])[decided]).mean()
    agree, disagree = int((lead > 0.5).sum()), int((lead < 0.5).sum())
    p = float(binomial_tail(agree, agree + disagree))
    flipped = bool(binomial_tail(disagree, agree + disagree) < 0.05)
    return {"agree": agree, "disagree": disagree, "p": p, "flipped": flipped}


def _in_words(table: pd.DataFrame, overall: dict[str, Any], missed: list[str]) -> list[str]:
    counts = ", ".join(f"{verdict} {n}" for verdict, n in table["verdict"].value_counts(sort=False).items())
    hits = f"Of {counted(sum(table['parts']), 'hit')}"
    if (table["parts"] > 1).any():
        hits += f", which are {counted(len(table), 'finding')} since the parts of one taxon count once"
    told = [f"{hits}: {counts}." if len(table) else "There is no hit."]
    if decided := overall["agree"] + overall["disagree"]:
        told.append(
            f"{overall['agree']} of {decided} taxa go the literature's way (sign test, p = {overall['p']:.2g})."
        )
    if missed:
        more = ", and more." if missed[8:] else "."
        told.append(f"Well known, tested and not found: {', '.join(missed[:8])}{more}")
    return told


def _judged(hits: pd.DataFrame, selection: Selection, signature: pd.DataFrame) -> pd.DataFrame:
    """Each hit with its verdict, and all that bears on it and on its genus."""
    measured, reported = pooled(selection.cohorts.effects), selection.at_any_site["microbe"]
    own, of_genus = (verdicts.bearing_on(hits[column], signature, measured, reported) for column in ("taxon", "genus"))
    table = hits[["microbe", "rank", "direction"]].join(verdicts.of(hits, own, of_genus))
    table[_COUNTS] = own[_COUNTS].fillna(0).astype(int)
    table = table.join(rivals(selection, hits)[["generic", "drugs"]])
    table = table.join(own[["fdr", "participants", "studies", "tissue_studies", "cohorts", "pooled"]])
    for side in ("up", "down"):
        table[f"genus_{side}"] = of_genus[side].fillna(0).where(hits["genus"].notna()).astype("Int64")
    table["genus_studies"] = of_genus["studies"].where(hits["genus"].notna())
    table["known_elsewhere"] = own["reported"] & own["direction"].isna()
    yours = ("effect", "q", "p", "match", "given", "feature", "parts", "other_parts")
    return table.join(hits[[column for column in yours if column in hits]])


def significance(table: pd.DataFrame) -> str:
    """The column that made a hit: the q-value, unless the file has none."""
    return "q" if "q" in table and table["q"].notna().any() else "p"


def compared(results: pd.DataFrame, selection: Selection) -> tuple[Answer, Answer]:
    """The tables of `compare` and of `not_found`."""
    assert selection.choice
    signature, disease = evidence(selection.records), selection.choice.name
    if not signature["direction"].isin([INCREASE, DECREASE]).any() and not len(selection.cohorts):
        raise selection.nothing_found("direction")
    tested = _placed(results.reset_index(drop=True), selection.literature)
    hits = _findings(tested[tested["hit"]]).assign(disease=disease)
    table = _judged(hits, selection, signature).assign(disease=disease)
    order = pd.DataFrame(
        {
            "verdict": table["verdict"].map(verdicts.ORDER.index),
            "strength": table["strength"].map([*STRENGTHS, ""].index),
            "papers": -table["up"] - table["down"],
            "microbe": table["microbe"],
        }
    )
    table = table.loc[order.sort_values(list(order)).index]

    missed = _not_found(tested, signature).assign(disease=disease)
    missed = missed.join(selection.literature.taxa.rename(columns={"name": "microbe"}), on="taxon")
    missed["generic"] = rivals(selection, missed)["generic"]
    first = ["microbe", "rank", "direction", "strength", "up", "down", "generic", "studies"]
    missed = missed[[*first, *missed.columns.drop([*first, "taxon"])]]

    overall = _overall(hits, hits["taxon"].map(signature["direction"]))
    notes = selection.notes(_in_words(table, overall, list(missed["microbe"])))
    warnings = [FLIPPED] if overall["flipped"] else []
    table.attrs = overall | {"not_found": list(missed["microbe"])}
    said = "These changes are strongly supported, and you tested them and did not find them."
    return (
        selection.answer(table, [*SHOWN, significance(table)], [*assumptions(results), *warnings, *notes]),
        selection.answer(missed, SHOWN_NOT_FOUND, [*assumptions(results), *selection.notes([said])]),
    )


def compare(
    results: Source,
    disease: str,
    site: str | None = None,
    *,
    assay: str | None = None,
    since: int | None = None,
    until: int | None = None,
    min_cases: int | None = None,
    without: Papers = None,
    data: Associations | str = CURRENT,
    cohorts: Cohorts | None = None,
    **options: Any,
) -> Answer:
    """A row for each taxon among your hits, with its `verdict` against the disease's signature.

    It "replicates" or "contradicts" what most papers report, with their `strength`, or is "disputed" where they are
    even. Where no paper reports it, the verdict says what else bears on it, and is "new" only if nothing does.

    Parameters
    ----------
    results : str or Path or DataFrame
        A table from `read_results`, or a file for it to read.
    disease : str
        A name, synonym, abbreviation or MeSH identifier.
    site : str, optional
        A group of body sites, such as "gut"; a specimen, such as "stool"; or "all". By default it is the main site.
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
        Cohorts in place of the public ones.
    **options
        Passed to `read_results`.

    Returns
    -------
    Answer
        A species also gets its genus's evidence, in the columns `genus_...`. `.attrs` has the overall test.

    Examples
    --------
    >>> mine = pd.DataFrame({"taxon": ["Fusobacterium"], "log2FC": [2.1], "q": [0.001]})
    >>> mda.compare(mine, "colorectal cancer", site="gut")["verdict"].tolist()
    ['replicates']
    """
    data = dataset(data)
    filters: dict[str, Any] = {"assay": assay, "since": since, "until": until, "min_cases": min_cases}
    selection = Selection(data, disease, site, **filters, without=without, cohorts=cohorts_for(data, cohorts))
    table = compared(as_results(results, **options), selection)[0]
    if table.attrs["flipped"]:
        logging.getLogger("mdalib").warning(FLIPPED)
    return table


def not_found(
    results: Source,
    disease: str,
    site: str | None = None,
    *,
    assay: str | None = None,
    since: int | None = None,
    until: int | None = None,
    min_cases: int | None = None,
    without: Papers = None,
    data: Associations | str = CURRENT,
    cohorts: Cohorts | None = None,
    **options: Any,
) -> Answer:
    """The changes that the papers strongly support, which you tested and did not find.

    Parameters
    ----------
    results : str or Path or DataFrame
        A table from `read_results`, or a file for it to read.
    disease : str
        A name, synonym, abbreviation or MeSH identifier.
    site : str, optional
        A group of body sites, such as "gut"; a specimen, such as "stool"; or "all". By default it is the main site.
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
        Cohorts in place of the public ones.
    **options
        Passed to `read_results`.

    Returns
    -------
    Answer
        A row for each such taxon, with your effect beside the votes.

    Examples
    --------
    >>> mine = pd.DataFrame({"taxon": ["Fusobacterium", "Dorea"], "log2FC": [0.1, 2], "q": [0.9, 0.01]})
    >>> mda.not_found(mine, "colorectal cancer", site="gut")["microbe"].tolist()
    ['Fusobacterium']
    """
    data = dataset(data)
    filters: dict[str, Any] = {"assay": assay, "since": since, "until": until, "min_cases": min_cases}
    selection = Selection(data, disease, site, **filters, without=without, cohorts=cohorts_for(data, cohorts))
    return compared(as_results(results, **options), selection)[1]
