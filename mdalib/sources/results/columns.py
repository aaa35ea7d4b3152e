"""Finding a result file's columns by their headers."""

import pandas as pd

from mdalib.errors import how, unknown
from mdalib.sources.files.roles import NONE, Options
from mdalib.sources.vocabulary import one_spelling
from mdalib.tables.cells import as_text, each, header_key
from mdalib.tables.sheets import Table

# Where a tool gives several tests, the one that goes with its effect.
_PREFERRED = {"q": ("qval_individual", "wi.eBH", "we.eBH"), "p": ("pval_individual", "wi.ep", "we.ep")}


def find(table: Table, keys: tuple[str, ...]) -> int | None:
    found = [header_key(title) for title in table.header]
    return next((found.index(own) for own in map(header_key, keys) if own in found), None)


def labels(table: Table, place: int) -> pd.Series:
    """A column of terms or groups, each under one spelling. "ND" and "None" can be groups."""
    cells = each(table.body[place], lambda cell: "" if cell in ("NA", "-") else as_text(cell))
    return one_spelling(cells[cells != ""]).reindex(cells.index, fill_value="").astype(object)


def with_role(table: Table, role: str, options: Options) -> int | None:
    """The column with a role: the one that an option names, or the one whose header fits."""
    found = options.candidates(table.header, role)
    if role in options.columns:
        if not found and options.columns[role].casefold() != NONE:
            raise unknown("column", options.columns[role], table.header)
    elif (preferred := find(table, _PREFERRED.get(role, ()))) is not None:
        return preferred
    elif len(found) > 1 and role != "p":
        one, other = (table.header[place] for place in found[:2])
        raise table.error(table.line, f"both {one!r} and {other!r} could be the {role}; give {how(role, one)}.")
    return next(iter(found), None)
