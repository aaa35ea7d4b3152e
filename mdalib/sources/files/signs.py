"""What a cell says of a pair."""

import re
import unicodedata
from collections.abc import Iterable

from mdalib.errors import UserError, how
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.tables.cells import DASHES, is_missing, number

YES, NO, NOTHING = "yes", "no", ""
_WORDS = {
    YES: "yes, y, true, t, x, ✓, ✔, associated, known, significant, *, **, ***, ****, altered, changed, mixed, both, "
    "unclear",
    NO: "no, n, false, f, no change, unchanged, no difference, no significant difference, no significant change, ns, "
    "n.s., not significant, non-significant, not associated, no association, unassociated",
    INCREASE: "increase, increased, elevated, enriched, up, higher, high, more, present, upregulated, up-regulated, "
    "overrepresented, +, ↑, ↑↑",
    DECREASE: "decrease, decreased, reduced, depleted, down, lower, low, less, downregulated, down-regulated, "
    "underrepresented, ↓, ↓↓",
}
CONTROLS = re.compile(r"(?i)(healthy|controls?|ctrl|hcs?|normal)(?![a-z])")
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


def dash(cells: Iterable[object], option: str | None, label: str, of_direction: bool) -> str:
    """Whether a dash among these cells is a decrease or nothing. It is a decrease only opposite a plus."""
    cells = set(cells)
    if option or "+" not in cells or not cells & set(DASHES):
        return DECREASE if option == DECREASE else NOTHING
    signs = {sign(cell) for cell in cells - set(DASHES)}
    if DECREASE not in signs and (of_direction or NO in signs):
        return DECREASE
    raise UserError(
        f"{label}: '-' could mean a decrease, or that there is nothing; give {how('dash', DECREASE)} or dash='nothing'."
    )
