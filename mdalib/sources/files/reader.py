"""Tell what kind of table a file holds, and hand it to the parser for that kind."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from mdalib import downloads, text
from mdalib.errors import UserError, choose, how, unknown
from mdalib.evidence.associations import Associations
from mdalib.evidence.provenance import Ledger
from mdalib.limits import check_size
from mdalib.names import diseases as disease_names
from mdalib.names import taxa
from mdalib.sources import vocabulary
from mdalib.sources.bugsigdb import releases
from mdalib.sources.files import indexed, matrix, records, roles
from mdalib.sources.files.names import Names
from mdalib.sources.files.roles import NAMES, NONE, Options, checked_options
from mdalib.sources.files.rows import has_row_names
from mdalib.sources.scope import Scope
from mdalib.tables import files
from mdalib.tables.cells import as_text, number
from mdalib.tables.questions import OpenQuestions, Question
from mdalib.tables.sheets import Sheet

_SETTINGS = ("name", "sheet", "separator", "quotes", "row_names", "rows", "threshold", "lists", "dash", "ignore")
_OPTIONS = (*_SETTINGS, "missing", "diseases", "microbes", "hosts", "conditions", "comparisons", *roles.HEADERS)
_OPTIONS += ("term", "cases", "controls", "positive", *roles.EFFECT_ROLES)


def _yes(option: str, value: object) -> bool:
    return choose(f"value of {option}", value, ("yes", "no", "true", "false")) in ("yes", "true")


def _records_header(sheet: Sheet, options: Options) -> int | None:
    """The first row that names both a disease and a microbe column."""
    return next((top for top, row in enumerate(sheet.head) if options.names_both(row) and not options.rows), None)


def _is_matrix_after_all(sheet: Sheet, top: int, options: Options) -> bool:
    """Whether one name column holds marks, as the taxon "Bacteria" does in a matrix."""
    header = sheet.header(top, bool(sheet.lacks_corner(top)))
    places = [found[0] for side in NAMES if (found := options.candidates(header, side))]
    marked = [place for place in places if matrix.holds_marks(sheet.head[top + 1 :], place)]
    return len(marked) == 1 and len(header) > 2 and not options.columns and matrix.find_header(sheet) == top


def _may_be_data(sheet: Sheet, options: Options) -> bool:
    """Whether a sheet is a table that has a header or a name of ours."""
    rows = [row for row in sheet.head if sum(map(bool, row)) > 1]
    named = any(options.candidates(row, side) for row in rows for side in NAMES)
    cells = [cell for row in rows for cell in row[:20] if number(cell) is None and len(cell) < 200]
    known = any(disease_names.labelled(cell) or taxa.resolve(cell).whole for cell in cells)
    return len(rows) > 1 and (named or known or matrix.find_header(sheet) is not None)


def one_sheet(sheets: dict[str, Sheet], options: Options, name: str, holds_table: Callable = _may_be_data) -> str:
    """The title of the one sheet that holds a table."""
    tables = [title for title, sheet in sheets.items() if holds_table(sheet, options)] if len(sheets) > 1 else []
    if len(tables) > 1:
        choices = {f"{title!r} is the one to read": {"sheet": title} for title in tables}
        raise OpenQuestions(
            name, [Question(f"the file has tables on the sheets {', '.join(map(repr, tables))}", choices)]
        )
    return next(iter(tables or sheets))


def _check_names(sheet: Sheet, top: int, places: list[int], across: int = 0) -> None:
    """Refuse too many names while few rows are in memory. A matrix has one column of them, and `across` more."""
    met: list[set] = [set() for _ in places]
    names: list[set[str]] = [set() for _ in places]
    check_size(1, across, at_least=True)
    for batch in sheet.distinct(top, places):
        for cells, own, folded in zip(batch, met, names, strict=True):
            new = [as_text(cell) for cell in set(cells) - own]
            own.update(cells)
            folded.update(name.casefold() for name in new if name and not roles.TOTAL.fullmatch(name))
        counts = [len(own) for own in names]
        check_size(*(sorted([*counts, across]) if len(places) == 1 else counts), at_least=True)


def _not_found(sheet: Sheet, options: Options) -> UserError:
    header = max(sheet.head, key=lambda row: sum(bool(cell) and number(cell) is None for cell in row), default=[])
    listed = ", ".join(map(repr, header[:8]))
    if all(number(cell) is not None for cell in header if cell):
        return UserError(f"{sheet.label} holds numbers and no names; give its name lists with diseases= and microbes=.")
    for role, wanted in options.columns.items():
        if role != "disease" and text.fold(wanted) != NONE and not options.candidates(header, role):
            return unknown("column", wanted, header)
    has_microbe = options.candidates(header, "microbe") or options.rank_columns(header)
    lacking = [
        side for side, has in zip(NAMES, (options.candidates(header, "disease"), has_microbe), strict=True) if not has
    ]
    lacking = lacking or list(NAMES)
    example = "COLUMN" if header[0] else "column 1"
    advice = " and ".join(how(side, example if side == "microbe" else "COLUMN") for side in lacking)
    advice += ", or if the table is of one disease, add such a column" * (lacking == ["disease"])
    return UserError(f"Found no {' or '.join(lacking)} column in {sheet.label}, among {listed}; give {advice}.")


def _parse(sheet: Sheet, name: str, options: Options, ledger: Ledger) -> Associations:
    top = _records_header(sheet, options)
    if top is not None and not _is_matrix_after_all(sheet, top, options):
        row_names = has_row_names(sheet, top, options)
        header = sheet.header(top, row_names)
        places = [options.candidates(header, side) or [max(options.rank_columns(header).values())] for side in NAMES]
        _check_names(sheet, top, [own[0] for own in places])
        parse = records.parse
    elif not options.columns and (top := matrix.find_header(sheet, options.ignore or ())) is not None:
        row_names = matrix.has_row_names(sheet, top) if options.row_names is None else options.row_names
        header = sheet.header(top, row_names)
        side = matrix.names_column(header, sheet.head[top + 1 :])
        across = {title.casefold() for place, title in enumerate(header) if place != side and matrix.is_name(title)}
        _check_names(sheet, top, [side], len(across))
        parse = matrix.parse
    else:
        raise _not_found(sheet, options)
    ledger.add("lines", "dropped", "above the header", top)
    return parse(sheet.table(top, row_names), name, options, ledger)


def read(
    source: str | Path | pd.DataFrame | pd.Series,
    *,
    name: str | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    quotes: str | bool = True,
    row_names: str | bool | None = None,
    rows: str | None = None,
    threshold: float | str = 0.05,
    term: str | None = None,
    cases: str | None = None,
    controls: str | None = None,
    positive: str | None = None,
    lists: str | None = None,
    dash: str | None = None,
    missing: str | None = None,
    ignore: str | Sequence[str] | None = None,
    diseases: Names | None = None,
    microbes: Names | None = None,
    hosts: str = "human",
    conditions: str = "diseases",
    comparisons: str = "controlled",
    **columns: str,
) -> Associations:
    """Read records, a labelled matrix, an index file with its name lists, or BugSigDB's `full_dump.csv`.

    Headers say which column is which. Where a table can be read in two ways, the message names the option that settles
    it.

    Parameters
    ----------
    source : str or Path or DataFrame or Series
        A CSV, TSV, Excel or Parquet file, or a DataFrame.
    name : str, optional
        The name that results carry.
    sheet : str, optional
        The sheet of a workbook that has several.
    separator : str, optional
        The mark between cells, if it cannot be told.
    quotes : str or bool, default True
        False if quotes are plain text.
    row_names : str or bool, optional
        Whether each row starts with a number that has no header, as R writes it.
    rows : str, optional
        Whether a matrix's rows are "diseases" or "microbes".
    threshold : float or str, default 0.05
        A row with a q-value or p-value is kept if that is below this.
    term : str, optional
        Which of a model's terms is the disease.
    cases : str, optional
        The name of the patients' group, where the names do not say.
    controls : str, optional
        The name of the controls' group.
    positive : str, optional
        "cases" or "controls": in which group an effect above 0 is raised.
    lists : str, optional
        The mark between several names in one cell, or "none".
    dash : str, optional
        Whether a dash or a -1 is a "decrease" or "nothing".
    missing : str, optional
        "drop" leaves out rows without a name; "name" takes "NA" as one.
    ignore : str or list of str, optional
        Columns to leave out.
    diseases : str or Path or list of str, optional
        An index file's list of diseases.
    microbes : str or Path or list of str, optional
        Its list of microbes.
    hosts : str, default "human"
        "all" adds animal studies.
    conditions : str, default "diseases"
        "all" adds the likes of diet and age.
    comparisons : str, default "controlled"
        "all" adds comparisons of two diseases, stages or treatments.
    **columns
        The column for any role, as in `disease="Diagnosis"`.

    Returns
    -------
    Associations
        The table under its own names, with identifiers and lineages where they are known. `.understood` says in one
        line how it was read.

    Examples
    --------
    >>> mda.read(pd.DataFrame({"Dx": ["Asthma", "IBD"], "Taxon": ["Dorea", "Dorea"]}), disease="Dx").shape
    (2, 1)
    """
    comparison = {"term": term, "cases": cases, "controls": controls, "positive": positive}
    if columns.get("raised_in") == NONE:  # no column names a group, so the changes are the patients'
        comparison["positive"] = positive or "cases"
    options = checked_options(
        columns,
        _OPTIONS,
        **comparison,
        rows=rows,
        threshold=threshold,
        lists=lists,
        dash=dash and choose("value of dash", dash, ("decrease", "nothing")),
        missing=missing and choose("value of missing", missing, ("drop", "name")),
        row_names=None if row_names is None else _yes("row_names", row_names),
        ignore=ignore,
    )
    scope, ledger = Scope(hosts, conditions, comparisons), Ledger()
    source = pd.DataFrame(source) if isinstance(source, pd.Series) else source
    sheets = files.sheets(source, sheet, separator, _yes("quotes", quotes))
    name = name or ("table" if isinstance(source, pd.DataFrame) else Path(source).name)
    title = next(iter(sheets)) if sheet else one_sheet(sheets, options, name)
    for other in sheets.keys() - {title}:
        ledger.add("sheets", "dropped", repr(other), 1)

    if (diseases is None) != (microbes is None):
        raise UserError("An index file needs both name lists, diseases= and microbes=; disease= names a column.")
    if diseases is not None and microbes is not None:
        data = indexed.parse(sheets[title], name, diseases, microbes, options, ledger)
    elif not columns and releases.header_row(sheets[title]) is not None:
        checksum = "" if isinstance(source, pd.DataFrame) else downloads.sha256(files.checked(source))
        data = releases.from_sheet(sheets[title], name, scope, checksum)
    else:
        data = _parse(sheets[title], name, options, ledger)
    if not len(data):
        raise UserError(f"{name} marks no pair as associated. {data.understood}")
    data = vocabulary.annotate(data)
    logging.getLogger("mdalib").info("%s", data.understood)
    return data
