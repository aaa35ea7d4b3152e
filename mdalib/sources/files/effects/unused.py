"""Columns that have no role, but that could change the findings. They stop the reading, and decide nothing."""

import re

import pandas as pd

from mdalib import text
from mdalib.names import sites
from mdalib.sources.files.effects import terms
from mdalib.sources.files.effects.groups import ANSWERS, OF_CONTROLS, Comparison, comparison, side_of, versus
from mdalib.sources.files.effects.headers import describe
from mdalib.sources.files.effects.reading import Reading, holds
from mdalib.sources.files.roles import NONE
from mdalib.sources.files.signs import NO, WAYS, YES, sign
from mdalib.tables.cells import each, is_missing, number

_REFERENCE = re.compile(r"(?i)control|ref|compar(ed|ator)|versus|\bvs\b|baseline|denominator|group.?(0|2|two)")
_PARTS_ROWS = re.compile(r"(?i)(^|[\W_])(group|site|cohort|study|dataset|disease|condition|time ?point|visit|tissue)$")
_RAISED_IN_CONTROLS = re.compile(r"(?i)(positive|higher|enriched|increased|more)\b.{0,40} in (the )?(control|health)")


def _parts_the_rows(place: int, reading: Reading, features: pd.Series) -> bool:
    cells = reading.sample(place)
    words = [cell for cell in cells if number(cell) is None and sign(cell) is None]
    if len(cells) > 50 or (not words and (describe(reading.title(place))[0] or any("." in cell for cell in cells))):
        return False
    if any(map(side_of, words)) or any(map(sites.specimens, words)) or _PARTS_ROWS.search(reading.title(place)):
        return True
    rows = pd.DataFrame({"feature": features, "label": reading.labels(place)}).dropna()
    tells_repeats_apart = rows.duplicated("feature").sum() > rows.duplicated().sum()
    return tells_repeats_apart and bool(words or (2 * len(cells) <= len(rows) and not set(cells) & set(ANSWERS)))


def groupings(reading: Reading, features: pd.Series) -> None:
    """One study's table must hold one comparison. A column that parts its rows needs a choice."""
    groups = reading.options.groups
    wanted = {*reading.options.terms, *map(text.fold, groups.given())}
    for place in (place for place in reading.unused if _parts_the_rows(place, reading, features)):
        title, labels = reading.title(place), reading.labels(place)
        cells = [label for label in labels.unique() if not is_missing(label)]
        reading.offered += [Comparison(cell, raised=cell if side_of(cell) else "") for cell in cells]
        if chosen := [cell for cell in cells if text.fold(cell) in wanted and cell != groups.controls]:
            terms.keep(reading, labels.isin([chosen[0], ""]), f"of another {title!r}")
        elif labels[labels != ""].nunique() > 1:
            choices = {"it is only a remark": {"ignore": title}} | reading.could_be("raised_in", [place])
            choices |= {f"{cell!r} is the one to read": {"term": cell} for cell in cells}
            reading.table.ask(f"the column {title!r} may part the rows into several comparisons", choices)
            terms.keep(reading, labels == labels.iloc[0], "")


def _could_be(role: str, place: int, reading: Reading, test: pd.Series) -> bool:
    cells, column = reading.sample(place), reading.table.body[place]
    values, said = pd.Series(map(number, cells), dtype=float), [sign(cell) for cell in cells]
    if role == "direction":
        words = [sign(cell.split(" in ")[0]) for cell in cells if number(cell) is None]
        return bool(WAYS.keys() & set(words)) and words.count(None) < 0.6 * len(cells)
    kind = describe(reading.title(place))[0]  # "FDR < 0.05" may be a verdict, and "p_BY" an adjusted value
    is_open = not kind or (
        kind in ("p", "q") and (values.isna().all() or (role == "q" and "p" not in reading.options.columns))
    )
    if not is_open or (values.abs() > 1).any():
        return False
    if role == "q":  # an adjusted value is never much below its p-value
        return (values % 1 > 0).any() and not (each(column, number).astype(float) < 0.5 * test.fillna(0)).any()
    if None in said or not (NO in said or "*" in cells):
        return any(re.match(r"(?i)(not?n?[ -]?signif|n\.?s\b)", cell) for cell in cells)
    return ((each(column, sign) != YES) & ~(test >= reading.options.threshold)).any()  # or it only repeats the test


def roles(reading: Reading, test: pd.Series) -> None:
    """Ask about what could be a direction, an adjusted p-value or a verdict."""
    settled, is_study = {*reading.used, *reading.options.columns}, reading.diseases is None
    doubts = {
        "direction": "raised_in" not in settled and (is_study or not {"effect", "ratio"} & settled),
        "q": is_study or "p" in reading.used,
        "association": True,
    }
    for role in (role for role, matters in doubts.items() if matters and role not in settled):
        if places := [place for place in reading.unused if _could_be(role, place, reading, test)]:
            titles = " or ".join(repr(reading.title(place)) for place in places[:8])
            choices = reading.could_be(role, places) | {"no column does": {role: NONE}}
            reading.table.ask(f"the column {titles} may hold {holds(role)}", choices)


def _names_controls(cell: str) -> bool:
    if len(cell) > 40 or cell.casefold() in ANSWERS:
        return False
    level = "" if " " in cell else comparison(cell).raised
    return bool(OF_CONTROLS.match(cell)) or (side_of(level) == -1 and level.casefold() not in ANSWERS)


def _speaks_of_controls(place: int, reading: Reading, has_numbers: bool) -> bool:
    title, cells = reading.title(place), reading.sample(place)
    if any(cell[0].isdigit() for cell in cells) and not any(map(str.isalpha, cells)):
        is_size = describe(title)[0] == "count" or reading.diseases is not None or title.casefold() == "controls"
        groups = [group for group in comparison(reading.term(place)).groups if group.casefold() not in ANSWERS]
        names_a_group = OF_CONTROLS.search(title) or any(map(reading.options.groups.side, groups))
        return has_numbers and not is_size and bool(names_a_group)
    if not _REFERENCE.search(title):
        return any(map(_names_controls, cells))
    if reading.diseases is None:  # the reference group is the patients
        return any(side_of(cell) == 1 for cell in cells if cell.casefold() not in ANSWERS)
    return (each(reading.labels(place), text.fold) == each(reading.diseases[reading.table.body.index], text.fold)).any()


def against_the_sign(reading: Reading, has_numbers: bool) -> None:
    """Ask about the first thing in a table that suggests that above 0 may be raised in controls."""
    choices, problem = reading.options.groups.choices(Comparison("")), "names a group, so a change may be the controls'"
    for remark in (*re.split(r"\.\w+$|\.\w+, sheet '", reading.table.label), *reading.table.remarks):
        found = versus(remark)
        if has_numbers and (_RAISED_IN_CONTROLS.search(remark) or (found and _names_controls(found.raised))):
            return reading.table.ask(f"{remark[:80]!r} {problem}", choices)
    for place in (place for place in reading.unused if _speaks_of_controls(place, reading, has_numbers)):
        choices |= reading.could_be("raised_in" if reading.fits(place, "raised_in") else "effect", [place])
        return reading.table.ask(f"the column {reading.title(place)!r} {problem}", choices)
    return None
