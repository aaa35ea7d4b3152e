"""A table with a row for each report."""

from dataclasses import replace

import pandas as pd

from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import STANDARD
from mdalib.evidence.provenance import Ledger
from mdalib.names import taxa
from mdalib.names.ranks import LETTERS
from mdalib.sources.files import columns, rows
from mdalib.sources.files.effects.headers import describe
from mdalib.sources.files.effects.reader import effects
from mdalib.sources.files.effects.reading import Reading
from mdalib.sources.files.roles import NAMES, Options
from mdalib.tables.cells import as_text, each, header_key
from mdalib.tables.sheets import Table


def _for_effects(table: Table, places: dict[str, int], options: Options) -> list[int]:
    """The columns that may say which rows are findings, and in which direction.

    In a table that we saved, that is settled, whatever the user's own columns beside it say.
    """
    header = table.header
    free = [
        place
        for place in table.plain(options.free(header))
        if place not in places.values() or place == places.get("contrast")
    ]
    is_votes = {*NAMES, "strength", "studies_up"} <= set(header)
    is_records = NAMES in (tuple(header[:2]), tuple(header[1:3])) and "contrast" in header
    if is_records and not {"rank", "lineage", "taxid"} <= set(header):
        is_records = table.body[header.index("contrast")].astype(str).str.startswith("contrast:").all()
    if (is_votes or is_records) and "direction" in header:
        return [place for place in free if header[place].casefold() in ("direction", "significant", "associated")]
    return [place for place in free if not (is_records and describe(header[place])[0] in ("p", "q"))]


def parse(table: Table, name: str, options: Options, ledger: Ledger) -> Associations:
    """The records of a table whose header names a disease and a microbe column."""
    places = options.places(table)
    is_vague = "rank" in places and "rank" not in options.columns and header_key(table.header[places["rank"]]) == "rank"
    if is_vague and not each(table.body[places["rank"]], lambda cell: str(cell).casefold() in LETTERS).any():
        del places["rank"]  # it is a place in a list
    records = pd.DataFrame({side: each(table.body[places[side]], as_text) for side in NAMES if side in places})
    if "microbe" not in places:
        ranks = options.rank_columns(table.header)
        records["microbe"], places = rows.from_ranks(table, ranks), places | ranks
        if len(ranks) > 1:
            records["microbe"], records["lineage"] = each(records["microbe"], taxa.last_name), records["microbe"]
    lines = rows.record_lines(table, records, options, ledger)
    table, records = replace(table, body=table.body.loc[lines]), records.loc[lines]
    if records.empty:
        raise table.error(table.line, "there is a header but no record under it.")
    found = effects(Reading(table, options, ledger, _for_effects(table, places, options), records["disease"]))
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
