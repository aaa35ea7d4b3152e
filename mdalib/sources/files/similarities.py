"""A user's matrix of similarities."""

import re
from pathlib import Path

import pandas as pd

from mdalib import text
from mdalib.errors import UserError
from mdalib.sources.files import matrix
from mdalib.tables import files
from mdalib.tables.cells import is_missing, number
from mdalib.tables.sheets import Table


def _loose(name: str) -> str:
    """What a name shares with R's spelling of it as a column: "Crohn.s.disease", or "X16S" for "16S"."""
    return re.sub(r"^x(?=[\W\d_])|[\W_]", "", text.fold(name))


def _columns(table: Table, across: dict[int, str], down: list[str]) -> dict[int, str]:
    """The columns' names, spelt as the rows spell them."""
    rows, columns = (set(map(text.fold, names)) for names in (down, across.values()))
    spelt = {_loose(name): name for name in down if text.fold(name) not in columns}
    found = {
        place: name if text.fold(name) in rows else spelt.get(_loose(name), name) for place, name in across.items()
    }
    columns = set(map(text.fold, found.values()))
    for row, column in zip(down, found.values(), strict=False):
        if text.fold(row) not in columns and text.fold(column) not in rows:
            raise table.error(table.line, f"the column {column!r} stands for the row {row!r}; give both the same name.")
    return found


def read_similarity(path: str | Path, sheet: str | None = None) -> pd.DataFrame:
    """A square matrix of similarities, with the names down one column and along its first row.

    Parameters
    ----------
    path : str or Path
        The file.
    sheet : str, optional
        The sheet of a workbook that has several.

    Returns
    -------
    DataFrame
        To give to a method as its `disease_similarity` or `microbe_similarity`.

    Examples
    --------
    >>> mda.similarity_matrix(mda.toy()).to_csv("mine.csv")
    >>> mda.read_similarity("mine.csv").shape
    (3, 3)
    """
    page = files.first_sheet(path, sheet)
    top = matrix.find_header(page)
    if top is None:
        raise UserError(f"{page.label} is not a matrix with names down its first column and along its first row.")
    corner, firsts = page.head[top][0], [_loose(row[0]) for row in page.head[top + 1 :]]
    table = page.table(top, bool(page.lacks_corner(top) or (corner and _loose(corner) in firsts)))  # R leaves it out
    body, titles = table.body[(table.body != table.header).any(axis=1)].fillna(""), set(table.header) - {""}
    side = int(body.isin(titles).sum().idxmax()) if number(body.iloc[-1, 0]) is not None else 0
    down = body.pop(side)
    remark = (down == "") | (body == "").all(axis=1) & ~down.isin(titles)
    if (nameless := body[down == ""].map(number).notna().any(axis=1)).any():
        raise table.error(nameless.idxmax(), "the row has values but no name; give it one or delete it.")
    body, down = body[~remark], list(down[~remark])
    across = _columns(table, {place: name for place, name in enumerate(table.header) if name and place != side}, down)
    named, values = set(map(text.fold, down)), {}
    for place, name in across.items():
        numbers = body[place].map(number).astype(float)
        wrong = numbers.isna() & ~body[place].map(is_missing)
        if not wrong.any():
            values[place] = numbers
        elif text.fold(name) in named or numbers.notna().any():  # else it is a column of remarks
            raise table.error(wrong.idxmax(), f"{body.at[wrong.idxmax(), place]!r} is not a number.")
    return pd.DataFrame(values, body.index).set_axis(down).set_axis([across[place] for place in values], axis=1)
