"""The rows of a table of records: which are records, and which names each holds."""

import re

import pandas as pd

from mdalib.evidence.provenance import Ledger
from mdalib.names import lineages, lists
from mdalib.sources.files.roles import NAMES, NONE, ROW_NUMBERS, TOTAL, Options
from mdalib.sources.vocabulary import one_spelling
from mdalib.tables.cells import as_text, each
from mdalib.tables.questions import OpenQuestions, Question
from mdalib.tables.sheets import Sheet, Table

_NO_NAME = re.compile(r"|NA|(?i:#?n/a|nan|null|n\.d\.|not reported)")
_UNITS = re.compile(r"-|[(\[].*[)\]]")
_RULE = re.compile(r":?-{2,}:?")  # under a Markdown table's header


def has_row_names(sheet: Sheet, top: int, options: Options) -> bool:
    """Whether the rows start with R's row numbers, over which the header has no cell."""
    extra, header = sheet.lacks_corner(top), sheet.head[top]
    if options.row_names is not None or extra is False:
        return bool(options.row_names)
    firsts = [row[0] for row in sheet.head[top + 1 :] if any(row[1:])]
    if not all(map(str.isdecimal, firsts)) or (extra is None and ROW_NUMBERS.fullmatch(header[0])):
        return False
    if extra is None and 0 not in (place for side in NAMES for place in options.candidates(header, side)):
        if firsts[0] != "1":
            return False
        choices = {"the first only numbers the rows": {"row_names": "yes"}, "it does not": {"row_names": "no"}}
        raise OpenQuestions(sheet.label, [Question("each row has one cell more than the header", choices)])
    return True


def from_ranks(table: Table, ranks: dict[str, int]) -> pd.Series:
    """Each row's lineage, from a column for each rank; or its name, if there is one such column."""
    cells = pd.DataFrame({rank: each(table.body[place], as_text) for rank, place in ranks.items()})
    if len(ranks) == 1:
        return cells.iloc[:, 0]
    return pd.Series([lineages.joined(row) for row in cells.replace("NA", "").to_dict("records")], cells.index)


def record_lines(table: Table, names: pd.DataFrame, options: Options, ledger: Ledger) -> pd.Index:
    """The lines that are records, not remarks, totals or headings."""
    names = names[[side for side in NAMES if side in names]]
    incomplete = table.body[(names == "").any(axis=1)]
    last_record, remarks = names.index.difference(incomplete.index).max(), []
    for line, row in incomplete.iterrows():
        cells = [as_text(cell) for cell in row.dropna() if as_text(cell)] or [""]
        # A last row with one cell is a footnote, unless that cell is a name from above.
        footnote = len(cells) == 1 and line > last_record and (names == cells[0]).sum(axis=None) <= 1
        units = line == names.index[0] and all(map(_UNITS.fullmatch, cells))
        if footnote or units or cells[0][:1] in ("", "#") or TOTAL.fullmatch(cells[0]):
            ledger.add("rows", "dropped", f"line {line} is a remark or a total: {cells[0][:40]!r}", 1)
            remarks.append(line)
            table.remarks.append(cells[0])
    names = names.drop(remarks)

    def matching(pattern: re.Pattern[str]) -> pd.DataFrame:
        return names.apply(each, read=pattern.fullmatch).notna()

    names = ledger.drop(names, matching(TOTAL).any(axis=1), "a total")
    heading = names.isin(table.header).all(axis=1) | matching(_RULE).all(axis=1)
    names = ledger.drop(names, heading, "a repeat of the header, or a rule under it")
    lacking = names == "" if options.missing == "name" else matching(_NO_NAME)
    if options.missing != "drop" and lacking.any(axis=None):
        line = lacking.any(axis=1).idxmax()
        side = lacking.loc[line].idxmax()
        choices = {"such rows are to be left out": {"missing": "drop"}}
        choices |= {f"{names.at[line, side]!r} is a name": {"missing": "name"}} if names.at[line, side] else {}
        table.ask(f"the {side} is missing", choices, line)
    return ledger.drop(names, lacking.any(axis=1), "a name is missing").index


def each_name(table: Table, records: pd.DataFrame, side: str, options: Options, ledger: Ledger) -> pd.DataFrame:
    """A row for each name in a cell, under one spelling."""
    if options.lists is None:
        for line, name in records[side].drop_duplicates().items():
            if mark := lists.separator(name, side):
                choices = {"it is several": {"lists": mark}, "it is one": {"lists": NONE}}
                table.ask(f"{name!r} looks like several {side}s", choices, line)
                break
    elif options.lists != NONE:
        split = each(records[side], lambda name: lists.split(str(name), side, options.lists or ""))
        ledger.add("rows", "split", f"several {side}s in one cell", (split.map(len) > 1).sum())
        records = records.assign(**{side: split}).explode(side)
    spelt = one_spelling(records[side])
    ledger.add(f"{side} names", "merged", "differ only in case", records[side].nunique() - spelt.nunique())
    return records.assign(**{side: spelt})
