"""A table with a row for each report."""

import re
from dataclasses import replace

import pandas as pd

from mdalib.errors import UserError, how
from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import DECREASE, INCREASE, STANDARD, WHOLE_NUMBERS
from mdalib.evidence.contrasts import details_in
from mdalib.evidence.provenance import Ledger
from mdalib.names import lineages, lists, taxa
from mdalib.names.ranks import LETTERS
from mdalib.sources.files import changes
from mdalib.sources.files.roles import NAMES, NONE, VAGUE, Options, key
from mdalib.sources.files.signs import NO, sign
from mdalib.sources.vocabulary import one_spelling
from mdalib.tables.cells import as_text, as_written, each, is_missing, number, whole_number
from mdalib.tables.sheets import Sheet, Table

TOTAL = re.compile(r"(?i)(grand |sub-?)?(totals?|sum):?")
ROW_NUMBERS = re.compile(r"(?i)|unnamed:? ?\d+|\.\.\.1|x|#|no\.?|nr\.?|s\.? ?no\.?|n|id|index|row|number")
_FITS = {
    "direction": lambda cell: number(cell) is None and sign(cell) in (INCREASE, DECREASE),
    "association": lambda cell: sign(cell) in (NO, DECREASE),
    "effect": lambda cell: number(cell) is not None,
    "rank": lambda cell: str(cell).casefold() in LETTERS,
}
_DETAILS = {"ncase": "cases", "case": "cases", "ncontrol": "controls", "control": "controls", "assay": "assay"}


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
        raise UserError(
            f"{sheet.label}: each row has one cell more than the header; if the first only numbers the rows, give "
            f"{how('row_names', 'yes')}, and if not, row_names='no'."
        )
    return True


def _places(table: Table, options: Options) -> dict[str, int]:
    places = options.places(table.header, table.label)
    for role in (role for role in VAGUE if role not in places):
        free = [place for place in options.candidates(table.header, role, VAGUE) if place not in places.values()]
        fitting = [place for place in free if each(table.body[place], _FITS[role]).any()]
        if len(fitting) > 1:
            one, other = (table.header[place] for place in fitting[:2])
            raise table.error(table.line, f"both {one!r} and {other!r} could be the {role}; give {how(role, one)}.")
        if fitting:
            places[role] = fitting[0]
    return places


def _from_ranks(body: pd.DataFrame, ranks: dict[str, int]) -> pd.DataFrame:
    """The microbe and its lineage, from a column for each rank."""
    cells = pd.DataFrame({rank: each(body[place], as_text) for rank, place in ranks.items()})
    if len(ranks) == 1:
        return pd.DataFrame({"microbe": cells.iloc[:, 0]})
    lineage = pd.Series([lineages.joined(row) for row in cells.to_dict("records")], body.index)
    return pd.DataFrame({"microbe": each(lineage, taxa.last_name), "lineage": lineage})


def _without_remarks(table: Table, names: pd.DataFrame, ledger: Ledger) -> pd.Index:
    """The lines that are records."""
    incomplete = table.body[(names[list(NAMES)] == "").any(axis=1)]
    filled = {line: [as_text(cell) for cell in row.dropna() if as_text(cell)] for line, row in incomplete.iterrows()}
    last_record = names.index.difference(incomplete.index).max()
    remarks = []
    for line, cells in filled.items():
        # A last row with one cell is a footnote, unless that cell is a name from above.
        footnote = len(cells) == 1 and line > last_record and (names == cells[0]).sum(axis=None) <= 1
        if not cells or footnote or cells[0].startswith("#") or TOTAL.fullmatch(cells[0]):
            ledger.add(
                "rows",
                "dropped",
                f"line {line} is a remark or a total" + "".join(f": {c[:40]!r}" for c in cells[:1]),
                1,
            )
            remarks.append(line)
    names = names.drop(remarks)
    is_total = [each(names[side], lambda name: bool(TOTAL.fullmatch(str(name)))).astype(bool) for side in NAMES]
    names = ledger.drop(names, is_total[0] | is_total[1], "a total")
    return ledger.drop(
        names, names["disease"].isin(table.header) & names["microbe"].isin(table.header), "a repeat of the header"
    ).index


def _detail(table: Table, place: int, role: str) -> pd.Series:
    """An optional column, typed. "NA" can be a name, but elsewhere it means that nothing is known."""

    def read(cell: object) -> object:
        if cell == "" or (is_missing(cell) and not role.startswith("reported")):
            return None
        whole, written = whole_number(cell), as_text(cell)
        if role == "year":
            found = re.fullmatch(r"(?:.*\D)?((?:19|20)\d\d)(?:\D.*)?", str(whole or written))
            return int(found[1]) if found else NONE
        if role in WHOLE_NUMBERS:
            return NONE if whole is None else whole
        if role == "disease_id":  # a table's own numbering is no identifier
            found = re.fullmatch(r"(?i)(?:MESH:)?([CD]\d{6,9})|[a-z]+[:_]\S+", written)
            return found and (found[1].upper() if found[1] else found[0])
        return {"study": str(whole or written), "rank": written.lower()}.get(role, written)

    column = each(table.body[place], read)
    if role in WHOLE_NUMBERS and (wrong := column == NONE).any():
        cell = str(table.body.at[wrong.idxmax(), place])
        raise table.error(wrong.idxmax(), f"{cell!r} is not a {role}; correct it, or give {how(role, NONE)}.")
    return column


def _own_columns(table: Table, used: set[int], options: Options, ledger: Ledger) -> pd.DataFrame:
    own: dict[str, pd.Series] = {}
    for place, title in enumerate(table.header):
        if place in used:
            continue
        if re.search(r"(?i)e-?mail|(\b|_)mail", title):
            ledger.add("columns", "dropped", f"{title!r} holds e-mail addresses", 1)
        elif title in (options.ignore or ()) or (
            place == 0 and re.fullmatch(r"(?i)|unnamed:? ?0", title) and each(table.body[0], whole_number).notna().all()
        ):
            ledger.add("columns", "dropped", f"{title!r} is ignored" if title else "row numbers", 1)
        else:
            name = title or f"column {place + 1}"
            while name in STANDARD or name in own:
                name = f"own_{name}"
            own[name] = as_written(table.body[place]) if table.is_text else table.body[place]
    return pd.DataFrame(own, table.body.index)


def _each_name(table: Table, records: pd.DataFrame, side: str, options: Options, ledger: Ledger) -> pd.DataFrame:
    """A row for each name in a cell, under one spelling."""
    if (blank := records[side] == "").any():
        raise table.error(blank.idxmax(), f"the {side} is missing; fill it in or delete the row.")
    if options.lists is None:
        for line, name in records[side].drop_duplicates().items():
            if mark := lists.separator(name, side):
                advice = f"if so give {how('lists', mark)}, and if not, lists='none'"
                raise table.error(line, f"{name!r} looks like several {side}s; {advice}.")
    elif options.lists != NONE:
        split = each(records[side], lambda name: lists.split(str(name), side, options.lists or ""))
        ledger.add("rows", "split", f"several {side}s in one cell", (split.map(len) > 1).sum())
        records = records.assign(**{side: split}).explode(side)
    spelt = one_spelling(records[side])
    ledger.add(f"{side} names", "merged", "differ only in case", records[side].nunique() - spelt.nunique())
    return records.assign(**{side: spelt})


def parse(table: Table, name: str, options: Options, ledger: Ledger) -> Associations:
    """The records of a table whose header names a disease and a microbe column."""
    places = _places(table, options)
    ranks = {} if "microbe" in places else options.rank_columns(table.header)
    records = pd.DataFrame({side: each(table.body[places[side]], as_text) for side in NAMES if side in places})
    records = records.join(_from_ranks(table.body, ranks)) if ranks else records
    lines = _without_remarks(table, records, ledger)
    table, records = replace(table, body=table.body.loc[lines]), records.loc[lines]
    if records.empty:
        raise table.error(table.line, "there is a header but no record under it.")
    changes.check_unused(table, places | ranks, options)
    described = [f"{role} from {table.header[place]!r}" for role, place in (places | ranks).items()]
    ledger.layout = f"records, with {', '.join(described)}"

    for role in places.keys() & set(STANDARD) - {*NAMES, "direction"}:
        records[role] = _detail(table, places[role], role)
    used = {place for role, place in places.items() if role in (*STANDARD, "association")} | set(ranks.values())
    own = _own_columns(table, used, options, ledger)
    ledger.add("columns", "kept", f"your own: {', '.join(map(repr, own))}", own.shape[1])
    direction = changes.findings(table, places, options, ledger)
    ledger.add("rows", "kept", "", len(direction))
    if direction.notna().any():
        records["direction"] = direction

    records = records.join(own)
    for side in NAMES:
        records = _each_name(table, records, side, options, ledger)
    diseases, microbes = (records.drop_duplicates(side).set_index(side) for side in NAMES)
    records = records[records.index.isin(direction.index)]
    renamed = records.rename(columns={title: _DETAILS[key(title)] for title in own if key(title) in _DETAILS})
    return Associations(
        records, name, diseases, microbes, ledger, details_in(renamed.loc[:, ~renamed.columns.duplicated()])
    )
