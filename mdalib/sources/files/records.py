"""A table with a row for each report."""

from dataclasses import replace

import pandas as pd

from mdalib.errors import how
from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import DECREASE, INCREASE, STANDARD
from mdalib.evidence.provenance import Ledger
from mdalib.names import lineages, taxa
from mdalib.names.ranks import LETTERS
from mdalib.sources.files import changes, columns, doubts, rows
from mdalib.sources.files.roles import NAMES, VAGUE, Options
from mdalib.sources.files.signs import NO, sign
from mdalib.tables.cells import as_text, each, number
from mdalib.tables.sheets import Table

_FITS = {
    "direction": lambda cell: number(cell) is None and sign(cell) in (INCREASE, DECREASE),
    "association": lambda cell: sign(cell) in (NO, DECREASE),
    "effect": lambda cell: number(cell) is not None,
    "p": lambda cell: 0 < (number(cell) or 0) < 1,
    "rank": lambda cell: str(cell).casefold() in LETTERS,
}


def _places(table: Table, options: Options) -> dict[str, int]:
    places = options.places(table.header, table.label)
    for role in (role for role in ("direction", "p", "association", "effect", "rank") if role not in places):
        free = [place for place in options.candidates(table.header, role, VAGUE) if place not in places.values()]
        fitting = [place for place in free if each(table.body[place], _FITS[role]).any()]
        if len(fitting) > 1:
            one, other = (table.header[place] for place in fitting[:2])
            raise table.error(table.line, f"both {one!r} and {other!r} could be the {role}; give {how(role, one)}.")
        if fitting:
            places[role] = fitting[0]
    return places


def _from_ranks(body: pd.DataFrame, ranks: dict[str, int]) -> pd.DataFrame:
    """The microbe and its lineage, from a column for each rank."""
    cells = pd.DataFrame({rank: each(body[place], as_text) for rank, place in ranks.items()})
    if len(ranks) == 1:
        return pd.DataFrame({"microbe": cells.iloc[:, 0]})
    lineage = pd.Series([lineages.joined(row) for row in cells.to_dict("records")], body.index)
    return pd.DataFrame({"microbe": each(lineage, taxa.last_name), "lineage": lineage})


def parse(table: Table, name: str, options: Options, ledger: Ledger) -> Associations:
    """The records of a table whose header names a disease and a microbe column."""
    places = _places(table, options)
    records = pd.DataFrame({side: each(table.body[places[side]], as_text) for side in NAMES if side in places})
    if "microbe" not in places:
        ranks = options.rank_columns(table.header)
        records, places = records.join(_from_ranks(table.body, ranks)), places | ranks
    ledger.layout = "records, with " + ", ".join(f"{role} from {table.header[at]!r}" for role, at in places.items())

    lines = rows.record_lines(table, records, options, ledger)
    table, records = replace(table, body=table.body.loc[lines]), records.loc[lines]
    if records.empty:
        raise table.error(table.line, "there is a header but no record under it.")
    doubts.check(table, places, options)
    direction = changes.findings(table, places, options, ledger)
    ledger.add("rows", "kept", "", len(direction))
    if direction.notna().any():
        records["direction"] = direction
    for role in places.keys() & set(STANDARD) - {*NAMES, "direction"}:
        records[role] = columns.optional(table, places[role], role)
    records = records.join(columns.own(table, places, options, ledger))

    for side in NAMES:
        records = rows.each_name(table, records, side, options, ledger)
    # A name whose rows are all left out stays in the matrix, with no pair.
    diseases, microbes = (records.drop_duplicates(side).set_index(side) for side in NAMES)
    records = records[records.index.isin(direction.index)]
    details = columns.details(records)
    if "contrast" in places:  # a saved `full_records`: these columns go back to the contrasts
        records = records.drop(
            columns=[own for own in details if own in records and details[own].count() == records[own].count()]
        )
    return Associations(records, name, diseases, microbes, ledger, details)
