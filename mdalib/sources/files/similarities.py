"""A user's matrix of similarities."""

import re
from pathlib import Path

import pandas as pd

from mdalib import cells as files
from mdalib import text
from mdalib.cells import Cells
from mdalib.errors import UserError
from mdalib.sources.files import matrix, words


def _loose(name: str) -> str:
    """What a name shares with R's spelling of it as a column: "Crohn.s.disease", or "X16S" for "16S"."""
    return re.sub(r"^x(?=[\W\d_])|[\W_]", "", text.fold(name))


def _columns(cells: Cells, top: int, across: dict[int, str], down: list[str]) -> dict[int, str]:
    """The columns' names, spelt as the rows spell them."""
    rows, columns = (set(map(text.fold, names)) for names in (down, across.values()))
    spelt = {_loose(name): name for name in down if text.fold(name) not in columns}
    found = {
        place: name if text.fold(name) in rows else spelt.get(_loose(name), name) for place, name in across.items()
    }
    columns = set(map(text.fold, found.values()))
    for row, column in zip(down, found.values(), strict=False):
        if text.fold(row) not in columns and text.fold(column) not in rows:
            raise cells.error(top, f"the column {column!r} stands for the row {row!r}; give both the same name.")
    return found


def read_similarity(path: str | Path, sheet: str | None = None) -> pd.DataFrame:
    """A square matrix of similarities, with the names down one column and along its first row."""
    cells = next(iter(files.tables(files.checked(path), sheet).values()))
    top = matrix.find_header(cells)
    if top is None:
        raise UserError(f"{cells.label} is not a matrix with names down its first column and along its first row.")
    header = cells.rows[top]
    rows = [row for row in range(top + 1, len(cells.rows)) if cells.rows[row] != header]
    body, titles = cells.body(rows, len(header) + 1), set(header) - {""}
    side = int(body.isin(titles).sum().idxmax()) if words.number(cells.rows[rows[-1]][0]) is not None else 0
    down = body.pop(side)
    remark = (down == "") | (body == "").all(axis=1) & ~down.isin(titles)
    if (nameless := body[down == ""].map(words.number).notna().any(axis=1)).any():
        raise cells.error(nameless.idxmax(), "the row has values but no name; give it one or delete it.")
    body, down = body[~remark], list(down[~remark])
    if header[side] and (_loose(header[side]) in map(_loose, down) or (body[len(header)] != "").any()):
        header = ["", *header]  # R leaves out the corner
    across = _columns(cells, top, {place: name for place, name in enumerate(header) if name and place != side}, down)
    named, values = set(map(text.fold, down)), {}
    for place, name in across.items():
        numbers = body[place].map(words.number).astype(float)
        wrong = ~body[place][numbers.isna()].str.casefold().isin(words.MISSING)
        if not wrong.any():
            values[place] = numbers
        elif text.fold(name) in named or numbers.notna().any():  # else it is a column of remarks
            raise cells.error(wrong.idxmax(), f"{body.at[wrong.idxmax(), place]!r} is not a number.")
    return pd.DataFrame(values, body.index).set_axis(down).set_axis([across[place] for place in values], axis=1)
