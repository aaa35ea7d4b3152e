"""A table with a row for each report."""

from dataclasses import replace

import pandas as pd

from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import STANDARD
from mdalib.evidence.provenance import Ledger
from mdalib.names import lineages, taxa
from mdalib.names.ranks import LETTERS
from mdalib.sources.files import columns, rows
from mdalib.sources.files.effects.reader import effects
from mdalib.sources.files.effects.reading import Reading
from mdalib.sources.files.roles import NAMES, Options
from mdalib.tables.cells import as_text, each, header_key
from mdalib.tables.sheets import Table


def _is_ours(table: Table) -> bool:
    """Whether we saved these records. Their directions are final, whatever the user's own columns beside them say."""
    if not {*NAMES, "contrast"} <= set(table.header):
        return {*NAMES, "strength", "studies_up"} <= set(table.header)  # a signature, or votes
    made_here = table.body[table.header.index("contrast")].astype(str).str.startswith("contrast:").all()
    return made_here or {"rank", "lineage", "taxid"} <= set(table.header)


def _from_ranks(body: pd.DataFrame, ranks: dict[str, int]) -> pd.DataFrame:
    """The microbe and its lineage, from a column for each rank."""
    cells = pd.DataFrame({rank: each(body[place], as_text) for rank, place in ranks.items()})
    if len(ranks) == 1:
        return pd.DataFrame({"microbe": cells.iloc[:, 0]})
    lineage = pd.Series([lineages.joined(row) for row in cells.to_dict("records")], body.index)
    return pd.DataFrame({"microbe": each(lineage, taxa.last_name), "lineage": lineage})


def parse(table: Table, name: str, options: Options, ledger: Ledger) -> Associations:
    """The records of a table whose header names a disease and a microbe column."""
    places = options.places(table)
    for place in (place for place in options.free(table.header) if header_key(table.header[place]) == "rank"):
        if (
            each(table.body[place], lambda cell: str(cell).casefold() in LETTERS).any()
            and "rank" not in options.columns
        ):
            places.setdefault("rank", place)
    records = pd.DataFrame({side: each(table.body[places[side]], as_text) for side in NAMES if side in places})
    if "microbe" not in places:
        ranks = options.rank_columns(table.header)
        records, places = records.join(_from_ranks(table.body, ranks)), places | ranks
    lines = rows.record_lines(table, records, options, ledger)
    table, records = replace(table, body=table.body.loc[lines]), records.loc[lines]
    if records.empty:
        raise table.error(table.line, "there is a header but no record under it.")
    free = [
        place for place in options.free(table.header) if place not in places.values() or place == places.get("contrast")
    ]
    if _is_ours(table):
        free = [place for place in free if table.header[place].casefold() in ("direction", "significant", "associated")]
    found = effects(Reading(table, options, ledger, free, records["disease"]))
    if found.is_turned:  # "HC vs CD" would no longer describe the records, so it stays as the user's own column
        places.pop("contrast", None)
    places |= found.places
    ledger.layout = "records, with " + ", ".join(f"{role} from {table.header[at]!r}" for role, at in places.items())
    ledger.sign = found.sign
    direction = found.rows.loc[found.rows["significant"], "direction"]
    ledger.add("rows", "kept", "", len(direction))
    if direction.notna().any():
        records["direction"] = direction
    for role in places.keys() & set(STANDARD) - {*NAMES, "direction"}:
        records[role] = columns.optional(table, places[role], role)
    records = records.join(columns.own(table, places, options, ledger))

    for side in NAMES:
        records = rows.each_name(table, records, side, options, ledger)
    table.settle()
    # A name whose rows are all left out stays in the matrix, with no pair.
    diseases, microbes = (records.drop_duplicates(side).set_index(side) for side in NAMES)
    records = records[records.index.isin(direction.index)]
    details = columns.details(records)
    if "contrast" in places:  # a saved `full_records`: these columns go back to the contrasts
        records = records.drop(
            columns=[own for own in details if own in records and details[own].count() == records[own].count()]
        )
    return Associations(records, name, diseases, microbes, ledger, details)
