"""The field's own format: pairs of numbers, or a bare matrix, with a list of names for each side."""

from itertools import dropwhile

import pandas as pd

from mdalib.cells import Cells
from mdalib.errors import UserError
from mdalib.evidence.associations import Associations
from mdalib.evidence.provenance import Ledger
from mdalib.limits import check_size
from mdalib.sources.files import matrix, words
from mdalib.sources.files.names import Names, read_names


def _only_way(fits: dict[bool, bool], label: str, rows: str | None) -> bool:
    """Whether the diseases come first, where just one order fits the name lists."""
    ways = [way for way, fit in fits.items() if fit and (not rows or way == words.axis("rows", rows))]
    if not ways:
        raise UserError(f"The numbers in {label} do not fit the name lists; check that the lists belong to it.")
    if len(ways) > 1:
        raise UserError(
            f"Cannot tell whether diseases or microbes come first in {label}; "
            f"give {words.how('rows', 'diseases')} or rows='microbes'."
        )
    return ways[0]


def _is_heading(row: list[str]) -> bool:
    """Mostly words. A pair with one bad number is not, so it is reported and never skipped."""
    numbers = [words.number(cell) is not None for cell in row if cell]
    return 2 * sum(numbers) < len(numbers)


def parse(cells: Cells, name: str, diseases: Names, microbes: Names, rows: str | None) -> Associations:
    """Associations from numbers and their name lists."""
    lists, ledger = [read_names(diseases, "disease"), read_names(microbes, "microbe")], Ledger()
    check_size(*map(len, lists))
    body = list(dropwhile(lambda row: _is_heading(cells.rows[row]), range(len(cells.rows))))
    ledger.add("rows", "dropped", "a title or a header", len(cells.rows) - len(body))
    width = max((sum(map(bool, cells.rows[row])) for row in body), default=0)
    if width > 3:
        shape = (len(body), width)
        first = _only_way(
            {True: shape == tuple(map(len, lists)), False: shape[::-1] == tuple(map(len, lists))}, cells.label, rows
        )
        down, across = (list(names.sort_index()) for names in lists[:: 1 if first else -1])
        marked = matrix.pairs(cells, body, 0, across)
    else:
        numbers = []
        for row in body:
            values = [words.number(cell) for cell in cells.rows[row] if cell]
            whole = all(value is not None and value.is_integer() for value in values)
            if len(values) != max(width, 2) or not whole or values[2:] not in ([], [0], [1], [-1]):
                raise cells.error(row, "expected two whole numbers, and at most a 0 or 1 after them.")
            numbers.append([*values, 1][:3])
        table = pd.DataFrame(numbers, columns=["down", "across", "value"]).astype(int)
        # A plain list counts from 1, as the field's scripts do, unless the file holds a 0.
        start = int(table[["down", "across"]].min(axis=None) > 0)
        lists = [names if names.index.name else names.set_axis(names.index + start) for names in lists]
        fits = {
            way: table["down"].isin(one.index).all() and table["across"].isin(other.index).all()
            for way, (one, other) in ((True, lists), (False, lists[::-1]))
        }
        first = _only_way(fits, cells.label, rows)
        one, other = lists[:: 1 if first else -1]
        table = ledger.drop(table, table["value"] == 0, "marked as not associated")
        marked = pd.DataFrame(
            {"down": one.index.get_indexer(table["down"]), "across": other.index.get_indexer(table["across"])}
        )
        down, across = list(one), list(other)
    ledger.add("cells" if width > 3 else "rows", "kept", "", len(marked))
    return matrix.assemble(marked, down, across, first, name, ledger)
