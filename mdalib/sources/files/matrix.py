"""A labelled matrix, with the diseases on either axis."""

import re

import numpy as np
import pandas as pd

from mdalib.cells import TOP, Cells
from mdalib.errors import UserError
from mdalib.evidence.associations import Associations
from mdalib.evidence.provenance import Ledger
from mdalib.limits import check_size
from mdalib.names import diseases
from mdalib.names.taxa import taxonomy
from mdalib.sources.files import words
from mdalib.sources.files.words import DECREASE, INCREASE, NO
from mdalib.sources.vocabulary import one_spelling

_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum):?")
_REMARKS = re.compile(r"(?i)remarks?|notes?|comments?|description|rank|lineage|id")
_OF_NAMES = {*words.ALIASES["disease"], *words.ALIASES["microbe"]}
_OF_RECORDS = {
    alias for column in ("direction", "association", "site", "study", "year") for alias in words.ALIASES[column]
}


def _is_values(row: list[str]) -> bool:
    filled = [words.sign(cell) is not None or words.number(cell) is not None for cell in row if cell]
    return 2 * sum(filled) >= len(filled) > 0


def find_header(cells: Cells) -> int | None:
    """The row with the most names, among those above the first row of values."""
    head = cells.rows[:TOP]
    named = [row for row, values in enumerate(head) if any(values[1:])]
    first = next((row for row in named[1:] if _is_values(head[row])), None)
    if first is None:
        return None
    top = max((row for row in named if row < first), key=lambda row: (len(set(head[row]) - {""}), row))
    unlabelled = words.number(head[top][0]) is not None and _is_values(head[top])
    of_records = set(map(words.header_key, head[top][1:])) & _OF_RECORDS
    return None if unlabelled or of_records else top


def _with_names_first(cells: Cells, top: int) -> Cells:
    """The table with its column of names moved to the front, if that column says what it is."""
    titled = [place for place, cell in enumerate(cells.rows[top]) if words.header_key(cell) in _OF_NAMES]
    place = titled[0] if len(titled) == 1 else 0
    if not place or _is_values([cell for row in cells.rows[top + 1 :] for cell in row[place : place + 1]]):
        return cells
    rows = [row[place : place + 1] + row[:place] + row[place + 1 :] for row in cells.rows]
    return Cells(cells.label, rows, cells.lines)


def _leaning(names: list[str]) -> int:
    """Above 0 if more of the names are known as diseases than as microbes."""
    known = taxonomy()

    def vote(name: str) -> int:
        word = words.header_key(re.split(r"[\s_\d]", name)[0])
        disease = diseases.labelled(name) or word == "disease" or re.search(r"(?i)\bdisease\b", name)
        return bool(disease) - bool(known.find(name) or word == "microbe")

    return sum(map(vote, names[:500]))


def _rows_are_diseases(cells: Cells, corner: str, down: list[str], across: list[str]) -> bool:
    leans = np.sign(_leaning(down)) - np.sign(_leaning(across))
    said = words.header_key(re.split(r"[\\/|]", corner)[0])
    hint = (said in words.ALIASES["disease"]) - (said in words.ALIASES["microbe"])
    if abs(leans) == 2 or (leans + hint and leans * hint >= 0):
        return bool((leans or hint) > 0)
    raise UserError(
        f"Cannot tell which axis of {cells.label} is the diseases; give {words.how('rows', 'diseases')} "
        "or rows='microbes'."
    )


def pairs(cells: Cells, rows: list[int], skip: int, across: list[str]) -> pd.DataFrame:
    """The cells of these rows that mark a pair, by position. Columns without a name in `across` are passed over."""
    found = []
    for down, row in enumerate(rows):
        values = cells.rows[row][skip:]
        if any(values[len(across) :]):
            raise cells.error(row, "there are more cells than column names; put a name with a comma in quotes.")
        blank = {cell for cell in set(values) if cell == "-" or words.sign(cell) in ("", NO)}
        for place, cell in [(place, cell) for place, cell in enumerate(values) if cell not in blank and across[place]]:
            if (sign := words.sign(cell)) is None:
                raise cells.error(
                    row, f"{cell!r} under {across[place]!r} does not say whether the pair is associated; "
                    "write 1, 0, yes, no, increase or decrease, or name the columns with disease= and microbe=."
                )  # fmt: skip
            found.append((down, place, sign if sign in (INCREASE, DECREASE) else None, cell))
    marked = pd.DataFrame(found, columns=["down", "across", "direction", "cell"])
    numbers = marked.pop("cell").map(words.number)
    if (numbers == -1).any():  # beside -1, 1 says which way
        marked["direction"] = marked["direction"].astype(object).mask(numbers == 1, INCREASE)
    return marked.dropna(axis=1, how="all") if found else marked


def assemble(
    marked: pd.DataFrame, down: list[str], across: list[str], by_disease: bool, name: str, ledger: Ledger
) -> Associations:
    """Associations from marked positions and the names along each axis."""
    names = [one_spelling(pd.Series(axis).replace("", None).dropna()) for axis in (down, across)]
    sides = ["disease", "microbe"][:: 1 if by_disease else -1]
    for side, axis, spelt in zip(sides, ("down", "across"), names, strict=True):
        marked[side] = marked.pop(axis).map(spelt)
        ledger.add(f"{side} names", "merged", "repeated, or differ only in case", len(spelt) - spelt.nunique())
    everyone = dict(zip(sides, names, strict=True))
    return Associations(marked, name, everyone["disease"], everyone["microbe"], ledger)


def parse(cells: Cells, top: int, name: str, rows: str | None) -> Associations:
    """The matrix whose column names stand in row `top`."""
    cells = _with_names_first(cells, top)
    header, ledger = cells.rows[top], Ledger()
    body = [row for row in range(top + 1, len(cells.rows)) if cells.rows[row] != header]
    while body and not cells.rows[body[0]][0] and not _is_values(cells.rows[body[0]]):
        ledger.add("rows", "dropped", f"line {cells.lines[body.pop(0)]} is a second heading", 1)
    if header[0] and header[-1] and all(len(cells.rows[row]) == len(header) + 1 for row in body):
        # R leaves out the corner; a separator at the end of each row is not that.
        header = ["", *header] if any(cells.rows[row][-1] for row in body) else header
    sparse = any("" in cells.rows[row][1 : len(header)] for row in body if any(cells.rows[row][1:]))
    for row in body[::-1]:  # where zeros are written out, a last row without any value is a remark
        if not _TOTAL.fullmatch(cells.rows[row][0]) and (sparse or any(cells.rows[row][1:])):
            break
        ledger.add("rows", "dropped", f"{cells.rows[body.pop()][0]!r} is a remark or a total", 1)
    body = [row for row in body if any(cells.rows[row][1:]) or not cells.rows[row][0].startswith("#")]
    across = ["" if _TOTAL.fullmatch(cell) or _REMARKS.fullmatch(cell) else cell for cell in header[1:]]
    for cell in sorted(set(header[1:]) - {"", *across}):
        ledger.add("columns", "dropped", f"{cell!r} is a remark or a total", 1)
    down = [cells.rows[row][0] for row in body]
    if set(down) <= {"0", "1"} and len(set(down)) < len(down):
        raise cells.error(top, "the rows have no names; put them in the first column.")
    if "" in down:
        raise cells.error(body[down.index("")], "the row has values but no name; give it one or delete it.")
    for place in (place for place, cell in enumerate(header[1:], 1) if not cell):
        if any(any(cells.rows[row][place : place + 1]) for row in body):
            raise cells.error(top, f"column {place + 1} has values but no name; give it one or delete it.")
    by_disease = words.axis("rows", rows) if rows else _rows_are_diseases(cells, header[0], down, across)
    check_size(*(len(down), len(across))[:: 1 if by_disease else -1])
    marked = pairs(cells, body, 1, across)
    ledger.add("cells", "kept", "", len(marked))
    ledger.add("cells", "dropped", "empty, or not associated", len(down) * sum(map(bool, across)) - len(marked))
    return assemble(marked, down, across, by_disease, name, ledger)
