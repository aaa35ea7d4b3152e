"""Which diseases a list of microbes resembles."""

import logging
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import scipy

from mdalib import storage, text
from mdalib.errors import UserError, choose
from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.evidence.literature import Filters, Literature, Papers, literature, named_papers
from mdalib.names.asking import microbes_in
from mdalib.signatures.known import directions
from mdalib.signatures.likelihood import profiles, resemblance
from mdalib.sources.catalogue import dataset
from mdalib.sources.results import as_results
from mdalib.tables.cells import as_text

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
        hits = as_results(microbes).query("hit")
        return {way: hits.loc[hits["direction"] == way, "given"] for way in (INCREASE, DECREASE)}
    if microbes is not None:
        return {"": microbes}
    return {way: names for way, names in ((INCREASE, up), (DECREASE, down)) if names is not None}


def _overlaps(votes: pd.DataFrame, known: Literature, listed: pd.DataFrame) -> pd.DataFrame:
    """For each disease: how many taxa it has, which of the listed ones, and how many their popularity would give it."""
    pairs = votes[["disease", "microbe"]].drop_duplicates()
    shared = votes[votes["microbe"].isin(listed["microbe"])]
    shared = shared.merge(listed) if listed["direction"].any() else shared
    names = shared["microbe"].map(known.taxa["name"]).groupby(shared["disease"]).unique().map(sorted)
    table = pd.DataFrame({"overlap": names.map(len), "size": pairs.groupby("disease").size()})
    table["microbes"] = names.map("; ".join)
    popularity = shared.groupby("microbe")["disease"].nunique().to_numpy() / len(pairs)
    table["expected"] = (1 - np.exp(-np.outer(table["size"], popularity))).sum(axis=1)
    return table.fillna({"overlap": 0, "microbes": ""}).astype({"overlap": int})


def enrich(
    microbes: Names | pd.DataFrame | None = None,
    data: Associations | str = "combined",
    background: str | Names = "popularity",
    least: int = 5,
    *,
    up: Names | None = None,
    down: Names | None = None,
    site: str | None = None,
    without: Papers = None,
) -> pd.DataFrame:
    """The diseases whose papers a list resembles, the likeliest first, with their FDR.

    Parameters
    ----------
    microbes : list or DataFrame, optional
        Names, NCBI ids or lineages; or a table from `read_results`.
    data : Associations or str, default "combined"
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
        A group of body sites, such as "gut" or "mouth".
    without : list of int or str, optional
        PubMed ids of papers to leave out, such as your own.

    Returns
    -------
    DataFrame
        A row for each disease. `score` is the log-likelihood ratio of the list under its papers against all papers from
        the site.

    Examples
    --------
    >>> raised = ["Fusobacterium nucleatum", "Parvimonas micra", "Peptostreptococcus stomatis"]
    >>> found = mda.enrich(up=raised, site="gut")
    >>> found["disease"].iloc[0]
    'Colorectal Neoplasms'
    """
    data = dataset(data)
    known = literature(data, Filters(site))
    rows: list[tuple[str, str]] = []
    missing: list[str] = []
    for way, names in _lists(microbes, up, down).items():
        found, lacking = _matched(known, names)
        rows, missing = rows + [(taxon, way) for taxon in found], missing + lacking
    listed = pd.DataFrame(rows, columns=["microbe", "direction"])
    if listed.empty:
        raise UserError(f"None of the listed microbes is in {data.name}; names look like {data.microbes[0]!r}.")
    if missing:
        logging.getLogger("mdalib").warning("Left out, since %s does not have them: %s", data.name, ", ".join(missing))

    left_out = named_papers(without, known.data)
    kind = choose("background", background, ("popularity", "all")) if isinstance(background, str) else "given"
    if kind == "popularity":
        table = _by_votes(known, listed, least, left_out)
    else:
        reported = known.records[known.records["as_reported"] & ~known.records["study"].isin(left_out)]
        universe = {*listed["microbe"], *(_matched(known, background)[0] if kind == "given" else reported["microbe"])}
        table = _hypergeometric(reported, known, listed, least, universe)
        counted = "given microbes" if kind == "given" else "microbes"
        table["background"] = f"{len(universe):,} {counted} of {data.name}"
    columns = ["disease", "site", "score", "overlap", "expected", "size", "p", "fdr", "microbes", "background"]
    table = data.stamp(table[[column for column in columns if column in table]].reset_index(drop=True))
    table.attrs["unmatched"] = missing
    return table


def _tested(table: pd.DataFrame, least: int) -> pd.DataFrame:
    table = table[table["size"] >= least]
    if table.empty:
        raise UserError(f"No disease has {least} microbes in this background; lower `least`.")
    return table.assign(fdr=scipy.stats.false_discovery_control(table["p"]))


def _by_votes(known: Literature, listed: pd.DataFrame, least: int, without: list[str]) -> pd.DataFrame:
    """Each disease at the site where it fits the list best."""
    scores, site = resemblance(profiles(known, bool(listed["direction"].any())), listed, without)
    table = scores.sort_values(["score", "disease"], ascending=[False, True]).drop_duplicates("disease")
    # Bonferroni's correction for having chosen among a disease's sites, with half the weight on the list's own.
    choices = table["disease"].map(scores["disease"].value_counts())
    factor = np.select([choices == 1, table["site"] == site], [1, 2], 2 * choices)
    table["p"] = (table["p"] * factor).clip(upper=1)
    votes = known.votes[~known.votes["study"].isin(without)]
    table = table.join(_overlaps(votes, known, listed), on="disease")
    return _tested(table, least).assign(background=f"papers of {known.data.name} from {site}, by popularity")


def _hypergeometric(
    votes: pd.DataFrame, known: Literature, listed: pd.DataFrame, least: int, universe: set[str]
) -> pd.DataFrame:
    unsigned = listed.assign(direction="").drop_duplicates()
    table = _overlaps(votes[votes["microbe"].isin(universe)], known, unsigned).reset_index()
    table["expected"] = table["size"] * len(unsigned) / len(universe)
    table["p"] = scipy.stats.hypergeom.sf(table["overlap"] - 1, len(universe), table["size"], len(unsigned))
    return _tested(table, least).sort_values("p", kind="stable")


def export_gmt(
    path: str | Path,
    data: Associations | str = "combined",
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
    data : Associations or str, default "combined"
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
        known = literature(data, Filters(site))
        pairs = known.leanings.copy()
        pairs["ending"] = pd.Series(directions(pairs)).map({INCREASE: "_UP", DECREASE: "_DOWN"})
        pairs["microbe"] = pairs["microbe"].map(known.taxa["name"])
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
