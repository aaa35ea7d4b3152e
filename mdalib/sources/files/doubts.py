"""Columns that have no role, but whose cells could change the records. They stop the reading, and decide nothing."""

import re

from mdalib.errors import UserError, how
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.sources.files.roles import Options
from mdalib.sources.files.signs import CONTROLS, NO, sign
from mdalib.tables.cells import header_key, is_missing, number
from mdalib.tables.sheets import Table

_TERMS = ("term", "metadata", "covariate", "variable", "predictor")
_NAMES_THE_CONTROLS = re.compile(r"(?i)control|reference|compared|comparator|versus|\bvs\b|baseline|group.?(0|2|two)")
_VERSUS = re.compile(r"(?i)[\W_](vs?|versus|against)[\W_]")


def _stop(table: Table, title: str, doubt: str, role: str) -> UserError:
    return table.error(
        table.line, f"the column {title!r} {doubt}; if so give {how(role, title)}, and if not, {role}='none'."
    )


def _gives_directions(cells: list[str]) -> bool:
    words = [sign(cell) for cell in cells if number(cell) is None]
    return bool({INCREASE, DECREASE} & set(words)) and words.count(None) < 0.6 * len(cells)


def _denies_pairs(cells: list[str]) -> bool:
    said, numbers = list(map(sign, cells)), filter(None, map(number, cells))
    return NO in said and None not in said and all(abs(value) <= 1 for value in numbers)


def _speaks_of_controls(title: str, cells: list[str]) -> bool:
    """Whether a row's change may be that of the controls: "Group: Healthy", or "Contrast: control_vs_IBD"."""
    controls_first = [cell for cell in cells if CONTROLS.match(cell) and len(cell) < 40]
    return any(_VERSUS.search(cell) or not _NAMES_THE_CONTROLS.search(title) for cell in controls_first)


def check(table: Table, places: dict[str, int], options: Options) -> None:
    settled = {*places, *options.columns}
    directed = {"direction", "effect", "ratio"} & set(places)
    with_a_role = {place for role, place in places.items() if role != "contrast"}
    for place, title in enumerate(table.header):
        if place in with_a_role or title in (options.ignore or ()):
            continue
        cells = [cell for cell in table.body[place].dropna().astype(str).unique()[:200] if not is_missing(cell)]
        if not {"direction", "effect", "ratio", "raised_in"} & settled and _gives_directions(cells):
            raise _stop(table, title, "may give the change in patients", "direction")
        if "association" not in settled and _denies_pairs(cells) and (place or title):
            raise _stop(table, title, "may mark some pairs as not associated", "association")
        if directed and header_key(title) in _TERMS and len(cells) > 1:
            raise table.error(
                table.line,
                f"the column {title!r} holds several terms of a model, such as {cells[0]!r} and {cells[1]!r}; "
                f"keep only the rows of patients against controls, or if all are, give {how('ignore', title)}.",
            )
        if directed and "raised_in" not in settled and _speaks_of_controls(title, cells):
            raise table.error(
                table.line,
                f"the column {title!r} names the controls, so some changes may be theirs; turn those rows round. If it "
                f"says where the microbe is higher, give {how('raised_in', title)}, and if neither, raised_in='none'.",
            )
