"""A result file as one table: each taxon's effect in patients, and whether it is a hit."""

import logging
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from mdalib.errors import UserError, choose, how, unknown
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.evidence.provenance import Ledger
from mdalib.limits import MOST_MICROBES
from mdalib.names import lineages, taxa
from mdalib.sources.catalogue import parse_options
from mdalib.sources.files.roles import Options, checked_threshold
from mdalib.sources.results.effects import LEFSE_HEADER, effects, is_header
from mdalib.sources.results.groups import Groups
from mdalib.tables import files
from mdalib.tables.cells import as_text, each, header_key, is_missing, number
from mdalib.tables.sheets import Sheet, Table, from_frame

Source: TypeAlias = str | Path | pd.DataFrame
MOST_ROWS = 10 * MOST_MICROBES  # a row for each taxon and term
_SETTINGS = ("term", "cases", "controls", "positive", "threshold", "sheet", "separator")
_ROLES = ("microbe", "effect", "ratio", "q", "p", "direction", "raised_in", "association")
_NAMES = ("name", "otu", "asv", "id", "featureid", "rowname", "x", "unnamed0", "index", "clade", "cladename", "")


def _is_lefse(row: list[str]) -> bool:
    """LEfSe writes no header: a name, a mean, the class and score of a hit, and a p-value or a dash."""
    return len(row) == 5 and number(row[1]) is not None and (row[4] == "-" or number(row[4]) is not None)


def _header(sheet: Sheet, options: Options) -> int | None:
    if all(map(_is_lefse, sheet.head)):
        return None
    return next((top for top, row in enumerate(sheet.head) if is_header(row, options)), None)


def _table(sheets: dict[str, Sheet], options: Options, chosen: bool) -> Table:
    tables = [title for title, sheet in sheets.items() if _header(sheet, options) is not None]
    if len(tables) > 1 and not chosen:
        listed = ", ".join(map(repr, tables))
        raise UserError(f"There are results on the sheets {listed}; choose one with {how('sheet', tables[0])}.")
    sheet = sheets[tables[0] if tables and not chosen else next(iter(sheets))]
    if any(line > MOST_ROWS for line, _ in sheet.rows()):
        raise UserError(f"{sheet.label} is past the limit of {MOST_ROWS:,} rows; keep one term, or one rank.")
    if (top := _header(sheet, options)) is not None:
        return sheet.table(top, bool(sheet.lacks_corner(top)))
    if not all(map(_is_lefse, sheet.head)):
        listed = ", ".join(map(repr, sheet.head[0][:8]))
        raise UserError(
            f"Found no effects or q-values in {sheet.label}, among {listed}; "
            f"name them with {how('effect', 'COLUMN')} and q='COLUMN'."
        )
    rows = sheet.rows if sheet.frame is None else lambda: enumerate(sheet.frame.to_numpy(object, na_value=""), 1)
    return Sheet(sheet.label, lambda: iter([(0, LEFSE_HEADER), *rows()])).table(0)


def _names(table: Table, options: Options) -> tuple[pd.DataFrame, str]:
    """Each row's name as `given`, and its `feature` where another column identifies it; and where they are from."""
    header, keys = table.header, [header_key(title) for title in table.header]
    named, ranks = options.candidates(header, "microbe"), options.rank_columns(header)
    if "microbe" in options.columns and not named:
        raise unknown("column", options.columns["microbe"], header)
    lineage = [] if "microbe" in options.columns else options.candidates(header, "lineage")
    spare = [keys.index(own) for own in _NAMES if own in keys]
    cells = {at: each(table.body[at], as_text) for at in {0, *named, *lineage, *spare, *ranks.values()}}
    if len(ranks) > 1 and not lineage:
        by_rank = pd.DataFrame({rank: cells[at].replace("NA", "") for rank, at in ranks.items()}).to_dict("records")
        given = pd.Series([lineages.joined(row) for row in by_rank], table.body.index)
        if named:  # a species beside the ranks down to its genus
            deeper = each(cells[named[0]], lambda name: bool(re.fullmatch(r"[A-Z][a-z]+[ _][a-z]{3,}", str(name))))
            given = given.mask(deeper.astype(bool), cells[named[0]])
        place, origin = None, "the columns " + ", ".join(header[at] for at in ranks.values())
    elif found := [*lineage, *named, *ranks.values(), *spare]:
        place, given, origin = found[0], cells[found[0]], repr(header[found[0]] or "the row names")
    else:
        raise table.error(table.line, f"there is no column of taxa; name it with {how('microbe', 'COLUMN')}.")
    names = pd.DataFrame({"given": given})
    if place != 0 and 0 not in ranks.values() and (0 in (*named, *spare) or re.search("asv|otu|id$", keys[0])):
        names["feature"] = cells[0]
    return names, origin


def _best_model(rows: pd.DataFrame, ledger: Ledger) -> pd.DataFrame:
    """MaAsLin3 tests a taxon's abundance and its prevalence. The surer one stays, or both if they are opposite hits."""
    rows = rows.sort_values(["q", "p"], kind="stable")
    repeats = rows.duplicated("given") & (~rows["hit"] | rows.duplicated(["given", "direction"]))
    ledger.add("rows", "merged", "a taxon's less significant model", repeats.sum())
    return rows[~repeats].sort_index()


def read_results(
    source: Source,
    term: str | None = None,
    *,
    cases: str | None = None,
    controls: str | None = None,
    positive: str | None = None,
    threshold: float | str = 0.05,
    sheet: str | None = None,
    separator: str | None = None,
    **columns: str,
) -> pd.DataFrame:
    """Read MaAsLin, ANCOM-BC, DESeq2, edgeR, LinDA, ALDEx2 or LEfSe results, or any table of taxon, effect and q.

    Parameters
    ----------
    source : str or Path or DataFrame
        The file, or a DataFrame.
    term : str, optional
        Which of a model's terms is the disease.
    cases : str, optional
        The name of the patients' group, where the names do not say.
    controls : str, optional
        The name of the controls' group.
    positive : str, optional
        "controls" turns round a table that names no group.
    threshold : float or str, default 0.05
        A hit has a q-value below this.
    sheet : str, optional
        The sheet of a workbook that has several.
    separator : str, optional
        The mark between cells, if it cannot be told.
    **columns
        The column for any role, as in `effect="beta"`.

    Returns
    -------
    DataFrame
        A row for each tested taxon: `given`, `microbe`, `rank`, `effect`, `p`, `q`, `direction` and `hit`. An effect
        above 0 is raised in patients. `.attrs["understood"]` says how it was read.

    Examples
    --------
    >>> table = pd.DataFrame({"taxon": ["Dorea", "Rothia"], "log2FC": [-1.5, 0.2], "q": [0.01, 0.7]})
    >>> mda.read_results(table)["hit"].tolist()
    [True, False]
    """
    level = checked_threshold(threshold)
    if positive not in (None, "cases", "controls"):
        raise UserError(f"positive must be 'cases' or 'controls', not {positive!r}.")
    options = Options({choose("option", role, (*_ROLES, *_SETTINGS)): str(own) for role, own in columns.items()})
    sheets = {"": from_frame(source)} if isinstance(source, pd.DataFrame) else files.sheets(source, sheet, separator)
    table, ledger = _table(sheets, options, bool(sheet)), Ledger()
    names, origin = _names(table, options)
    is_remark = table.body.notna().mul(table.body != "").sum(axis=1) <= 1
    body = ledger.drop(table.body, is_remark | (table.body == table.header).all(axis=1), "a remark or a heading")
    if body.empty:
        raise table.error(table.line, "there is a header but no result under it.")
    named = [None if own is None else as_text(own) for own in (cases, controls)]
    groups = Groups(table.label, named[0], named[1], positive)
    found = effects(replace(table, body=body), term, groups, options, ledger)

    rows = found.rows.join(names)
    rows = ledger.drop(rows, each(rows["given"], is_missing).astype(bool), "the name is missing")
    if rows.empty:
        raise table.error(table.line, f"no row is left. {ledger.line()}")
    test = next((role for role in ("q", "p") if role in found.columns), None)
    rows["direction"] = np.sign(rows["effect"]).map({1: INCREASE, -1: DECREASE}).astype("str")
    rows["hit"] = rows["direction"].notna() & rows["passed"] & (rows[test] < level if test else True)
    if {"model", "metadata"} <= set(table.header):
        rows = _best_model(rows, ledger)
    resolved = taxa.resolve_taxa(rows["given"]).set_axis(rows.index)
    rows = rows.join(resolved[["microbe", "rank", "match"]])
    order = ["given", "microbe", "rank", "effect", "p", "q", "direction", "hit", "match", "feature"]
    results = rows[[column for column in order if column in rows]].astype({"given": "str"}).reset_index(drop=True)

    rule = f"{found.columns[test]!r} below {level:g}" if test else "every row with a direction"
    if test == "p":
        rule += ", which is not adjusted for multiple tests"
    if "association" in found.columns:
        rule += f", and {found.columns['association']!r}"
    effect = f", effects from {found.columns['effect']!r}" if found.columns["effect"] else ""
    results.attrs["understood"] = " ".join(
        [
            f"Read {table.label}, with taxa from {origin}{effect}.",
            found.told,
            f"{results['hit'].sum():,} of {len(results):,} rows are hits: {rule}.",
            ledger.line(),
        ]
    ).strip()
    logging.getLogger("mdalib").info("%s", results.attrs["understood"])
    return results


def as_results(source: Source, **options: Any) -> pd.DataFrame:
    """A table from `read_results`, perhaps filtered or saved since; or what it reads, as `FILE::option=value`."""
    if not isinstance(source, pd.DataFrame):
        path, _, typed = str(source).partition("::")
        return read_results(path, **parse_options(typed) | options)
    if not {"given", "effect", "direction", "hit"} <= set(source.columns):
        return read_results(source, **options)
    if options:
        raise UserError(f"These results are already read; give {next(iter(options))}= to read_results.")
    if (source["effect"] * source["direction"].map({INCREASE: 1, DECREASE: -1}).astype(float) < 0).any():
        raise UserError("The results' `effect` and `direction` disagree; to turn them round, read them with positive=.")
    return source
