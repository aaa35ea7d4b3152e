"""A labelled matrix, with the diseases on either axis."""

import re

import numpy as np
import pandas as pd

from mdalib.errors import how
from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.evidence.provenance import Ledger
from mdalib.limits import check_size
from mdalib.names import diseases, taxa
from mdalib.sources.files import signs
from mdalib.sources.files.effects.headers import describe
from mdalib.sources.files.roles import ALIASES, RANK_HEADERS, ROW_NUMBERS, TOTAL, Options, means_diseases
from mdalib.sources.files.signs import NO, NOTHING, sign
from mdalib.sources.vocabulary import one_spelling
from mdalib.tables.cells import as_text, each, header_key, is_missing, number
from mdalib.tables.questions import OpenQuestions, Question
from mdalib.tables.sheets import TOP, Sheet, Table

_OF_NAMES = {*ALIASES["disease"], *ALIASES["microbe"], "name", "genu", "specie"}
_OF_RECORDS = {*ALIASES["site"], *ALIASES["year"]}
# A header that describes the names, and is not one.
_ABOUT = {alias for role in ("taxid", "lineage", "rank", "disease_id", "study") for alias in ALIASES[role]} | set(
    RANK_HEADERS
)
_ABOUT |= {"remark", "note", "comment", "description", "count", "mean", "otu", "otuid", "asv", "studie"}
ROWS = {f"the rows are {side}": {"rows": side} for side in ("diseases", "microbes")}


def _is_values(row: list[str]) -> bool:
    filled = [sign(cell) is not None or number(cell) is not None for cell in row if cell]
    return 2 * sum(filled) >= len(filled) > 0


def find_header(sheet: Sheet, ignore: tuple[str, ...] = ()) -> int | None:
    """The row with the most names, among those above the first row of values."""
    head = [[cell for cell in row if cell] for row in sheet.head]
    named = [row for row, cells in enumerate(sheet.head) if len(head[row]) > 1 or any(cells[1:])]
    # Columns that describe the names, such as a lineage's ranks, may outnumber the values.
    titled = [row for row in named if set(map(header_key, set(head[row]))) & _OF_NAMES and len(head[row]) > 1]
    first = next(
        (row for row in named[1:] if _is_values(head[row]) or (row - 1 in titled and _is_values(head[row][-1:]))), None
    )
    if first is None:
        return None
    top = max((row for row in named if row < first), key=lambda row: (len(set(head[row])), row))
    unlabelled = number(head[top][0]) is not None and _is_values(head[top])
    effects = [(role, "") for role in ("direction", "association", "effect")]
    titles = [cell for cell in sheet.head[top][1:] if cell not in ignore]
    of_records = any(header_key(cell) in _OF_RECORDS or describe(cell) in effects for cell in titles)
    return None if unlabelled or of_records else top


def is_name(title: str) -> bool:
    """Whether a header can be a disease or a microbe: not a row number, a total, or a description of the names."""
    return not (ROW_NUMBERS.fullmatch(title) or TOTAL.fullmatch(title) or header_key(title) in _ABOUT)


def holds_marks(rows: list[list[str]], place: int) -> bool:
    """Whether a column marks pairs. Larger numbers alone may be NCBI identifiers, but no name is 0."""
    cells = {row[place] for row in rows if place < len(row) and any(row[1:])} - {""}
    numbers = [number(cell) or 0 for cell in cells]
    return bool(cells) and all(map(sign, cells)) and (0 in numbers or max(numbers) <= 1)


def names_column(header: list[str], rows: list[list[str]]) -> int:
    """The column whose header says that it holds the names; or the first, unless that numbers the rows."""
    titled = [place for place, cell in enumerate(header) if header_key(cell) in _OF_NAMES]
    titled = [place for place in titled if not holds_marks(rows, place)]
    titled = [place for place in titled if header_key(header[place]) not in RANK_HEADERS] or titled[-1:]
    if len(titled) == 1:
        return titled[0]
    return int(len(header) > 1 and all(map(ROW_NUMBERS.fullmatch, header[:2])) and any(header[:2]))


def _side(name: str) -> int:
    """1 for a name that is known as a disease, -1 for a microbe, and else 0."""
    word = header_key(re.split(r"[\s_\d]", name)[0])
    disease = diseases.labelled(name) or word == "disease" or re.search(r"(?i)\bdisease\b", name)
    return bool(disease) - bool(word == "microbe" or (not name.isdecimal() and taxa.resolve(name).taxon))


def _rows_are_diseases(table: Table, corner: str, down: list[str], across: list[str]) -> bool:
    leans = np.sign(sum(map(_side, down[:500]))) - np.sign(sum(map(_side, across[:500])))
    said = header_key(re.split(r"[\\/|]", corner)[0])
    hint = (said in ALIASES["disease"]) - (said in (*ALIASES["microbe"], *RANK_HEADERS))
    if abs(leans) != 2 and not (leans + hint and leans * hint >= 0):
        table.ask("cannot tell which axis is the diseases", ROWS)
    return bool((leans or hint) > 0)


def has_row_names(sheet: Sheet, top: int) -> bool:
    """Whether the header is one cell short, as R writes it. An empty last column can hide that."""
    lacks_corner, corner = sheet.lacks_corner(top), sheet.head[top][0]
    is_word = header_key(corner) in _OF_NAMES or not is_name(corner) or re.search(r"[\\/|]", corner)
    is_a_name = (diseases.labelled(corner) or taxa.resolve(corner).whole) and not holds_marks(sheet.head[top + 1 :], 0)
    if lacks_corner or is_word or not (lacks_corner is None or is_a_name):
        return bool(lacks_corner)
    choices = {"it names the next column": {"row_names": "yes"}, "it is over the names": {"row_names": "no"}}
    raise OpenQuestions(
        sheet.label, [Question(f"the header starts with {corner!r}, so it may be a cell short", choices)]
    )


def pairs(table: Table, values: pd.DataFrame, across: list[str], options: Options) -> pd.DataFrame:
    """The cells that mark a pair: their places `down` and `across`, their `direction`, and any `count`."""
    cells = values.to_numpy()
    down, place = np.nonzero(
        ~pd.isna(cells) if cells.dtype != object else ~(values.isna() | values.isin(["", "0", 0])).to_numpy()
    )
    if cells.dtype != object:
        down, place = (axis[cells[down, place] != 0] for axis in (down, place))
    filled = pd.Series(cells[down, place])
    numbers = each(filled, number).astype(float)
    has_zeros = values.isin(["0", 0]).any(axis=None) or ((numbers == -1).any() and len(filled) < values.size)
    said = signs.of_cells(filled, table, options.dash, "matrix", bool(has_zeros))
    if said.isna().any():
        wrong = said.isna().idxmax()
        raise table.error(
            values.index[down[wrong]],
            f"{str(filled[wrong])!r} under {across[place[wrong]]!r} does not say whether the pair is associated; "
            "write 1, 0, yes, no, increase or decrease, leave the column out with "
            f"{how('ignore', across[place[wrong]])}, "
            "or name the columns of records with disease= and microbe=.",
        )
    marked = pd.DataFrame({"down": down, "across": place, "direction": said.where(said.isin([INCREASE, DECREASE]))})
    return marked.assign(count=numbers > 1)[~said.isin([NO, NOTHING])]


def _check_counts(table: Table, marked: pd.DataFrame, axes: dict[str, list[str]]) -> None:
    """Stop at a row or column of counts among zeros and ones: it is a total or a number, whatever it is called."""
    for (axis, names), kind in zip(axes.items(), ("column", "row"), strict=True):
        counting = [names[place] for place in marked.loc[marked["count"], axis].unique()]
        if 0 < len(counting) <= min(2, len(names) - 1) and not any(map(_side, counting)):
            choices = {"it is no disease or microbe": {"ignore": ";".join(counting)}, "it is one": {"ignore": "none"}}
            table.ask(f"only the {kind} {counting[0]!r} holds numbers above 1", choices)


def assemble(
    marked: pd.DataFrame, down: list[str], across: list[str], by_disease: bool, name: str, ledger: Ledger
) -> Associations:
    """Associations from marked places and the names along each axis."""
    names = [one_spelling(pd.Series(axis).replace("", None).dropna()) for axis in (down, across)]
    sides, records = ["disease", "microbe"][:: 1 if by_disease else -1], pd.DataFrame(index=marked.index)
    for side, axis, spelt in zip(sides, ("down", "across"), names, strict=True):
        records[side] = marked[axis].map(spelt)
        ledger.add(f"{side} names", "merged", "repeated, or differ only in case", len(spelt) - spelt.nunique())
    if "direction" in marked and marked["direction"].notna().any():
        records["direction"] = marked["direction"]
    everyone = dict(zip(sides, names, strict=True))
    return Associations(records, name, everyone["disease"], everyone["microbe"], ledger)


def parse(table: Table, name: str, options: Options, ledger: Ledger) -> Associations:
    """The matrix under a header of names."""
    ignored, header = options.ignore or (), table.header
    side = names_column(header, [list(map(as_text, row)) for row in table.body.head(TOP).to_numpy(object, na_value="")])
    columns = []
    for place, title in enumerate(header):
        if place > side and not title:
            raise table.error(table.line, f"column {place + 1} has values but no name; give it one or delete it.")
        if place != side and is_name(title) and title not in ignored:
            columns.append(place)
        elif place != side:
            ledger.add("columns", "dropped", f"{title!r} is no disease or microbe", 1)
    down, values = each(table.body[side], as_text), table.body[columns]
    if set(down) <= {"0", "1"} and down.nunique() < len(down):
        raise table.error(table.line, "the rows have no names; put them in the first column.")

    filled = values.notna() & (values != "")
    # Where zeros are written out, a last row without any value is a remark; elsewhere it is a name with no pair.
    empty, zeros_written = ~filled.any(axis=1), filled[filled.any(axis=1)].all(axis=None)
    remark = empty & (down.str.startswith("#") | (down == "") | (empty[::-1].cummin() & zeros_written))
    remark |= down.map(TOTAL.fullmatch).notna() | down.isin(ignored)
    if columns:  # a repeat of the header, or a second one under it
        remark |= values[columns[0]] == header[columns[0]]
        first_row = [as_text(cell) for cell in values.iloc[:1].to_numpy().ravel() if not is_missing(cell)]
        remark.iloc[:1] |= (down.iloc[:1] == "") & (not _is_values(first_row))
    for line in remark.index[remark]:
        ledger.add("rows", "dropped", f"line {line} is a remark, a heading or a total: {down[line][:40]!r}", 1)
    down, values = down[~remark], values[~remark]
    if (down == "").any():
        raise table.error((down == "").idxmax(), "the row has values but no name; give it one or delete it.")

    axes = {"across": [header[place] for place in columns], "down": list(down)}
    by_disease = (
        means_diseases(options.rows)
        if options.rows
        else _rows_are_diseases(table, header[side], axes["down"], axes["across"])
    )
    check_size(*(len(down), len(columns))[:: 1 if by_disease else -1])
    marked = pairs(table, values, axes["across"], options)
    if options.ignore is None:
        _check_counts(table, marked, axes)
    named = axes["down" if by_disease else "across"]
    if not options.rows and marked["count"].mean() > 0.5 and not any(map(diseases.find_anyway, named[:50])):
        choices = {"they are diseases": {"rows": "diseases" if by_disease else "microbes"}}
        table.ask(f"this looks like read counts, and {named[0]!r} and the rest like samples", choices)
    table.settle()
    ledger.layout = f"a matrix, with {'diseases' if by_disease else 'microbes'} as rows"
    ledger.add("cells", "kept", "", len(marked))
    ledger.add("cells", "dropped", "empty, or not associated", values.size - len(marked))
    return assemble(marked, axes["down"], axes["across"], by_disease, name, ledger)
