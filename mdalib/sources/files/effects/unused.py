"""Columns that have no role, but that could change the findings. They stop the reading, and decide nothing."""

import re

import pandas as pd

from mdalib import text
from mdalib.names import sites
from mdalib.sources.files.effects import terms
from mdalib.sources.files.effects.groups import ANSWERS, OF_CONTROLS, Comparison, side_of, versus
from mdalib.sources.files.effects.headers import describe
from mdalib.sources.files.effects.reading import HOLDS, Reading
from mdalib.sources.files.roles import NONE
from mdalib.sources.files.signs import NO, WAYS, YES, sign
from mdalib.tables.cells import each, number

_REFERENCE = re.compile(r"(?i)control|ref|compar(ed|ator)|versus|\bvs\b|baseline|denominator|group.?(0|2|two)")
_PARTS_ROWS = re.compile(r"(?i)(^|[\W_])(group|site|cohort|study|dataset|disease|condition|time ?point|visit|tissue)$")
_RAISED_IN_CONTROLS = re.compile(r"(?i)(higher|enriched|increased|more abundant) in (the )?(control|health)")


def groupings(reading: Reading, features: pd.Series) -> None:
    """One study's table must hold one comparison. A column that parts its rows needs a choice."""
    groups = reading.options.groups
    wanted = {*reading.options.terms, *map(text.fold, groups.given())}
    for place in reading.unused:
        cells, title, repeats = reading.sample(place), reading.title(place), features[reading.table.body.index]
        if describe(title)[0] or len(cells) > 50 or any((number(cell) or 0) % 1 for cell in cells):
            continue
        labels, named = reading.labels(place), [cell for cell in cells if cell.casefold() not in ANSWERS]
        parts_taxa = repeats.duplicated().sum() > pd.concat([repeats, labels], axis=1).duplicated().sum()
        is_number = all(number(cell) is not None for cell in cells)
        if (
            any(map(side_of, named))
            or any(map(sites.specimens, named))
            or _PARTS_ROWS.search(title)
            or (parts_taxa and (not is_number or 2 * len(cells) <= len(labels)) and not all(map(sign, cells)))
        ):
            reading.offered += [Comparison(cell, raised=cell if side_of(cell) else "") for cell in cells]
            if chosen := [cell for cell in cells if text.fold(cell) in wanted and cell != groups.controls]:
                terms.keep(reading, labels.isin([chosen[0], ""]), f"of another {title!r}")
            elif labels[labels != ""].nunique() > 1:
                choices = {f"{cell!r} is the one to read": {"term": cell} for cell in cells[:3]}
                choices |= {"it names the group with more of each taxon": {"raised_in": title}}
                choices |= {"it is only a remark": {"ignore": title}}
                choices |= {f"{cell!r} is the one to read": {"term": cell} for cell in cells[3:]}
                reading.table.ask(f"the column {title!r} may part the rows into several comparisons", choices)
                terms.keep(reading, labels == labels.iloc[0], "")


def _could_be(role: str, place: int, reading: Reading, test: pd.Series) -> bool:
    cells, kind = reading.sample(place), describe(reading.title(place))[0]
    values, said = each(reading.table.body[place], number).astype(float), [sign(cell) for cell in cells]
    if role == "direction":
        words = [sign(cell.split(" in ")[0]) for cell in cells if number(cell) is None]
        return bool(WAYS.keys() & set(words)) and words.count(None) < 0.6 * len(cells)
    if role == "q":  # an adjusted value is never much below its p-value
        is_share = not kind and values.dropna().between(0, 1).all() and (values % 1 > 0).any()
        return kind == "log q" or (is_share and not (values < 0.5 * test).any())
    if kind or None in said or (values.abs() > 1).any() or not (NO in said or "*" in cells):
        return False
    is_unmarked = each(reading.table.body[place], sign) != YES
    return (is_unmarked & ~(test >= reading.options.threshold)).any()  # or else it only repeats the test


def roles(reading: Reading, test: pd.Series) -> None:
    """Ask about what could be a direction, an adjusted p-value or a verdict."""
    settled = {*reading.used, *reading.options.columns}
    is_study = reading.diseases is None
    doubts = {
        "direction": "raised_in" not in settled and (is_study or not {"effect", "ratio"} & settled),
        "q": is_study or "p" in reading.used,
        "association": True,
    }
    for role in (role for role, matters in doubts.items() if matters and role not in settled):
        if places := [place for place in reading.unused if _could_be(role, place, reading, test)]:
            titles = " or ".join(repr(reading.title(place)) for place in places[:8])
            choices = reading.could_be(role, places) | {"no column does": {role: NONE}}
            reading.table.ask(f"the column {titles} may hold {HOLDS.get(role, 'the direction')}", choices)


def _names_controls(cell: str) -> bool:
    return len(cell) < 40 and cell.casefold() not in ANSWERS and bool(OF_CONTROLS.match(cell) or side_of(cell) == -1)


def against_the_sign(reading: Reading, has_numbers: bool) -> str | None:
    """The first thing in a table that suggests that above 0 may be raised in controls."""
    for remark in (reading.table.label, *reading.table.remarks):
        found = versus(remark.rpartition(".")[0] if remark == reading.table.label else remark)
        if has_numbers and (_RAISED_IN_CONTROLS.search(remark) or (found and _names_controls(found.raised))):
            return repr(remark[:80])
    named = {term for term in map(reading.term, reading.unused) if reading.options.groups.side(term)} - set(ANSWERS)
    for place in reading.unused:
        title, cells, role = reading.title(place), reading.sample(place), describe(reading.title(place))[0]
        if all(number(cell) is not None for cell in cells):
            is_size = role == "count" or reading.diseases is not None or title.casefold() == "controls"
            doubtful = has_numbers and not is_size and (OF_CONTROLS.search(title) or reading.term(place) in named)
        elif not _REFERENCE.search(title):
            doubtful = any(map(_names_controls, cells))
        elif reading.diseases is None:
            doubtful = any(side_of(cell) == 1 for cell in cells if cell.casefold() not in ANSWERS)
        else:
            doubtful = (reading.labels(place) == reading.diseases[reading.table.body.index]).any()
        if doubtful:
            return f"the column {title!r}"
    return None
