"""A table while its effects are read: its columns by role, and those that nothing accounts for yet."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from mdalib import text
from mdalib.evidence.provenance import Ledger
from mdalib.sources.files.effects.groups import Comparison, comparison
from mdalib.sources.files.effects.headers import describe
from mdalib.sources.files.roles import EFFECT_ROLES, NONE, VAGUE, Options
from mdalib.sources.files.signs import NO, WAYS, sign
from mdalib.sources.vocabulary import one_spelling
from mdalib.tables.cells import as_text, each, header_key, is_missing, number
from mdalib.tables.questions import Choices
from mdalib.tables.sheets import Table

_HOLDS = {"q": "adjusted p-values", "p": "p-values", "raised_in": "the group with more", "association": "a verdict"}
_FITS = {
    "direction": lambda cell: number(cell) is None and sign(cell.split(" ")[0]) in WAYS,
    "association": lambda cell: sign(cell) == NO or WAYS.get(sign(cell)) == -1,
    "raised_in": lambda cell: not cell.lstrip("-")[:1].isdigit(),
    **dict.fromkeys("pq", lambda cell: number(cell) == 0 or 0 < (number(cell.lstrip("<")) or 0) <= 1),
}


def _is_number(cell: str) -> bool:
    return number(cell) is not None


def holds(role: str) -> str:
    """A role in plain words."""
    return _HOLDS.get(role, f"the {role}")


@dataclass
class Reading:
    table: Table
    options: Options
    ledger: Ledger
    unused: list[int]  # the places of the columns
    diseases: pd.Series | None  # each row's, in a table of records; one study's results have none
    used: dict[str, int] = field(default_factory=dict)
    turns: dict[str, pd.Series | int] = field(default_factory=dict)  # by what says so: -1 if above 0 is in controls
    offered: list[Comparison] = field(default_factory=list)  # all that `term=`, `cases=` and `controls=` can name
    is_stated: bool = False  # whether the table gives each direction in patients, so that there is nothing to turn
    told: list[str] = field(default_factory=list)

    def has_numbers(self) -> bool:
        return bool({"effect", "ratio", "size"} & set(self.used))

    def title(self, place: int) -> str:
        return self.table.title(place)

    def term(self, place: int) -> str:
        """The term or the groups in a column's header."""
        role, rest = describe(self.title(place))
        return rest if role or any(map(self.options.groups.side, comparison(rest).groups)) else ""

    def sample(self, place: int) -> list[str]:
        """A column's first distinct cells."""
        return [cell for cell in map(as_text, self.table.body[place].dropna().unique()[:200]) if not is_missing(cell)]

    def labels(self, place: int) -> pd.Series:
        """A column of terms or groups, each under one spelling. "ND" and "None" can be groups."""
        cells = each(self.table.body[place], lambda cell: "" if cell in ("NA", "-") else as_text(cell))
        return one_spelling(cells[cells != ""]).astype(object).reindex(cells.index, fill_value="")

    def titled(self, *keys: str) -> list[int]:
        return [place for key in keys for place in self.unused if header_key(self.title(place)) == key]

    def candidates(self, role: str, vague: bool = True) -> list[int]:
        """The columns that could have a role. A header that says more, or is vague, needs a cell that fits."""
        if role in self.options.columns:
            return self.options.named(self.table.header, role)
        described = {place: describe(self.title(place)) for place in self.unused}
        found = {place: rest for place, (own, rest) in described.items() if own == role}
        sure = [place for place, rest in found.items() if not rest or self.fits(place, role)]
        return sure or [place for place in self.titled(*VAGUE.get(role, ())) if vague and self.fits(place, role)]

    def fits(self, place: int, role: str) -> bool:
        return any(map(_FITS.get(role, _is_number), self.sample(place)))

    def use(self, role: str, places: list[int]) -> None:
        """Give a role to the one of these columns. The others count as accounted for."""
        if places[1:]:
            titles = text.in_a_list(repr(self.title(place)) for place in places[:8])
            self.table.ask(f"{titles} could each hold {holds(role)}", self.could_be(role, places))
        self.used |= {role: places[0]} if places else {}
        self.account_for(places)

    def could_be(self, role: str, places: list[int] | None = None) -> Choices:
        """The choice of a column for a role; by default, among the unused ones that fit it."""
        places = places or [place for place in self.unused if self.fits(place, role)]
        header = self.table.header
        titles = [self.title(at) if header.count(header[at]) == 1 else f"column {at + 1}" for at in places]
        return {f"{title!r} holds {holds(role)}": {role: title} for title in titles}

    def account_for(self, places: list[int]) -> None:
        self.unused = [place for place in self.unused if place not in places]

    def ask_about_cell(self, role: str, wrong: pd.Series, problem: str, **choices: dict[str, str]) -> None:
        if wrong.any():
            place, line = self.used[role], wrong.idxmax()
            problem = f"{str(self.table.body.at[line, place])!r} under {self.title(place)!r} {problem}"
            self.table.ask(problem, choices | {"the column is not to be used": {role: NONE}}, line)

    def numbers(self, role: str) -> pd.Series:
        """The values of a role's column, all missing if there is none."""
        if role not in self.used:
            return pd.Series(np.nan, self.table.body.index)
        column, is_test = self.table.body[self.used[role]], role in ("p", "q")
        if column.dtype != float:
            column = each(column, _test_value if is_test else any_number)
        values = column.astype(float)
        if describe(self.title(self.used[role]))[0] == "log q":
            values = 10 ** -values.abs()
        wrong = column.map(lambda value: value is None) | (is_test & ((values < 0) | (values > 1)))
        if role in EFFECT_ROLES:
            self.ask_about_cell(role, wrong, f"is not a number{' from 0 to 1' * is_test}, so correct it")
        return values.mask(wrong)


def any_number(cell: object) -> float | None:
    return np.nan if is_missing(cell) else {"inf": np.inf, "-inf": -np.inf}.get(str(cell).casefold(), number(cell))


def _test_value(cell: object) -> float | None:
    """A p-value or q-value, also as "<0.001", "0.01**" or "ns"."""
    if not isinstance(cell, str) or is_missing(cell):
        return any_number(cell)
    bound = number(cell.lstrip("<>=≤≥ ").rstrip("*†‡ "))
    if (bound is None and sign(cell) == NO) or (bound is not None and cell[0] in ">≥"):
        return 1.0
    return np.nextafter(bound, 0) if bound and cell[0] in "<≤" else bound
