"""Text, gzip, workbook and Parquet files, and DataFrames, as sheets."""

import csv
import gzip
import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd

from mdalib.errors import UserError, choose, how
from mdalib.limits import MOST_BYTES, MOST_CELLS, MOST_ROWS, MOST_UNPACKED, check_bytes, check_table
from mdalib.tables import qiime2
from mdalib.tables.cells import as_text
from mdalib.tables.sheets import TOP, Sheet, from_frame

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
_END = "\0"  # a line after the last, which an open quote swallows


def checked(path: str | Path) -> Path:
    """The path of a file that exists and is within the limit."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    check_bytes(path.name, path.stat().st_size)
    return path


def utf8(path: Path) -> bytes:
    """A text file's content in UTF-8, unpacked if it ends in .gz."""
    from bs4 import UnicodeDammit

    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise UserError(f"{path.name} is not a whole gzip file; pack or download it again.") from None
    if len(content) > MOST_BYTES:
        raise UserError(f"{path.name} unpacks to more than the limit of {MOST_BYTES / 1e6:.0f} MB.")
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    del content
    if "\0" in decoded:
        raise UserError(f"{path.name} is not a text file; save it as CSV, TSV, .xlsx or .parquet.")
    return decoded.encode()


def _split(content: bytes, separator: str, quoting: Any = csv.QUOTE_MINIMAL) -> Any:
    lines = chain(io.TextIOWrapper(io.BytesIO(content), "utf-8", "replace"), [_END])
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, quoting=quoting)


def _separator(content: bytes) -> str:
    """The one that gives the most rows of one width. The libraries' sniffers split lineages at their ; or |."""
    widths = {mark: [len(row) for row in islice(_split(content, mark), TOP) if len(row) > 1] for mark in "\t;,|"}
    evenness = {mark: max(map(own.count, own), default=0) for mark, own in widths.items()}
    best = max(evenness, key=evenness.__getitem__)
    return best if evenness[best] and b'" "' not in content.split(b"\n", 1)[0][:200] else " "


def _text_rows(label: str, content: bytes, separator: str, quotes: bool) -> Iterator[tuple[int, list[str]]]:
    reader, line = _split(content, separator, csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE), 1
    for row in reader:
        if reader.line_num > line and (place := next((n for n, cell in enumerate(row) if "\n" in cell), -1)) >= 0:
            # A cell may hold a line break, but not whole rows: then its quote was a ditto mark, or left open.
            # In prose, a comma has a space after it.
            later = [part.replace(", ", "").replace("; ", "").count(separator) for part in row[place].split("\n")[1:]]
            if _END in row[-1] or all(max(place, 1) <= count < max(len(row), 2) for count in later):
                raise UserError(
                    f'{label}, line {line}: a quote (") is not closed on its line; close or remove it, or if quotes '
                    f"are plain text here, give {how('quotes', 'no')}."
                )
        if row != [_END]:
            yield line, row
        line = reader.line_num + 1


def _scan(content: bytes, separator: str, line: int, places: list[int]) -> Iterator[list[Iterable]]:
    """Some columns' distinct cells after a line, without building a row. Rows of another width are passed over."""
    import pyarrow.csv

    wanted = {f"f{place}": "string" for place in places}
    reading = pyarrow.csv.ReadOptions(skip_rows=line, autogenerate_column_names=True, block_size=1 << 22)
    parsing = pyarrow.csv.ParseOptions(
        delimiter=separator, newlines_in_values=True, invalid_row_handler=lambda _: "skip"
    )
    converting = pyarrow.csv.ConvertOptions(include_columns=list(wanted), column_types=wanted)
    with suppress(pyarrow.ArrowException):  # the full reading names what is wrong
        for batch in pyarrow.csv.open_csv(pyarrow.BufferReader(content), reading, parsing, converting):
            yield [column.unique().to_pylist() for column in batch.columns]


def _text(path: Path, separator: str | None, quotes: bool, most_rows: int) -> Sheet:
    content = utf8(path)
    csv.field_size_limit(MOST_BYTES + 2)
    separator = (separator or _separator(content[:5_000_000])).replace("\\t", "\t")
    if len(separator.encode()) != 1 or separator in '"\r\n':
        raise UserError(f"separator must be one character, not {separator!r}.")
    lines = max(content.count(b"\n"), content.count(b"\r")) - 1
    check_table(
        path.name, most_rows, lines, int(content.count(separator.encode()) / 1.01)
    )  # a matrix's names are extra
    rows = partial(_text_rows, path.name, content, separator, quotes)
    return Sheet(path.name, rows, scan=partial(_scan, content, separator))


def _unmerged(page: Any) -> list[list]:
    """A merged cell holds for each of its rows. A short one, such as a 1, also holds for each of its columns."""
    rows = page.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in page.merged_cell_ranges or ():
        cell = rows[top][left : left + 1] if top < len(rows) else []
        is_value = bool(cell) and left > 0 and any(rows[top][:left]) and len(as_text(cell[0]).split()) <= 2
        for row in rows[top : bottom + 1]:
            width = len(row[left : right + 1]) if is_value else 1
            row[left : left + width] = cell * width
    return rows


def _check_unpacked(path: Path, size: int) -> None:
    if size > MOST_UNPACKED:
        raise UserError(f"{path.name} unpacks to more than the limit of {MOST_UNPACKED / 1e9:.0f} GB.")


def _workbook(path: Path, sheet: str | None, most_rows: int) -> dict[str, Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as packed:
            _check_unpacked(path, sum(member.file_size for member in packed.infolist()))
    found = {}
    try:
        with CalamineWorkbook.from_path(path) as book:
            chosen = choose("sheet", sheet, book.sheet_names) if sheet else None
            for name in book.sheet_names:
                page = book.get_sheet_by_name(name, load_merged_cells=path.suffix.lower() != ".ods")
                check_table(path.name, most_rows, page.height - 1)
                rows = _unmerged(page) if chosen in (None, name) else page.to_python(nrows=TOP)
                found[name] = Sheet(f"{path.name}, sheet {name!r}", partial(enumerate, rows, 1))
    except CalamineError as error:
        if "Cell limit" in str(error):  # its limit is the same as ours
            raise UserError(
                f"{path.name} spans more than the limit of {MOST_CELLS:,} cells; delete any far from the table."
            ) from None
        raise UserError(f"{path.name} cannot be opened as a workbook ({error}); save it again as .xlsx.") from None
    return found


def _characters(column: Any) -> int:
    """The length of all the text in a column of Arrow's, without writing out what it stores once."""
    import pyarrow.compute

    if pyarrow.types.is_struct(column.type):
        return sum(map(_characters, column.flatten()))
    if pyarrow.types.is_nested(column.type):
        return _characters(column.values)
    if pyarrow.types.is_dictionary(column.type):
        return pyarrow.compute.binary_length(column.dictionary).take(column.indices).sum().as_py() or 0
    return 0 if pyarrow.types.is_primitive(column.type) else pyarrow.compute.binary_length(column).sum().as_py() or 0


def _check_parquet(path: Path, most_rows: int) -> None:
    """Parquet stores a repeated text once, so its length is summed before any is written out."""
    import pyarrow.parquet

    metadata = pyarrow.parquet.read_metadata(path)
    groups = [metadata.row_group(group) for group in range(metadata.num_row_groups)]
    chunks = [group.column(place) for group in groups for place in range(metadata.num_columns)]
    texts = [chunk for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"]
    cells, stored = sum(chunk.num_values for chunk in chunks), sum(chunk.total_uncompressed_size for chunk in texts)
    check_table(path.name, most_rows, metadata.num_rows, cells, stored)
    _check_unpacked(path, sum(group.total_byte_size for group in groups))
    coded = list({chunk.path_in_schema for chunk in texts if chunk.has_dictionary_page})
    characters = 0
    with pyarrow.parquet.ParquetFile(path, read_dictionary=coded) as file:
        for batch in file.iter_batches(1024, columns=list({chunk.path_in_schema for chunk in texts})):
            characters += sum(map(_characters, batch.columns))
            check_table(path.name, most_rows, 0, characters=characters)


def _parquet(path: Path, most_rows: int) -> Sheet:
    import pyarrow.parquet

    try:
        _check_parquet(path, most_rows)
        return from_frame(pyarrow.parquet.read_table(path, use_pandas_metadata=True).to_pandas(), path.name)
    except pyarrow.ArrowException as error:
        raise UserError(f"{path.name} cannot be opened as Parquet ({error}); save it again.") from None


def _frame(frame: pd.DataFrame, most_rows: int, label: str = "the table") -> Sheet:
    check_table(label, most_rows, len(frame), int(frame.size / 1.01))
    texts = [column for _, column in frame.items() if pd.api.types.is_string_dtype(column)]
    check_table(label, most_rows, 0, characters=sum(column.str.len().sum() for column in texts))
    return from_frame(frame, label)


def sheets(
    source: str | Path | pd.DataFrame,
    sheet: str | None = None,
    separator: str | None = None,
    quotes: bool = True,
    most_rows: int = MOST_ROWS,
) -> dict[str, Sheet]:
    """A file's sheets that have any cell, by name. If one is asked for it comes first, and the others are cut short."""
    if isinstance(source, pd.DataFrame):
        return {"": _frame(source, most_rows)}
    if qiime2.holds_slices(path := Path(source).expanduser()):
        return {"": _frame(qiime2.joined_slices(path, most_rows), most_rows, path.name)}
    if checked(path).suffix.lower() in WORKBOOKS:
        found = _workbook(path, sheet, most_rows)
        if sheet:
            name = choose("sheet", sheet, found)
            if not found[name].head:
                raise UserError(f"{found[name].label} is empty.")
            found = {name: found[name]} | found
    elif path.suffix.lower() in (".parquet", ".pq"):
        found = {"": _parquet(path, most_rows)}
    else:
        found = {"": _text(path, separator, quotes, most_rows)}
    if not (filled := {name: own for name, own in found.items() if own.head}):
        raise UserError(f"{path.name} is empty.")
    return filled


def first_sheet(path: str | Path, sheet: str | None = None) -> Sheet:
    return next(iter(sheets(path, sheet).values()))
