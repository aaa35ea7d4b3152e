"""Which rows of a table of records are associations, and in which direction."""

import re

import numpy as np
import pandas as pd

from mdalib.errors import how
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.evidence.provenance import Ledger
from mdalib.sources.files import signs
from mdalib.sources.files.roles import NONE, Options, key
from mdalib.sources.files.signs import NO, NOTHING, YES, sign
from mdalib.tables.cells import DASHES, as_text, each, is_missing, number
from mdalib.tables.sheets import Table

# "Change (in controls)" and "log2FC (healthy vs IBD)" give the opposite of ours; "(IBD vs healthy)" does not.
_OF_CONTROLS = re.compile(
    r"(?i)[(\[](?:(?!vs|versus|against|compared|relative|than|/).)*(control|healthy|normal|ctrl|\bhc\b)"
)


def _refuse(table: Table, place: int, wrong: pd.Series, problem: str) -> None:
    if wrong.any():
        line = wrong.idxmax()
        raise table.error(line, f"{str(table.body.at[line, place])!r} under {table.header[place]!r} {problem}.")


def _said(table: Table, place: int, role: str, options: Options) -> pd.Series:
    column, title = table.body[place], table.header[place]
    said = each(column, sign)
    if role == "direction":  # here a sign says which way, and any other number is an effect or a code
        numbers = each(column, number).astype(float)
        coded = ~numbers.isin([-1, 1]) & ((numbers != 0) | ~(numbers == -1).any())
        advice = f"is a number; give {how('effect', title)} if above 0 is raised, or ratio={title!r} if above 1 is"
        _refuse(table, place, numbers.notna() & coded, advice)
        meaning = signs.dash(each(column, str).unique(), options.dash, table.label, of_direction=True)
        said = said.mask(numbers == 1, INCREASE).mask(each(column, DASHES.__contains__).astype(bool), meaning)
    words = "increase, decrease or no change" if role == "direction" else "yes or no"
    advice = f"is no {role} that we know; write {words}, or give {how(role, NONE)}"
    _refuse(table, place, said.isna(), advice)
    return said


def numbers_of(table: Table, place: int, role: str) -> pd.Series:
    def value(cell: object) -> float | None:
        if is_missing(cell):
            return np.nan
        if role in ("q", "p") and isinstance(cell, str):
            bound = number(cell.lstrip("<>=≤≥ ").rstrip("*†‡ "))
            if (bound is None and sign(cell) == NO) or (bound is not None and cell[0] in ">≥"):
                return 1.0
            return np.nextafter(bound, 0) if bound and cell[0] in "<≤" else bound
        return {"inf": np.inf, "-inf": -np.inf}.get(str(cell).casefold(), number(cell))

    values = each(table.body[place], value)
    unread = values.map(lambda own: own is None)
    outside = (values.astype(float) < 0) | (values.astype(float) > 1) if role in ("q", "p") else False
    _refuse(table, place, unread | outside, f"is no {role}; correct it, or give {how(role, NONE)}")
    return values.astype(float)


def _of_effect(table: Table, place: int, role: str) -> pd.Series:
    values = numbers_of(table, place, role)
    if role == "ratio":  # some write a halving as -2
        advice = (
            f"is below 1 beside negative values; if these are logarithms, give {how('effect', table.header[place])}"
        )
        _refuse(table, place, values.between(0, 1, "neither") & (values < 0).any(), advice)
        values = values - 1
    return np.sign(values).map({1: INCREASE, -1: DECREASE, 0: NO}).fillna(NOTHING)


def _of_group(table: Table, places: dict[str, int], way: pd.Series) -> pd.Series:
    """The change in patients, from a column that names the group in which the microbe is higher."""
    place, advice = places["raised_in"], f"write 'controls' or 'patients', or give {how('raised_in', NONE)}"
    group = each(table.body[place], lambda cell: NOTHING if is_missing(cell) else as_text(cell).casefold())
    in_controls = each(group, signs.CONTROLS.match).notna()
    cases = group[~in_controls & (group != NOTHING)]
    several = cases.groupby(table.body[places["disease"]]).transform("nunique") > 1
    _refuse(table, place, several, f"is one of several groups that may be the patients; {advice}")
    _refuse(table, place, (way == DECREASE) & (group != NOTHING), "goes with a decrease; say it in one column")
    said = in_controls.map({True: DECREASE, False: INCREASE}).astype(object)
    return said.mask((group == NOTHING) | (way == NO), way)


def findings(table: Table, places: dict[str, int], options: Options, ledger: Ledger) -> pd.Series:
    """The direction of each row that is an association, or None where it gives none."""
    for role in {"direction", "effect", "ratio"} & set(places):
        if _OF_CONTROLS.search(title := table.header[places[role]]):
            raise table.error(
                table.line, f"{title!r} seems to be the change in controls; turn it round, and rename it."
            )
    nothing = pd.Series(NOTHING, table.body.index, dtype=object)
    way, marked = (
        _said(table, places[role], role, options) if role in places else nothing
        for role in ("direction", "association")
    )
    measure, test = (next((role for role in roles if role in places), None) for roles in (("effect", "ratio"), "qp"))
    if "raised_in" in places:  # then an effect is only a size
        way = _of_group(table, places, way)
    elif measure:
        title, measured = table.header[places[measure]], _of_effect(table, places[measure], measure)
        if not (test or "direction" in places or "association" in places or {"q", "p"} & set(options.columns)):
            raise table.error(
                table.line,
                f"{title!r} is an effect, but no column says which rows are significant; name one with "
                f"{how('q', 'COLUMN')}, or if every row is a finding, give q='none'.",
            )
        vague = key(title) in ("estimate", "effect", "effectsize") and measure not in options.columns
        if vague and "direction" not in places and not (measured == DECREASE).any():
            advice = f"if above 0 is raised in patients give {how('effect', title)}, and if above 1 is, ratio={title!r}"
            raise table.error(table.line, f"{title!r} has no negative value, so it may be a ratio or a size; {advice}.")
        opposed = way.isin([INCREASE, DECREASE]) & measured.isin([INCREASE, DECREASE]) & (way != measured)
        advice = f"goes against the row's direction; give {how(measure, NONE)} or direction='none'"
        _refuse(table, places[measure], opposed & (measured == DECREASE).any(), advice)
        way = way.mask(way.isin([NOTHING, YES]), measured)

    direction = way.where(way.isin([INCREASE, DECREASE]), marked.where(marked.isin([INCREASE, DECREASE])))
    rows = pd.DataFrame({"direction": direction, "denied": (way == NO) | (marked == NO), "blank": marked == NOTHING})
    rows = ledger.drop(rows, rows["blank"] & marked.isin([YES, NO]).any(), "left unmarked where others are marked")
    rows = ledger.drop(rows, rows["denied"], "marked as not associated")
    if test:
        title, values = table.header[places[test]], numbers_of(table, places[test], test)
        rows = ledger.drop(
            rows, values[rows.index] >= options.threshold, f"{title!r} is not below {options.threshold:g}"
        )
        if measure or test == "q":  # a tool leaves it empty where it made no test; a reviewer, where a paper gave none
            rows = ledger.drop(rows, values[rows.index].isna(), f"{title!r} is missing")
    return rows["direction"]
