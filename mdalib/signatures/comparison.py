"""A user's hits, set against the literature."""

import logging
from typing import Any

import numpy as np
import pandas as pd

from mdalib.errors import UserError
from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.evidence.literature import Filters, Literature, Papers, literature, named_papers
from mdalib.names import taxa
from mdalib.names.ranks import LETTERS
from mdalib.names.taxonomy import depth, taxonomy
from mdalib.signatures.known import binomial_tail, evidence, other_diseases
from mdalib.sources.catalogue import dataset
from mdalib.sources.results import as_results
from mdalib.sources.results.reader import Source

REPLICATES, CONTRADICTS, DISPUTED, NEW, UNRESOLVED = VERDICTS = (
    "replicates",
    "contradicts",
    "disputed",
    "new",
    "unresolved",
)
WELL_KNOWN = 3  # papers that agree
FLIPPED = (
    "Most hits go against the literature, so the signs may be flipped. Check the reference group, "
    "and if it is the patients, read the results with positive='controls', or name the groups with cases=."
)
_COUNTS = ["up", "down", "both", "unnamed_up", "unnamed_down"]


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


def _verdicts(direction: pd.Series, reported: pd.Series, resolved: pd.Series) -> np.ndarray:
    cases = [~resolved, reported.isna(), reported == direction, reported.isin([INCREASE, DECREASE])]
    return np.select(cases, [UNRESOLVED, NEW, REPLICATES, CONTRADICTS], DISPUTED)


def _not_found(tested: pd.DataFrame, signature: pd.DataFrame) -> pd.DataFrame:
    """Well-known changes that were tested and are no hit, with the user's most significant row for each."""
    agreed = signature["direction"].isin([INCREASE, DECREASE]) & (signature[["up", "down"]].max(axis=1) >= WELL_KNOWN)
    hits = tested[tested["hit"]]
    # One unnamed member of a family is no test of that family.
    rest = tested[
        (tested["whole"] | (tested["rank"] != "family")) & ~tested["taxon"].isin([*hits["taxon"], *hits["genus"]])
    ]
    best = rest.sort_values([own for own in ("q", "p") if own in rest]).drop_duplicates("taxon").set_index("taxon")
    columns = ["microbe", "rank", "direction", "up", "down", "generic", "studies"]
    mine = best.reindex(columns=["effect", "q", "direction"]).add_prefix("your_")
    return signature.loc[agreed, columns].join(mine, how="inner").reset_index(drop=True)


def _overall(table: pd.DataFrame) -> dict[str, Any]:
    """A sign test over the taxa with a clear direction. Several features of one genus count once."""
    decided = table[table["verdict"].isin([REPLICATES, CONTRADICTS])]
    lead = (decided["verdict"] == REPLICATES).groupby(decided["genus"].fillna(decided["taxon"])).mean()
    agree, disagree = int((lead > 0.5).sum()), int((lead < 0.5).sum())
    p = float(binomial_tail(agree, agree + disagree, 0.5))
    flipped = bool(binomial_tail(disagree, agree + disagree, 0.5) < 0.05)
    return {"agree": agree, "disagree": disagree, "p": p, "flipped": flipped}


def _in_words(table: pd.DataFrame, overall: dict[str, Any], missed: list[str]) -> str:
    counts = ", ".join(f"{verdict} {n}" for verdict in VERDICTS if (n := (table["verdict"] == verdict).sum()))
    told = f"Of {len(table)} hits: {counts}." if len(table) else "There is no hit."
    if decided := overall["agree"] + overall["disagree"]:
        told += f" {overall['agree']} of {decided} taxa go the literature's way (sign test, p = {overall['p']:.2g})."
    if missed:
        told += f" Well known, tested and not found: {', '.join(missed[:8])}" + (", and more." if missed[8:] else ".")
    return told


def compared(
    results: pd.DataFrame, disease: str, data: Associations, filters: Filters, without: Papers
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tables of `compare` and of `not_found`."""
    choice, known = data.ask(disease), literature(data, filters)
    left_out = named_papers(without, known.data)
    signature = evidence(known, choice, left_out)
    if not signature["direction"].isin([INCREASE, DECREASE]).any():
        raise UserError(f"{data.name} has no direction for {choice.name} with {filters}, so nothing can be compared.")
    tested = _placed(results.reset_index(drop=True), known)
    hits = tested[tested["hit"]].reset_index(drop=True)
    own, of_genus = (signature.reindex(hits[column]).reset_index(drop=True) for column in ("taxon", "genus"))

    table = hits[["microbe", "rank", "direction"]].copy()
    table["verdict"] = _verdicts(hits["direction"], own["direction"], hits["taxon"] != "")
    table[_COUNTS] = own[_COUNTS].fillna(0).astype(int)
    others = other_diseases(known.leanings_of_others(choice, left_out), pd.Index(hits["taxon"].unique()))
    table["generic"] = hits["taxon"].map(others["generic"]) == hits["direction"]
    table[["fdr", "participants"]], table["studies"] = own[["fdr", "participants"]], own["studies"].fillna("")
    has_genus = hits["genus"].notna()
    table["genus_verdict"] = pd.Series(_verdicts(hits["direction"], of_genus["direction"], has_genus)).where(has_genus)
    for side in ("up", "down"):
        table[f"genus_{side}"] = of_genus[side].fillna(0).where(has_genus).astype("Int64")
    table["genus_studies"] = of_genus["studies"]
    # "New" under these filters may still be known from another site, or from records that name none.
    everywhere = known.reported_anywhere(choice, left_out)
    table["known_elsewhere"] = (table["verdict"] == NEW) & hits["taxon"].isin(everywhere)
    table = table.join(hits[[own for own in ("effect", "q", "match", "given", "feature") if own in hits]])

    overall, missed = _overall(table.join(hits[["taxon", "genus"]])), _not_found(tested, signature)
    place = table["verdict"].map(VERDICTS.index).astype(int)
    order = table.assign(place=place, papers=-table["up"] - table["down"]).sort_values(["place", "papers", "microbe"])
    table = data.stamp(table.loc[order.index].reset_index(drop=True).assign(disease=choice.name))
    told = f"{choice.told(disease)} From {data.title}, {filters}. {_in_words(table, overall, list(missed['microbe']))}"
    table.attrs = overall | {"not_found": list(missed["microbe"]), "told": told}
    return table, data.stamp(missed.assign(disease=choice.name))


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
    data: Associations | str = "combined",
    **options: Any,
) -> pd.DataFrame:
    """A row for each of your hits, with its `verdict` against the disease's signature.

    It "replicates" or "contradicts" what over two thirds of the papers report, is "disputed" where they conflict, "new"
    where none reports it, or "unresolved" if its name is.

    Parameters
    ----------
    results : str or Path or DataFrame
        A table from `read_results`, or a file for it to read.
    disease : str
        A name, synonym, abbreviation or MeSH identifier.
    site : str, optional
        A group of body sites, such as "gut" or "mouth".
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
    **options
        Passed to `read_results`.

    Returns
    -------
    DataFrame
        A species also gets its genus's evidence, in the columns `genus_...`. `.attrs` has the overall test, and `told`
        in words.

    Examples
    --------
    >>> mine = pd.DataFrame({"taxon": ["Fusobacterium"], "log2FC": [2.1], "q": [0.001]})
    >>> mda.compare(mine, "colorectal cancer", site="gut")["verdict"].tolist()
    ['replicates']
    """
    filters = Filters(site, assay, since, until, min_cases)
    table = compared(as_results(results, **options), disease, dataset(data), filters, without)[0]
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
    data: Associations | str = "combined",
    **options: Any,
) -> pd.DataFrame:
    """The changes that three or more papers agree on, which you tested and did not find.

    Parameters
    ----------
    results : str or Path or DataFrame
        A table from `read_results`, or a file for it to read.
    disease : str
        A name, synonym, abbreviation or MeSH identifier.
    site : str, optional
        A group of body sites, such as "gut" or "mouth".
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
    **options
        Passed to `read_results`.

    Returns
    -------
    DataFrame
        A row for each such taxon, with your effect beside the votes.

    Examples
    --------
    >>> mine = pd.DataFrame({"taxon": ["Fusobacterium", "Dorea"], "log2FC": [0.1, 2], "q": [0.9, 0.01]})
    >>> mda.not_found(mine, "colorectal cancer", site="gut")["microbe"].tolist()
    ['Fusobacterium']
    """
    filters = Filters(site, assay, since, until, min_cases)
    return compared(as_results(results, **options), disease, dataset(data), filters, without)[1]
