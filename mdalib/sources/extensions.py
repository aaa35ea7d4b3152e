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


def labelled(name: str) -> pd.DataFrame:
    """A name table. Later rows win, so the user's override ours."""
    ours, path = storage.table(name), _own(name)
    if path is None:
        return ours
    theirs = storage.table(name, path.parent)
    if missing := [column for column in ours.columns[:3] if column not in theirs]:
        raise UserError(f"{path} lacks the column {missing[0]!r}; its columns should be {', '.join(ours)}.")
    return pd.concat([ours, theirs]).fillna("")
