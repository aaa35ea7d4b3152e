"""The further columns of a table of records: the optional ones, typed, and the user's own."""

import re

import pandas as pd

from mdalib.evidence.columns import STANDARD, WHOLE_NUMBERS
from mdalib.evidence.contrasts import details_in
from mdalib.evidence.provenance import Ledger
from mdalib.sources.files.roles import HEADERS, NONE, RANK_HEADERS, Options
from mdalib.tables.cells import as_text, as_written, each, header_key, is_missing, whole_number
from mdalib.tables.sheets import Table

_UNREAD = "?"
_DETAILS = {"ncase": "cases", "case": "cases", "ncontrol": "controls", "control": "controls", "assay": "assay"}
# We rewrite these two, so a column in any other form is also kept as the user's own.
_OUR_FORM = {
    "lineage": re.compile(r"[a-z]__[^|;]+(\|[a-z]__[^|]+)*"),
    "disease_id": re.compile(r"(?i)(?:MESH:)?([CD]\d{6,9})|[a-z]+[:_]\S+"),
}


def _value(cell: object, role: str) -> object:
    if cell == "" or (is_missing(cell) and not role.startswith("reported")):
        return None
    whole, written = whole_number(cell), as_text(cell)
    if role == "year":
        found = re.fullmatch(r"(?:.*\D)?((?:19|20)\d\d)(?:\D.*)?", str(whole or written))
        return int(found[1]) if found else _UNREAD
    if role in WHOLE_NUMBERS:
        return _UNREAD if whole is None else whole
    if role == "disease_id":  # a table's own numbering is no identifier
        found = _OUR_FORM[role].fullmatch(written)
        return found and (found[1].upper() if found[1] else written)
    if role == "study":
        return written if written.isdecimal() else str(whole or written)
    return written.lower() if role == "rank" else written


def optional(table: Table, place: int, role: str) -> pd.Series:
    """A standard column, such as the year or the study."""
    column = each(table.body[place], lambda cell: _value(cell, role))
    if role in WHOLE_NUMBERS and (wrong := column == _UNREAD).any():
        cell = str(table.body.at[wrong.idxmax(), place])
        table.ask(f"{cell!r} is not a {role}, so correct it", {"it is not to be used": {role: NONE}}, wrong.idxmax())
    return column


def _is_used_up(table: Table, place: int, role: str | None) -> bool:
    """Whether a standard column holds all that this one says."""
    if role in _OUR_FORM:
        return each(
            table.body[place], lambda cell: is_missing(cell) or bool(_OUR_FORM[role].fullmatch(str(cell)))
        ).all()
    return role in (*HEADERS, *RANK_HEADERS.values(), "direction", "association")


def own(table: Table, places: dict[str, int], options: Options, ledger: Ledger) -> pd.DataFrame:
    """The columns to carry along under their own names."""
    role_of, found = {place: role for role, place in places.items()}, {}
    for place, title in enumerate(table.header):
        unnamed_first = place == 0 and re.fullmatch(r"(?i)|unnamed:? ?0", title)
        if _is_used_up(table, place, role_of.get(place)):
            continue
        if re.search(r"(?i)e-?mail|(\b|_)mail", title):
            ledger.add("columns", "dropped", f"{title!r} holds e-mail addresses", 1)
        elif title in (options.ignore or ()):
            ledger.add("columns", "dropped", f"{title!r} is ignored", 1)
        elif unnamed_first and each(table.body[0], whole_number).notna().all():
            ledger.add("columns", "dropped", "row numbers", 1)
        else:
            name = table.title(place)
            while name in STANDARD or name in found:
                name = f"own_{name}"
            found[name] = as_written(table.body[place]) if table.is_text else table.body[place]
    ledger.add("columns", "kept", f"your own: {', '.join(map(repr, found))}", len(found))
    return pd.DataFrame(found, table.body.index)


def details(records: pd.DataFrame) -> pd.DataFrame:
    """What own columns such as "N cases" and "Assay" say of each record's contrast."""
    renamed = records.rename(columns=lambda title: _DETAILS.get(header_key(title), title))
    return details_in(renamed.loc[:, ~renamed.columns.duplicated()])
