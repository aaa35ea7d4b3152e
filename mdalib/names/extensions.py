"""The model-labelled name tables, with the user's own rows from `MDALIB_VOCABULARY` after them."""

import os
from pathlib import Path

import pandas as pd

from mdalib import storage
from mdalib.errors import UserError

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
    from mdalib import cells
    from mdalib.sources.files import words  # here, since the reader itself needs the vocabulary

    table, keys = cells.tables(cells.checked(path))[""], {words.header_key(column): column for column in columns}
    headers = [[keys.get(words.header_key(cell)) for cell in row] for row in table.rows[: cells.TOP]]
    header = max(headers, key=lambda row: len(set(row) - {None}))
    if missing := [column for column in columns[:3] if column not in header]:
        raise UserError(f"{path} lacks the column {missing[0]!r}; its columns should be {', '.join(columns)}.")
    top = headers.index(header)
    below = [row for row in range(top + 1, len(table.rows)) if not table.rows[row][0].startswith("#")]
    body = table.body([row for row in below if table.rows[row] != table.rows[top]], len(header))
    if (blank := body[header.index("name")] == "").any():
        raise table.error(blank.idxmax(), "the name is missing; fill it in or delete the row.")
    return pd.DataFrame({column: body[header.index(column)] for column in columns if column in header})


def labelled(name: str) -> pd.DataFrame:
    """A name table. Later rows win, so the user's override ours."""
    ours, path = storage.table(name), _own(name)
    return ours if path is None else pd.concat([ours, _read(path, list(ours))]).fillna("")
