"""Which diseases a list of microbes resembles."""

import logging
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import scipy

from mdalib import storage, text
from mdalib.errors import UserError, choose
from mdalib.evidence.answers import Answer
from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.evidence.literature import Literature
from mdalib.evidence.selection import Papers, Selection
from mdalib.evidence.votes import count
from mdalib.names import sites
from mdalib.names.asking import microbes_in
from mdalib.signatures import likelihood
from mdalib.sources import drugs
from mdalib.sources.catalogue import CURRENT, dataset
from mdalib.sources.results import as_results
from mdalib.sources.results.reader import assumptions
from mdalib.tables.cells import as_text

COLUMNS = ["disease", "kind", "site", "score", "overlap", "expected", "size", "p", "fdr", "microbes", "background"]
SHOWN = ["disease", "kind", "site", "score", "overlap", "fdr", "microbes", "studies"]
Names = Iterable[str | int]


def _matched(known: Literature, names: Names) -> tuple[list[str], list[str]]:
    """The taxa of the data that the names mean, and the names that mean none."""
    typed = [as_text(name) for name in ([names] if isinstance(names, str) else names) if pd.notna(name)]
    typed, taxa = [name for name in typed if name], known.taxa.index
    found = microbes_in(pd.Series(taxa, known.taxa["name"]), typed, widen=True) if typed else []
    matched = dict.fromkeys(taxa[places[0]] for places in found if len(places))
    return list(matched), [name for name, places in zip(typed, found, strict=True) if not len(places)]


def _lists(microbes: Names | pd.DataFrame | None, up: Names | None, down: Names | None) -> dict[str, Names]:
    """The names under each direction; under "" if they have none."""
    if (microbes is None) == (up is None and down is None):
        raise UserError("Give one list of microbes, or the lists up= and down=, or a table from read_results.")
    if isinstance(microbes, pd.DataFrame):
        hits = microbes.query("hit")
        return {way: hits.loc[hits["direction"] == way, "given"] for way in (INCREASE, DECREASE)}
    if microbes is not None:
        return {"": microbes}
    return {way: names for way, names in ((INCREASE, up), (DECREASE, down)) if names is not None}


def _overlaps(votes: pd.DataFrame, known: Literature, listed: pd.Series) -> pd.DataFrame:
    """For each disease with a listed item: its number of taxa, the listed ones, and their papers."""
    pairs = votes[["disease", "microbe"]].drop_duplicates()
    shared = votes[votes["item"].isin(listed)]
    names = shared["microbe"].map(known.taxa["name"]).groupby(shared["disease"]).unique().map(sorted)
    table = pd.DataFrame({"overlap": names.map(len), "microbes": names.map("; ".join)}).astype({"overlap": int})
    table["size"] = pairs.groupby("disease").size().reindex(table.index)
    # How many of the listed taxa their popularity alone would give it.
    popularity = shared.groupby("microbe")["disease"].nunique().to_numpy() / len(pairs)
    table["expected"] = (1 - np.exp(-np.outer(table["size"], popularity))).sum(axis=1)
    studies = shared["study"].fillna("").groupby(shared["disease"]).unique()
    return table.assign(studies=studies.map(lambda each: "; ".join(sorted(filter(None, each)))))


def enrich(
    microbes: Names | pd.DataFrame | None = None,
    data: Associations | str = CURRENT,
    background: str | Names = "popularity",
    least: int = 5,
    *,
    up: Names | None = None,
    down: Names | None = None,
    site: str | None = None,
    without: Papers = None,
) -> Answer:
    """The diseases and drugs that a list resembles, the likeliest first, with their FDR.

    Parameters
    ----------
    microbes : list or DataFrame, optional
        Names, NCBI ids or lineages; or a table from `read_results`.
    data : Associations or str, default "current"
        The table of associations, or its name.
    background : str or list, default "popularity"
        "popularity" compares with lists of equally popular taxa. "all", or a list of the taxa that were measured, gives
        the usual hypergeometric test, which ignores signs and votes.
    least : int, default 5
        Diseases with fewer taxa are not tested.
    up : list, optional
        The taxa that are raised, in place of `microbes`.
    down : list, optional
        Those that are lowered.
    site : str, optional
        A group of body sites, a specimen, or "all". By default it is the site that the taxa are most typical of.
    without : list of int or str, optional
        PubMed ids or DOIs of papers to leave out, such as your own, with all others on the same people.

    Returns
    -------
    Answer
        A row for each disease or drug that shares a taxon with the list. `score` is the log-likelihood ratio of the
        list under its papers against all papers from the site.

    Examples
    --------
    >>> raised = ["Fusobacterium nucleatum", "Parvimonas micra", "Peptostreptococcus stomatis"]
    >>> found = mda.enrich(up=raised, site="gut")
    >>> found["disease"].iloc[0]
    'Colorectal Neoplasms'
    """
    data = dataset(data)
    microbes = as_results(microbes) if isinstance(microbes, pd.DataFrame | Path) else microbes
    selection = Selection(data, site=site, without=without)
    known = selection.literature
    items: list[str] = []
    missing: list[str] = []
    for way, names in _lists(microbes, up, down).items():
        found, lacking = _matched(known, names)
        items, missing = items + [f"{taxon} {way}" for taxon in found], missing + lacking
    if not items:
        raise UserError(f"None of the listed microbes is in {data.name}; names look like {data.microbes[0]!r}.")
    listed, signed = pd.Series(items), microbes is None or isinstance(microbes, pd.DataFrame)
    notes = assumptions(microbes) if isinstance(microbes, pd.DataFrame) else []
    notes.append(f"The list has {text.counted(len(listed), 'microbe')} with a record in {data.name}.")
    if missing:
        notes.append(f"Left out, since {data.name} does not have them: {', '.join(missing)}")
        logging.getLogger("mdalib").warning(notes[-1])

    kind = choose("background", background, ("popularity", "all")) if isinstance(background, str) else "given"
    if kind == "popularity" and not selection.filters.site and (not site or selection.filters.specimen):
        votes = likelihood.weighted_votes(known, selection.filters, True, signed)
        if likeliest := likelihood.likeliest_site(votes[~votes["study"].isin(selection.without)], listed):
            selection = Selection(data, site=f"{likeliest} {site or ''}", without=without)
            notes.append(
                f"The taxa are most typical of {sites.in_words(likeliest)}; name another site if that is wrong."
            )
    if kind == "popularity":
        # Drugs bring the mouth's taxa into the gut, so a list that only looks oral may be a drug's.
        drugs_site = "gut" if not site and selection.filters.site == "mouth" else selection.filters.site
        table = _by_votes(selection, listed, signed, drugs.changes(data, drugs_site))
    else:
        table = _hypergeometric(selection, listed, None if kind == "all" else _matched(known, background)[0])

    table = table[table["size"] >= least].reset_index()
    table = table.assign(fdr=scipy.stats.false_discovery_control(table["p"]), site=selection.filters.site or sites.ALL)
    table["site"] = table["site"].mask(table["kind"] == "drug", "gut")
    table = table[[*(column for column in COLUMNS if column in table), "studies"]]
    table.attrs["unmatched"] = missing
    tested = f"Only what has {least} or more taxa and shares one with the list is tested, and the FDR is over those."
    notes += selection.notes([tested])
    return selection.answer(table, SHOWN, notes)


def _by_votes(selection: Selection, listed: pd.Series, signed: bool, moved: pd.DataFrame) -> pd.DataFrame:
    known = selection.literature
    votes = likelihood.weighted_votes(known, selection.filters, False, signed)
    votes = votes[~votes["study"].isin(selection.without)]
    # Each group of patients in which a drug was studied is a list, as a paper is for a disease.
    moved = moved.rename(columns={"drug": "disease", "patients": "study"})
    moved = moved[moved["microbe"].isin(votes["microbe"])].assign(site="gut")
    moved = likelihood.with_weights(moved if signed else moved.assign(direction="")).assign(study=drugs.STUDY)

    table = _overlaps(pd.concat([votes, moved], ignore_index=True), known, listed)
    table = table.join(likelihood.resemblance(votes, moved, listed))
    table["kind"] = np.where(table.index.isin(moved["disease"]), "drug", "disease")
    if selection.filters.site != "gut":  # there, one shared taxon is no reason to name a drug
        table = table[(table["kind"] == "disease") | (2 * table["overlap"] >= len(listed))]
    table["background"] = f"{selection.filters} in {selection.data.name}, by popularity"
    return table.sort_values("score", ascending=False, kind="stable")


def _hypergeometric(selection: Selection, listed: pd.Series, measured: list[str] | None) -> pd.DataFrame:
    records = selection.records[selection.records["as_reported"]]
    taxa = listed.str.rsplit(" ", n=1).str[0].drop_duplicates()
    universe = {*taxa, *(records["microbe"] if measured is None else measured)}
    records = records[records["microbe"].isin(universe)]
    table = _overlaps(records.assign(item=records["microbe"]), selection.literature, taxa)
    table["expected"] = table["size"] * len(taxa) / len(universe)
    table["p"] = scipy.stats.hypergeom.sf(table["overlap"] - 1, len(universe), table["size"], len(taxa))
    counted = "microbes" if measured is None else "given microbes"
    table["background"] = f"{len(universe):,} {counted} of {selection.data.name}"
    return table.assign(kind="disease").sort_values("p", kind="stable")


def export_gmt(
    path: str | Path,
    data: Associations | str = CURRENT,
    least: int = 5,
    *,
    signed: bool = False,
    site: str | None = None,
) -> Path:
    """Write each disease's microbes as a GMT set: its name, its MeSH identifier, then the members.

    Parameters
    ----------
    path : str or Path
        The file to write.
    data : Associations or str, default "current"
        The table of associations, or its name.
    least : int, default 5
        Smaller sets are left out.
    signed : bool, default False
        Give each disease the sets NAME_UP and NAME_DOWN, of its signature's taxa that are not conflicting.
    site : str, optional
        A group of body sites, such as "gut" or "mouth".

    Returns
    -------
    Path
        The file.

    Examples
    --------
    >>> path = mda.export_gmt("sets.gmt", "hmdad")
    """
    data, lines = dataset(data), []
    if signed:
        selection = Selection(data, site=site)
        pairs = count(selection.votes_of_all_diseases(), ["disease", "microbe"])
        pairs["ending"] = pairs["direction"].map({INCREASE: "_UP", DECREASE: "_DOWN"})
        pairs["microbe"] = pairs["microbe"].map(selection.literature.taxa["name"])
    else:
        pairs = (data.at_site(site) if site else data).records.assign(ending="")
    for (disease, ending), members in pairs.groupby(["disease", "ending"])["microbe"].unique().items():
        identifier = data.disease_info["disease_id"].fillna("na")[disease]
        if data.versions:
            identifier = f"{identifier}; {data.title}"
        if len(members) >= least:
            cells = (disease + ending, identifier, *sorted(members))
            lines.append("\t".join(str(text.inert(cell)) for cell in cells) + "\n")
    storage.write_text(path, "".join(lines))
    return Path(path)
