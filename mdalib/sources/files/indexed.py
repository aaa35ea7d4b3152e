"""The field's own format: pairs of numbers, or a bare matrix, with a list of names for each side."""

from itertools import dropwhile

import pandas as pd

from mdalib.errors import UserError
from mdalib.evidence.associations import Associations
from mdalib.evidence.provenance import Ledger
from mdalib.limits import check_size
from mdalib.sources.files import matrix, signs
from mdalib.sources.files.names import Names, read_names
from mdalib.sources.files.roles import Options, means_diseases
from mdalib.tables.cells import number
from mdalib.tables.questions import OpenQuestions, Question
from mdalib.tables.sheets import Sheet, Table


def _only_way(fits: dict[bool, bool], label: str, rows: str | None) -> bool:
    """Whether the diseases come first, where just one order fits the name lists."""
    ways = [way for way, fit in fits.items() if fit and (not rows or way == means_diseases(rows))]
    if not ways:
        raise UserError(f"The numbers in {label} do not fit the name lists; check that the lists belong to it.")
    if len(ways) > 1:
        raise OpenQuestions(label, [Question("cannot tell whether diseases or microbes come first", matrix.ROWS)])
    return ways[0]


def _is_heading(row: list[str]) -> bool:
    """Mostly words. A pair with one bad number is not, so it is reported and never skipped."""
    numbers = [number(cell) is not None for cell in row if cell != ""]
    return 2 * sum(numbers) < len(numbers)


def parse(sheet: Sheet, name: str, diseases: Names, microbes: Names, options: Options, ledger: Ledger) -> Associations:
    """Associations from numbers and their name lists."""
    lists = [read_names(diseases, "disease"), read_names(microbes, "microbe")]
    check_size(*map(len, lists))
    every = list(sheet.table(0).body.astype(object).iterrows()) if sheet.frame is not None else list(sheet.filled())
    rows = dict(dropwhile(lambda row: _is_heading(row[1]), ((line, list(row)) for line, row in every)))
    ledger.add("rows", "dropped", "a title or a header", len(every) - len(rows))
    body = pd.DataFrame(list(rows.values()), list(rows), dtype=object).replace("", None).dropna(axis=1, how="all")
    table = Table(sheet.label, [], body, 1)
    if body.shape[1] > 3:
        sizes = tuple(map(len, lists))
        first = _only_way({True: body.shape == sizes, False: body.shape[::-1] == sizes}, sheet.label, options.rows)
        down, across = (list(names.sort_index()) for names in lists[:: 1 if first else -1])
        marked = matrix.pairs(table, body, across, options)
    else:
        numbers = body.map(number).astype(float).set_axis(range(body.shape[1]), axis=1)
        numbers = numbers.reindex(columns=[0, 1]).assign(value=numbers.get(2, 1))
        if (wrong := (numbers % 1 != 0).any(axis=1) | ~numbers["value"].isin([0, 1, -1])).any():
            raise table.error(wrong.idxmax(), "expected two whole numbers, and at most a 0 or 1 after them.")
        numbers = numbers.astype(int)
        # A plain list counts from 1, as the field's scripts do, unless the file holds a 0.
        start = int(numbers[[0, 1]].min(axis=None) > 0)
        lists = [names if names.index.name else names.set_axis(names.index + start) for names in lists]
        fits = {
            way: numbers[0].isin(one.index).all() and numbers[1].isin(other.index).all()
            for way, (one, other) in ((True, lists), (False, lists[::-1]))
        }
        first = _only_way(fits, sheet.label, options.rows)
        one, other = lists[:: 1 if first else -1]
        said = signs.of_cells(numbers["value"], table, options.dash, "association")
        numbers = ledger.drop(numbers, said == signs.NO, "marked as not associated")
        marked = pd.DataFrame(
            {"down": one.index.get_indexer(numbers[0]), "across": other.index.get_indexer(numbers[1])}
        )
        down, across = list(one), list(other)
    table.settle()
    ledger.layout = f"numbers with name lists, the {'diseases' if first else 'microbes'} first"
    ledger.add("cells" if body.shape[1] > 3 else "rows", "kept", "", len(marked))
    return matrix.assemble(marked, down, across, first, name, ledger)
