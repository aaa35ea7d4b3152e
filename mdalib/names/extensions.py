"""The model-labelled name tables, with the user's own rows from `MDALIB_VOCABULARY` after them."""

import os
from pathlib import Path

import pandas as pd

from mdalib import storage
from mdalib.errors import UserError
from mdalib.tables import files
from mdalib.tables.cells import header_key

TABLES = ("diseases.csv", "microbes.csv")


def _own(name: str) -> Path | None:
    if not (folder := os.environ.get("MDALIB_VOCABULARY")):
        return None
    if not Path(folder).is_dir():
        raise UserError(f"MDALIB_VOCABULARY names {folder}, which is not a folder.")
    return Path(folder, name) if Path(folder, name).is_file() else None


def version() -> str:
    """Changes whenever the user's tables do."""
    return storage.digest(path.read_bytes() if (path := _own(name)) else b"" for name in TABLES)


def _read(path: Path, columns: list[str]) -> pd.DataFrame:
    sheet, keys = files.first_sheet(path), {header_key(column): column for column in columns}
    found = [{keys.get(header_key(cell)) for cell in row} - {None} for row in sheet.head]
    top = found.index(max(found, key=len))
    if missing := [column for column in columns if column not in {*found[top], "match"}]:
        raise UserError(f"{path} lacks the column {missing[0]!r}; its columns should be {', '.join(columns)}.")
    table = sheet.without_comments().table(top - sum(row[0].startswith("#") for row in sheet.head[:top]))
    body = table.body[(table.body != table.header).any(axis=1)]
    body = body.set_axis([keys.get(header_key(cell)) for cell in table.header], axis=1)
    if (blank := body["name"] == "").any():
        raise table.error(blank.idxmax(), "the name is missing; fill it in or delete the row.")
    return body[[column for column in columns if column in body]]


def labelled(name: str) -> pd.DataFrame:
    """A name table. Later rows win, so the user's override ours."""
    ours, path = storage.table(name), _own(name)
    return ours if path is None else pd.concat([ours, _read(path, list(ours))]).fillna("")
