"""A result file as one table: each taxon's effect in patients, and whether it is a hit."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from mdalib.errors import UserError
from mdalib.evidence.provenance import Ledger
from mdalib.limits import MOST_RESULTS
from mdalib.names import taxa
from mdalib.sources.catalogue import parse_options
from mdalib.sources.files.effects.groups import side_of
from mdalib.sources.files.effects.reader import ASSUMED, effects
from mdalib.sources.files.effects.reading import Reading, any_number
from mdalib.sources.files.roles import EFFECT_ROLES, Options, checked_options
from mdalib.sources.files.rows import record_lines
from mdalib.sources.files.signs import WAYS, YES, sign
from mdalib.sources.results import layout
from mdalib.tables import files
from mdalib.tables.cells import as_text, each, is_missing, number
from mdalib.tables.sheets import Table

Source: TypeAlias = str | Path | pd.DataFrame
_OPTIONS = ("term", "cases", "controls", "positive", "threshold", "sheet", "separator", "ignore", "microbe", "taxid")
_COLUMNS = ["given", "microbe", "rank", "effect", "p", "q", "direction", "hit", "tested", "match", "feature"]


def _best_model(rows: pd.DataFrame, ledger: Ledger) -> pd.DataFrame:
    """MaAsLin3 tests a taxon's abundance and its prevalence. The surer one stays, or both if they are opposite hits."""
    models = rows["p"].notna().groupby(rows["given"]).transform("sum")
    rows = rows.sort_values(["q", "p"], kind="stable")
    rows["p"] = -np.expm1(models * np.log1p(-rows["p"].clip(upper=1 - 1e-16)))  # its joint p, for the better of two
    repeats = rows.duplicated("given") & (~rows["hit"] | rows.duplicated(["given", "direction"]))
    ledger.add("rows", "merged", "a taxon's less significant model", repeats.sum())
    return rows[~repeats].sort_index()


def _consistent(results: pd.DataFrame) -> pd.DataFrame:
    """Results that were read earlier, unless an edit has since turned one of their two signs."""
    if (results["effect"] * results["direction"].map(WAYS).astype(float) < 0).any():
        raise UserError("The results' `effect` and `direction` disagree; to turn them round, read them with positive=.")
    return results


def _as_saved(table: Table) -> pd.DataFrame:
    """A table that `read_results` or `compare` gave, with its hits as they were."""
    cells = table.body.set_axis(table.header, axis=1)
    rows = pd.DataFrame(
        {name: each(cells[name], as_text) for name in ("given", "direction", "feature") if name in cells}
    )
    rows = rows.replace("", None).astype("str")
    for name in ("effect", "p", "q"):
        rows[name] = each(cells[name], any_number).astype(float) if name in cells else np.nan
    for name in ("hit", "tested"):
        rows[name] = each(cells[name], sign) == YES if name in cells else True
    return _consistent(rows)


def _result_lines(table: Table, names: pd.Series, origin: list[int], options: Options, ledger: Ledger) -> pd.Index:
    """The lines that are no remark, total or row of units. A heading among them may say how to read those below."""
    values = table.body[table.plain(table.body.columns.difference(origin))]
    is_empty = values.replace("", None).isna().all(axis=1)
    for line, heading in names[is_empty & ~is_empty[::-1].cummin()].head(50).items():
        words = re.findall(r"\w+", heading)
        if any(sign(word) in WAYS or side_of(word) for word in words) and heading not in (options.ignore or ()):
            problem = f"{heading!r} may be a heading for the rows below, which a column must say instead"
            table.ask(problem, {"it is only a remark": {"ignore": heading}}, line)
    has_numbers = table.body.head(2).map(number).notna().any(axis=1)
    is_units = has_numbers.tolist() == [False, True] and not taxa.resolve(names.iloc[0]).taxon
    is_empty.iloc[:1] |= is_units and not table.body.iloc[0].map(is_missing).any()
    return record_lines(table, pd.DataFrame({"microbe": names.mask(is_empty, "")}), options, ledger)


def _as_a_tool_wrote_it(table: Table, options: Options) -> tuple[pd.DataFrame, list[str]]:
    """The rows, and some sentences on how they were read."""
    ledger = Ledger()
    names, origin, free = layout.names(table, options)
    lines = _result_lines(table, names["given"], origin, options, ledger)
    if lines.empty:
        raise table.error(table.line, "there is a header but no result under it.")
    reading = Reading(replace(table, body=table.body.loc[lines]), options, ledger, free, None)
    models = [at for at in reading.titled("model", "association") if set(reading.sample(at)) <= layout.MODELS]
    reading.account_for(models)
    found = effects(reading, names["given"] + names.get("feature", ""))
    is_offered = any({"raised_in", "direction"} & set(way) for own in table.questions for way in own.choices.values())
    if not (reading.has_numbers() or reading.is_stated or "direction" in found.places or is_offered):
        table.ask("there is no column of effects", reading.could_be("effect") | reading.could_be("raised_in"))
    table.settle()

    rows = found.rows.join(names).assign(hit=found.rows["significant"] & found.rows["direction"].notna())
    rows = _best_model(rows, ledger) if models else rows
    titles = {role: repr(reading.title(place)) for role, place in found.places.items()}
    test = next((role for role in "qp" if role in titles), None)
    rule = f"{titles[test]} below {options.threshold:g}" if test else "every row with a direction"
    if test == "p" or (len(rows) > 5 and rows["q"].equals(rows["p"]) and test):
        rule += ", which is not adjusted for multiple tests"
    rule += f", and {titles['association']}" if "association" in titles else ""
    effect = "".join(f", effects from {titles[role]}" for role in ("effect", "ratio", "size") if role in titles)
    read = f"Read {table.label}, with taxa from {', '.join(repr(reading.title(place)) for place in origin)}{effect}."
    return rows, [found.sign, read, f"{rows['hit'].sum():,} of {len(rows):,} rows are hits: {rule}.", ledger.line()]


def read_results(
    source: Source,
    term: str | None = None,
    *,
    cases: str | None = None,
    controls: str | None = None,
    positive: str | None = None,
    threshold: float | str | None = None,
    ignore: str | Sequence[str] | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    **columns: str,
) -> pd.DataFrame:
    """Read MaAsLin, ANCOM-BC, DESeq2, edgeR, LinDA, ALDEx2 or LEfSe results, or any table of taxon, effect and q.

    Parameters
    ----------
    source : str or Path or DataFrame
        The file, QIIME 2's artifact or folder, or a DataFrame.
    term : str, optional
        Which comparison to read: a model's term, a contrast, or a value of a column such as the site.
    cases : str, optional
        The name of the patients' group, where the names do not say.
    controls : str, optional
        The name of the controls' group.
    positive : str, optional
        "controls" turns round a table that names no group.
    threshold : float or str, optional
        A hit has a q-value below this, by default 0.05. A table that mdalib saved keeps its own hits.
    ignore : str or list of str, optional
        Columns to leave out.
    sheet : str, optional
        The sheet of a workbook that has several.
    separator : str, optional
        The mark between cells, if it cannot be told.
    **columns
        The column for any role, as in `effect="beta"`.

    Returns
    -------
    DataFrame
        A row for each taxon: `given`, `microbe`, `rank`, `effect`, `p`, `q`, `direction`, `hit` and `tested`.
        An effect above 0 is raised in patients. `.attrs["understood"]` says how it was read.

    Examples
    --------
    >>> table = pd.DataFrame({"taxon": ["Dorea", "Rothia"], "log2FC": [-1.5, 0.2], "q": [0.01, 0.7]})
    >>> mda.read_results(table)["hit"].tolist()
    [True, False]
    """
    given: dict[str, Any] = {"term": term, "cases": cases, "controls": controls, "positive": positive, "ignore": ignore}
    level = 0.05 if threshold is None else threshold
    options = checked_options(columns, (*_OPTIONS, *EFFECT_ROLES), **given, threshold=level, missing="drop")
    table = layout.table(files.sheets(source, sheet, separator, most_rows=MOST_RESULTS), options, bool(sheet))
    is_ours = {"given", "effect", "direction"} <= set(table.header) and {"hit", "verdict"} & set(table.header)
    if is_ours and not (columns or threshold or any(given.values())):
        rows, sentences = _as_saved(table), [f"Read {table.label} as mdalib saved it, with its hits as they were."]
    else:
        if is_ours:  # its hits hold until another threshold is asked for
            ours = {"microbe": "given"} | ({"association": "hit"} if not threshold and "hit" in table.header else {})
            rest = tuple(set(table.header) - {"given", "effect", "p", "q", "feature", *ours.values()})
            options = replace(
                options, columns=ours | options.columns, ignore=rest, threshold=options.threshold if threshold else 1
            )
        rows, sentences = _as_a_tool_wrote_it(table, options)
    rows = rows.join(taxa.resolve_taxa(rows["given"]).set_axis(rows.index)[["microbe", "rank", "match"]])
    results = rows[[column for column in _COLUMNS if column in rows]].astype({"given": "str"}).reset_index(drop=True)
    results.attrs["understood"] = " ".join(filter(None, sentences))
    logging.getLogger("mdalib").info("%s", results.attrs["understood"])
    return results


def assumptions(results: pd.DataFrame) -> list[str]:
    """What the reader could not tell from the table. An answer says so before all else."""
    return [ASSUMED] if results.attrs.get("understood", "").startswith(ASSUMED) else []


def as_results(source: Source, **options: Any) -> pd.DataFrame:
    """A table from `read_results`, perhaps filtered or saved since; or what it reads, as `FILE::option=value`."""
    if not isinstance(source, pd.DataFrame):
        path, _, typed = str(source).partition("::")
        return read_results(path, **parse_options(typed) | options)
    if not {"given", "effect", "direction", "hit"} <= set(source.columns):
        return read_results(source, **options)
    if options:
        raise UserError(f"These results are already read; give {next(iter(options))}= to read_results.")
    return _consistent(source)
