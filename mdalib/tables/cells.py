"""What one cell holds: text, a number, or nothing. A DataFrame's numbers stay numbers."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from mdalib import text

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "unknown", "?", ".", "nd", "n.d.", "nr"})
DASHES = ("-", "−", "–", "—")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE](\+?0?\d{1,2}|-\d{1,3}))?")  # never so large as to be infinite
_AS_PRINTED, _TIMES_TEN = str.maketrans("−–,", "--."), re.compile(r" ?[×x] ?10\^?(?=-)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,. ']\d{3})+")


@lru_cache(maxsize=4096, typed=True)  # a matrix repeats two values millions of times
def as_text(cell: object) -> str:
    return text.tidy(str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell))


@lru_cache(maxsize=4096)
def header_key(cell: str) -> str:
    """A header without case, spaces, punctuation, a plural s, or a remark in brackets."""
    return re.sub(r"[\W_]", "", re.sub(r"(?<=.)[(\[].*[)\]]$", "", cell.casefold())).removesuffix("s")


def is_missing(cell: object) -> bool:
    return isinstance(cell, str) and (cell.casefold() in MISSING or cell in DASHES)


def number(cell: object) -> float | None:
    """A cell's value if it is a plain number, with a decimal point or comma."""
    if isinstance(cell, Real | np.bool_):
        return float(cell)
    if not _NUMBER.fullmatch(plain := str(cell)):
        plain = unicodedata.normalize("NFKC", plain).translate(_AS_PRINTED).lstrip("'")
        plain = _TIMES_TEN.sub("e", plain)
    return float(plain) if _NUMBER.fullmatch(plain) else None


def whole_number(cell: object) -> int | None:
    """An identifier or a year, however a spreadsheet has dressed it."""
    if isinstance(cell, str):
        cell = re.sub(r"(?i)^(PMID|NCBI\w*|txid):? ?", "", unicodedata.normalize("NFKC", cell))
        cell = re.sub(r"\D", "", cell) if _THOUSANDS.fullmatch(cell) else cell
    value = number(cell)
    return int(value) if value is not None and value.is_integer() and abs(value) < 1e15 else None


def each(column: pd.Series, read: Callable[[Any], object]) -> pd.Series:
    """`read` for each cell, called once for each distinct one. A missing cell is read as empty."""
    codes, distinct = pd.factorize(column)
    cells = [text.tidy(cell) if isinstance(cell, str) else cell for cell in distinct.tolist()]
    return pd.Series(pd.Series(map(read, [*cells, ""]), dtype=object).to_numpy()[codes], column.index, dtype=object)


def has_lists(column: pd.Series) -> bool:
    return column.dtype == object and column.map(pd.api.types.is_list_like).any()


def as_written(column: pd.Series) -> pd.Series:
    """A file's column as numbers, if that loses nothing; as text if it has a word, a "007" or a "1,234"."""
    filled = [cell for cell in column.unique() if not is_missing(cell)]
    if not filled or any(number(cell) is None or re.fullmatch(r"0\d+|\d{16,}|[1-9]\d*,\d{3}", cell) for cell in filled):
        return column.replace("", None).astype("str")
    numbers = each(column, number).astype(float)
    return numbers.astype("Int64") if all(cell.lstrip("-").isdecimal() for cell in filled) else numbers
