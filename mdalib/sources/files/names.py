"""The list of names that goes with an index file: one to a line, with or without its number."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from mdalib import text
from mdalib.errors import UserError
from mdalib.sources.files.roles import ALIASES
from mdalib.tables import files
from mdalib.tables.cells import header_key

Names = str | Path | Sequence[str]

_NUMBER = r'"?(?P<number>\d+|\d+\.\d*|\d(\.\d+)?[eE]\+?\d\d?)"?'
# The name ends at the next separator of the kind that followed the number. A comma and a space are part of it.
_NUMBER_FIRST = re.compile(rf'{_NUMBER}( *(?P<mark>[,;\t])\s*| +)(?P<name>"([^"]|"")*"|.+?)((?=\t)|(?P=mark)(?! )|$).*')
_NUMBER_LAST = re.compile(rf"(?P<name>.+?) *[,;\t] *{_NUMBER}")
_TITLE = re.compile(r"(?i)#.*|sep=?|(table|list of) .*|.*( list|:)")


def _lines(path: Path, side: str) -> list[str]:
    """The lines that are not empty, under any title and header."""
    if path.suffix.lower() in files.WORKBOOKS:
        lines = ["\t".join(row) for _, row in files.first_sheet(path).filled()]
    else:
        lines = files.utf8(path).decode().splitlines()
    lines = [bare for line in lines if (bare := line.strip().strip(",;\t "))]
    headers = {*ALIASES[side], "name"} - {"bacteria", "bacterium"}  # those can be a taxon too
    for top, line in enumerate(lines[:5]):
        keys = [header_key(cell) for cell in re.split(",(?! )|[;\t]", line)]
        if _NUMBER_FIRST.fullmatch(line):
            break
        if headers & set(keys) or (not top and header_key(line.split(",")[-1]) in (*ALIASES[side], "name")):
            return lines[top + 1 :]
    while lines and _TITLE.fullmatch(lines[0]):
        lines.pop(0)
    return lines


def _unquoted(name: str) -> str:
    quoted = re.fullmatch(r'"(.*)"', name)
    return text.tidy(quoted[1].replace('""', '"') if quoted else name)


def read_names(source: Names, side: str) -> pd.Series:
    """A list of names, indexed by the numbers that it gives them, or else by position."""
    if not isinstance(source, str | Path):
        return pd.Series([text.tidy(str(name)) for name in source])
    path = files.checked(source)
    lines = _lines(path, side)
    for pattern in (_NUMBER_FIRST, _NUMBER_LAST):
        given = {place: match for place, line in enumerate(lines) if (match := pattern.fullmatch(line))}
        if len(given) > len(lines) / 2:
            names = {int(float(match["number"])): _unquoted(match["name"]) for match in given.values()}
            titles = min(given) if min(names) <= 1 else 0  # what stands above the first number
            if len(names) < len(lines) - titles:
                raise UserError(f"{path.name} numbers its names, but not each line once; give each its own number.")
            return pd.Series(names).rename_axis("number")
    return pd.Series(list(map(_unquoted, lines)), dtype="str")
