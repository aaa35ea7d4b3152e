"""What a cell says of a pair."""

import unicodedata

import pandas as pd

from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.tables.cells import DASHES, each, is_missing, number
from mdalib.tables.sheets import Table

YES, NO, NOTHING = "yes", "no", ""
_WORDS = {
    YES: "yes, y, true, t, x, ✓, ✔, associated, known, significant, *, **, ***, ****, altered, changed, mixed, both, "
    "unclear, conflicting",
    NO: "no, n, false, f, no change, unchanged, no difference, no significant difference, no significant change, ns, "
    "notsig, not sig, nosig, stable, "
    "n.s., not significant, non-significant, not associated, no association, unassociated",
    INCREASE: "increase, increased, elevated, enriched, up, higher, high, more, more abundant, present, upregulated, "
    "up-regulated, overrepresented, +, ↑, ↑↑",
    DECREASE: "decrease, decreased, reduced, depleted, down, lower, low, less, less abundant, downregulated, "
    "down-regulated, underrepresented, ↓, ↓↓",
}
WAYS: dict[str | None, int] = {INCREASE: 1, DECREASE: -1}
_MEANING = {word: sign for sign, words in _WORDS.items() for word in words.split(", ")}


def sign(cell: object) -> str | None:
    """Yes, no, increase, decrease or nothing; None if we cannot tell. A footnote's mark is passed over."""
    if is_missing(cell):
        return NOTHING
    if (value := number(cell)) is None:
        word = unicodedata.normalize("NFKC", str(cell)).casefold()
        return _MEANING.get(word) or _MEANING.get(word.rstrip("*†‡. "))
    if value == -1:
        return DECREASE
    if value == 0:
        return NO
    return YES if value > 0 and value.is_integer() else None


def of_cells(cells: pd.Series, table: Table, dash: str | None, role: str, has_zeros: bool = False) -> pd.Series:
    """`sign` for the cells of a "direction", an "association" or a "matrix", which show what a dash or a -1 means."""
    said, numbers = each(cells, sign), each(cells, number).astype(float)
    dashes, words = each(cells, DASHES.__contains__).astype(bool), each(cells, lambda cell: str(cell).casefold())
    has_zeros, doubt = has_zeros or (said == NO).any(), None
    if dashes.any() and (words == "+").any():  # only opposite a plus can a dash be a decrease
        is_plain = not (said == DECREASE).any() and (role == "direction" or has_zeros)
        dash, doubt = dash or DECREASE, None if dash or is_plain else "-"
    if (numbers == -1).any() and role != "direction" and not has_zeros and not dash:  # classifiers' labels are 1 and -1
        doubt = "-1"
    if doubt:
        choices = {"it is a decrease": {"dash": DECREASE}, "it is no association": {"dash": "nothing"}}
        table.ask(f"{doubt!r} could mean a decrease, or that there is nothing", choices)
    if (numbers == -1).any() and dash == "nothing" and role != "direction" and not has_zeros:
        return said.mask(numbers == -1, NO)
    if role == "direction" and said.isin([DECREASE]).any():  # as Peryton has it, beside "Present"
        said = said.mask(words == "absent", DECREASE)
    is_signed = role == "direction" or (numbers == -1).any()
    return said.mask(dashes & (dash == DECREASE), DECREASE).mask((numbers == 1) & is_signed, INCREASE)
