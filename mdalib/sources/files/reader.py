"""Tell what kind of table a file holds, and hand it to the parser for that kind."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from mdalib import cells as files
from mdalib import text
from mdalib.cells import TOP, Cells
from mdalib.errors import UserError, choose, unknown
from mdalib.evidence.associations import Associations
from mdalib.sources import vocabulary
from mdalib.sources.bugsigdb import releases
from mdalib.sources.files import indexed, matrix, records, words
from mdalib.sources.files.names import Names
from mdalib.sources.scope import Scope

_OPTIONS = ("name", "sheet", "separator", "rows", "diseases", "microbes", "hosts", "conditions", *words.HEADERS)


def _from_frame(frame: pd.DataFrame) -> Cells:
    numbered = pd.api.types.is_integer_dtype(frame.index) and not any(frame.index.names)
    if not numbered and not set(frame.index.names) & set(frame.columns):
        frame = frame.rename_axis(frame.index.names if any(frame.index.names) else "").reset_index()
    values = frame.to_numpy(object, na_value="").tolist()
    rows = [list(map(files.as_text, row)) for row in (frame.columns, *values)]
    filled = [line for line, row in enumerate(rows) if any(row)]
    return Cells("the table", [rows[line] for line in filled], [line + 1 for line in filled])


def _parser(
    cells: Cells, name: str, rows: str | None, named: dict[str, str], kept: Scope
) -> Callable[[], Associations] | None:
    if not named and (top := releases.header_row(cells)) is not None:
        return partial(releases.from_sheet, cells, top, name, kept, "")
    if not rows and (found := records.find_header(cells, named)) is not None:
        return partial(records.parse, cells, found, name, named)
    if not named and (found := matrix.find_header(cells)) is not None:
        return partial(matrix.parse, cells, found, name, rows)
    return None


def _not_found(cells: Cells, named: dict[str, str]) -> UserError:
    header = max(cells.rows[:TOP], key=lambda row: sum(map(bool, row)), default=[])
    for wanted in named.values():
        if text.fold(wanted) not in (records.NONE, *map(text.fold, header)):
            return unknown("column", wanted, header)
    if header and all(words.number(cell) is not None for cell in header if cell):
        return UserError(f"{cells.label} holds numbers and no names; give its name lists with diseases= and microbes=.")
    return UserError(
        f"Found no disease and microbe columns in {cells.label}, among {', '.join(map(repr, header[:8]))}; "
        f"name them with {words.how('disease', 'COLUMN')} and microbe='COLUMN'."
    )


def read(
    source: str | Path | pd.DataFrame,
    *,
    name: str | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    rows: str | None = None,
    diseases: Names | None = None,
    microbes: Names | None = None,
    hosts: str = "human",
    conditions: str = "diseases",
    **columns: str,
) -> Associations:
    """Read records, a labelled matrix, an index file with its name lists, or BugSigDB's `full_dump.csv`.

    `columns` names a column that is not found by itself, as in `disease="Diagnosis"`. `rows` says whether a
    matrix's rows, or an index file's first column, are "diseases" or "microbes". `hosts` and `conditions` apply to
    BugSigDB, as in `load`. The table keeps its own names, and gains identifiers and lineages where they are known.
    """
    named = {choose("option", option, _OPTIONS): str(column) for option, column in columns.items()}
    kept = Scope(hosts, conditions)
    if isinstance(source, pd.DataFrame):
        tables, name = {"": _from_frame(source)}, name or "table"
    else:
        path = files.checked(source)
        tables, name = files.tables(path, sheet, separator), name or path.name
    first = next(iter(tables.values()))
    parsers: dict[str, Callable[[], Associations]]
    if diseases is not None and microbes is not None:
        parsers = {
            title: partial(indexed.parse, cells, name, diseases, microbes, rows) for title, cells in tables.items()
        }
    elif diseases is not None or microbes is not None:
        raise UserError("An index file needs both name lists, diseases= and microbes=; disease= names a column.")
    else:
        parsers = {
            title: parse for title, cells in tables.items() if (parse := _parser(cells, name, rows, named, kept))
        }
    if not parsers:
        raise _not_found(first, named)
    if len(parsers) > 1:
        raise UserError(
            f"{name} has tables on the sheets {', '.join(map(repr, parsers))}; "
            f"choose one with {words.how('sheet', next(iter(parsers)))}."
        )
    data = next(iter(parsers.values()))()
    if not len(data):
        raise UserError(f"{name} marks no pair as associated.")
    return vocabulary.annotate(data)
