"""A table with a row for each report."""

import re
import unicodedata
from functools import lru_cache

import pandas as pd

from mdalib import text
from mdalib.cells import TOP, Cells
from mdalib.errors import unknown
from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import WHOLE_NUMBERS
from mdalib.evidence.provenance import Ledger
from mdalib.sources.files import words
from mdalib.sources.files.words import DECREASE, INCREASE, NO, YES
from mdalib.sources.vocabulary import one_spelling

NAMES = ("disease", "microbe")
NONE = "none"  # as an option's value: the table has no such column
_MEASURES = ("value", "score", "weight", "count", "interaction", "statu", "evidence", "y")  # a 0 in these means no


def _matching(header: list[str], column: str, named: dict[str, str]) -> list[int]:
    """The places in a header that bear the best name for a column."""
    if column in named:
        return [place for place, cell in enumerate(header) if text.fold(cell) == text.fold(named[column])]
    claimed = {text.fold(name) for name in named.values()}
    keys = [None if text.fold(cell) in claimed else words.header_key(cell) for cell in header]
    best = next((alias for alias in words.ALIASES[column] if alias in keys), "?")
    return [place for place, key in enumerate(keys) if key == best]


def find_header(cells: Cells, named: dict[str, str]) -> int | None:
    """The first row that names both a disease and a microbe column."""
    for row, header in enumerate(cells.rows[:TOP]):
        if len(header) < 1000 and all(_matching(header, column, named) for column in NAMES):
            return row
    return None


def _places(cells: Cells, top: int, named: dict[str, str]) -> dict[str, int]:
    header, places = cells.rows[top], {}
    for column in words.HEADERS:
        found = _matching(header, column, named)
        if len(found) > 1:
            raise cells.error(top, f"two columns are called {header[found[0]]!r}; rename one.")
        if not found and named.get(column, NONE).casefold() != NONE:
            raise unknown("column", named[column], header)
        if found:
            places[column] = found[0]
    if {"genu", "specie"} <= set(map(words.header_key, header)) and "microbe" not in named:
        chosen = header[places["microbe"]]
        if words.header_key(chosen) in ("genu", "specie"):
            raise cells.error(top, f"both genus and species could be the microbe; give {words.how('microbe', chosen)}.")
    return places


def _body(cells: Cells, top: int, ledger: Ledger) -> pd.DataFrame:
    """The rows under the header, indexed by their place in `cells`."""
    header = cells.rows[top]
    body = cells.body(range(top + 1, len(cells.rows)), len(header))
    # A last row with one cell is a footnote, unless that cell is a name from above.
    lone = ((body != "").sum(axis=1) == 1) & ~body[0].duplicated()
    remark = body[0].str.startswith("#") & lone | lone[::-1].cummin()
    remark |= body[0].str.fullmatch(r"(?i)(grand )?totals?:?") & (body.index == body.index.max())
    body = ledger.drop(body, remark, "a remark or a total, not a record")
    return ledger.drop(body, (body == header).all(axis=1), "a repeat of the header")


def _unnamed_columns(cells: Cells, top: int, body: pd.DataFrame, places: dict[str, int], named: dict) -> None:
    """Find directions under any header, and stop at a column that may say "no" to some pairs."""
    for place in body.columns.difference(list(places.values())):
        title, values = cells.rows[top][place], body[place].unique()
        signs = set(map(words.sign, values)) - {""}
        worded = {words.sign(value) for value in values if words.number(value) is None}
        changes = {INCREASE, DECREASE}
        if "direction" not in places and "direction" not in named and changes & worded and None not in signs:
            places["direction"] = place
        elif NO in signs and "association" not in places and "association" not in named:
            if words.header_key(title) in _MEASURES:
                places["association"] = place
            elif None not in signs and max(words.number(value) or 0 for value in values) <= 1 and (title or place):
                raise cells.error(
                    top,
                    f"the column {title!r} may mark some pairs as not associated; if so give "
                    f"{words.how('association', title)}, and if not, association={NONE!r}.",
                )


def _signs(cells: Cells, column: pd.Series, name: str) -> pd.Series:
    signs = column.map(words.sign)
    if name == "direction":  # here a dash or a sign says which way
        numbers = column.map(words.number).astype(float)
        signs = signs.mask(numbers > 0, INCREASE).mask((numbers < 0) | column.isin(["-", "−"]), DECREASE)
    if signs.isna().any():
        row = signs.index[signs.isna()][0]
        raise cells.error(
            row, f"{column[row]!r} is not a {name} that we know; write 1, 0, yes, no, increase or decrease, "
            f"or give {words.how(name, NONE)}."
        )  # fmt: skip
    return signs


@lru_cache(maxsize=4096)
def _digits(cell: str) -> str:
    """A whole number as its digits, however a spreadsheet has dressed it; any other text as it is."""
    plain = re.sub(r"(?i)^(PMID|NCBI\w*|txid):? ?", "", unicodedata.normalize("NFKC", cell))
    if re.fullmatch(r"\d{1,3}([,. ']\d{3})+", plain):
        return re.sub(r"\D", "", plain)
    value = words.number(plain)
    return str(int(value)) if value is not None and value.is_integer() and abs(value) < 1e15 else cell


def _whole_numbers(cells: Cells, column: pd.Series, name: str) -> pd.Series:
    pattern = r"(?:.*\D)?((?:19|20)\d\d)(?:\D.*)?" if name == "year" else r"(-?\d{1,15})"
    numbers = column.map(_digits, na_action="ignore").astype("str").str.extract(f"^{pattern}$")[0]
    if (wrong := column.notna() & numbers.isna()).any():
        row = column.index[wrong][0]
        raise cells.error(row, f"{column[row]!r} is not a {name}; correct it, or give {words.how(name, NONE)}.")
    return pd.to_numeric(numbers)


def _details(cells: Cells, table: pd.DataFrame) -> pd.DataFrame:
    """The optional columns, typed. "NA" can be a name, but elsewhere it means that nothing is known."""
    for name in table.columns.difference([*NAMES, "direction", "association"]):
        missing = {""} if name.startswith("reported") else words.MISSING | {"-"}
        column = table[name].mask(table[name].str.casefold().isin(missing))
        if name in WHOLE_NUMBERS:
            column = _whole_numbers(cells, column, name)
        elif name == "study":
            column = column.map(_digits, na_action="ignore")
        elif name == "disease_id":  # a table's own numbering is no MeSH identifier
            column = column.str.extract(r"^(?:MESH:)?([CD]\d{6,9}|SIM:\d+\.\d+)$", flags=re.IGNORECASE)[0].str.upper()
        elif name == "rank":
            column = column.str.lower()
        table[name] = column
    return table


def _associated(cells: Cells, table: pd.DataFrame, ledger: Ledger) -> pd.DataFrame:
    """The rows that do not deny their pair, with a direction from whichever column gives one."""
    way, marked = (
        _signs(cells, table.pop(name), name) if name in table else pd.Series("", table.index)
        for name in ("direction", "association")
    )
    direction = way.where(way.isin([INCREASE, DECREASE]), marked.where(marked.isin([INCREASE, DECREASE])))
    if direction.notna().any():
        table["direction"] = direction
    unmarked = (marked == "") & marked.isin([YES, NO]).any()
    table = ledger.drop(table, unmarked, "left unmarked where others are marked")
    return ledger.drop(table, ((way == NO) | (marked == NO))[table.index], "marked as not associated")


def parse(cells: Cells, top: int, name: str, named: dict[str, str]) -> Associations:
    """The records under the header in row `top`."""
    ledger, places = Ledger(), _places(cells, top, named)
    body = _body(cells, top, ledger)
    if body.empty:
        raise cells.error(top, "there is a header but no record under it.")
    _unnamed_columns(cells, top, body, places, named)
    for place, title in enumerate(cells.rows[top]):
        ledger.add("columns", "dropped", f"{title!r} is not used", bool(title) and place not in places.values())
    table = pd.DataFrame({column: body[place] for column, place in places.items()})
    for side in NAMES:
        if (blank := table[side] == "").any():
            raise cells.error(table.index[blank][0], f"the {side} is missing; fill it in or delete the row.")
        spellings, table[side] = table[side].nunique(), one_spelling(table[side])
        ledger.add(f"{side} names", "merged", "differ only in case", spellings - table[side].nunique())
    table = _details(cells, table)
    everyone = {side: table.drop_duplicates(side).set_index(side) for side in NAMES}

    table = _associated(cells, table, ledger)
    ledger.add("rows", "kept", "", len(table))
    return Associations(table, name, everyone["disease"], everyone["microbe"], ledger)
