"""A text file or a workbook, as rows of tidy text."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

import pandas as pd

from mdalib import text
from mdalib.errors import UserError, choose
from mdalib.limits import MOST_BYTES, MOST_CELLS

MOST_UNPACKED = 2_000_000_000  # a workbook is a zip of XML, at some 30 bytes a cell
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
TOP = 50  # how far down a header is looked for


@dataclass(frozen=True)
class Cells:
    """The rows of one table that are not empty, and the line that each stands on."""

    label: str
    rows: list[list[str]]
    lines: list[int]

    def frame(self, rows: Iterable[int], width: int) -> pd.DataFrame:
        """Some rows, cut or padded to one width, and indexed by their place here."""
        even = {row: (self.rows[row] + [""] * width)[:width] for row in rows}
        return pd.DataFrame(list(even.values()), index=list(even), columns=range(width), dtype="str")

    def body(self, rows: Sequence[int], width: int) -> pd.DataFrame:
        """`frame`, for rows that must fit under a header of this width."""
        for row in rows:
            if any(self.rows[row][width:]):
                raise self.error(row, "there are more cells than in the header; put a name with a comma in quotes.")
        return self.frame(rows, width)

    def error(self, row: int, problem: str) -> UserError:
        return UserError(f"{self.label}, line {self.lines[row]}: {problem}")


_tidy = lru_cache(maxsize=4096)(text.tidy)  # a matrix repeats two values millions of times


def as_text(value: object) -> str:
    return _tidy(str(int(value) if isinstance(value, float) and value.is_integer() else value))


def _cells(label: str, numbered: list[tuple[int, list[str]]]) -> Cells:
    filled = [(line, row) for line, row in numbered if any(row)]
    rows = [row for _, row in filled]
    # Empty columns go from both sides: a spreadsheet saves every one that was ever touched.
    left = min((next(i for i, cell in enumerate(row) if cell) for row in rows), default=0)
    right = 0
    for row in rows:
        if any(row[right:]):
            right = max(i for i, cell in enumerate(row, 1) if cell)
    return Cells(label, [row[left:right] if left or len(row) > right else row for row in rows], [n for n, _ in filled])


def checked(path: str | Path) -> Path:
    """The path of a file that exists and is within the limit."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    if (size := path.stat().st_size) > MOST_BYTES:
        raise UserError(f"{path.name} has {size / 1e6:,.0f} MB, past the limit of {MOST_BYTES / 1e6:.0f} MB.")
    return path


def decode(path: Path) -> str:
    from bs4 import UnicodeDammit

    return UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def _reader(content: str, separator: str, strict: bool = False):  # type: ignore[no-untyped-def]
    return csv.reader(io.StringIO(content, newline=None), delimiter=separator, skipinitialspace=True, strict=strict)


def _separator(content: str) -> str:
    """The one that splits most of the first rows into the same number of cells."""

    def evenness(separator: str) -> tuple[int, int]:
        widths = [len(row) for row in islice(_reader(content, separator), TOP) if len(row) > 1]
        return max(((widths.count(width), width) for width in widths), default=(0, 0))

    best = max("\t;,|", key=evenness)
    return best if evenness(best)[0] else " "


def _from_text(path: Path, separator: str | None) -> Cells:
    content = decode(path)
    if "\0" in content:
        raise UserError(f"{path.name} is not a text file; save it as CSV, TSV or .xlsx.")
    if hint := re.match(r"sep=(.)\r?\n", content):  # Excel's first line
        separator, content = separator or hint[1], "\n" + content[hint.end() :]
    csv.field_size_limit(MOST_BYTES)
    separator = (separator or _separator(content[:5_000_000])).replace("\\t", "\t")
    if len(separator) != 1:
        raise UserError(f"separator must be one character, not {separator!r}.")
    if content.count(separator) > 1.01 * MOST_CELLS:
        raise UserError(f"{path.name} has more than the limit of {MOST_CELLS:,} cells.")
    padded = re.compile(rf'" +(?={re.escape(separator)}|\r?$)', re.MULTILINE)
    reader = _reader(content if separator == " " else padded.sub('"', content), separator, strict=True)
    numbered: list[tuple[int, list[str]]] = []
    start = 1
    try:
        for row in reader:
            numbered.append((start, list(map(_tidy, row))))
            start = reader.line_num + 1
    except csv.Error:
        raise UserError(f'{path.name}, line {start}: a quote (") is not closed properly; close or remove it.') from None
    return _cells(path.name, numbered)


def _from_workbook(path: Path, sheet: str | None) -> dict[str, Cells]:
    from python_calamine import CalamineError, CalamineWorkbook

    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as packed:
            if sum(member.file_size for member in packed.infolist()) > MOST_UNPACKED:
                raise UserError(f"{path.name} unpacks to more than the limit of {MOST_UNPACKED / 1e9:.0f} GB.")
    found = {}
    try:
        with CalamineWorkbook.from_path(path) as book:
            for name in [choose("sheet", sheet, book.sheet_names)] if sheet else book.sheet_names:
                page = book.get_sheet_by_name(name, load_merged_cells=path.suffix.lower() != ".ods")
                rows = [list(map(as_text, row)) for row in page.to_python(skip_empty_area=False)]
                for (top, left), (bottom, _) in page.merged_cell_ranges or ():
                    for row in rows[top + 1 : bottom + 1]:  # a cell merged downwards holds for each of its rows
                        row[left : left + 1] = rows[top][left : left + 1]
                found[name] = _cells(f"{path.name}, sheet {name!r}", list(enumerate(rows, 1)))
    except CalamineError as error:
        if "Cell limit" in str(error):  # its limit is the same as ours
            raise UserError(
                f"{path.name} spans more than the limit of {MOST_CELLS:,} cells; delete any far from the table."
            ) from None
        raise UserError(f"{path.name} cannot be opened as a workbook ({error}); save it again as .xlsx.") from None
    return found


def tables(path: Path, sheet: str | None = None, separator: str | None = None) -> dict[str, Cells]:
    """The tables in a file that have any cell, by sheet name."""
    found = _from_workbook(path, sheet) if path.suffix.lower() in WORKBOOKS else {"": _from_text(path, separator)}
    if not any(table.rows for table in found.values()):
        raise UserError(f"{path.name} is empty.")
    return {name: table for name, table in found.items() if table.rows}
