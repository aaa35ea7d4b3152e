"""A table while its effects are read: its columns by role, and those that nothing accounts for yet."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from mdalib import text
from mdalib.evidence.provenance import Ledger
from mdalib.sources.files.effects.groups import Comparison, comparison
from mdalib.sources.files.effects.headers import describe
from mdalib.sources.files.roles import NONE, VAGUE, Options
from mdalib.sources.files.signs import NO, WAYS, sign
from mdalib.tables.cells import as_text, each, header_key, is_missing, number
from mdalib.tables.questions import Choices
from mdalib.tables.sheets import Table

HOLDS = {"q": "adjusted p-values", "p": "p-values", "raised_in": "the group with more", "association": "a verdict"}
_FITS = {
    "direction": lambda cell: number(cell) is None and sign(cell.split(" in ")[0]) in WAYS,
    "association": lambda cell: sign(cell) == NO or WAYS.get(sign(cell)) == -1,
    "p": lambda cell: 0 < (number(cell) or 0) < 1,
}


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

    def has_ranks(self) -> bool:
        return bool({"phylum", "order"} & set(map(header_key, self.table.header)))

    def title(self, place: int) -> str:
        return self.table.header[place] or f"column {place + 1}"

    def term(self, place: int) -> str:
        """The term or the groups in a column's header."""
        role, rest = describe(self.title(place))
        return rest if role or any(map(self.options.groups.side, comparison(rest)[2:])) else ""

    def sample(self, place: int) -> list[str]:
        """A column's first distinct cells."""
        return [cell for cell in map(as_text, self.table.body[place].dropna().unique()[:200]) if not is_missing(cell)]

    def labels(self, place: int) -> pd.Series:
        """A column of terms or groups, each under its first spelling. "ND" and "None" can be groups."""
        cells = each(self.table.body[place], lambda cell: "" if cell in ("NA", "-") else as_text(cell))
        return cells.groupby(each(cells, text.fold), sort=False).transform("first")

    def titled(self, *keys: str) -> list[int]:
        return [place for key in keys for place in self.unused if header_key(self.title(place)) == key]

    def candidates(self, role: str, vague: bool = True) -> list[int]:
        """The columns that could have a role. A header that says more, or is vague, needs a cell that fits."""
        if role in self.options.columns:
            return self.options.named(self.table.header, role)
        described = {place: describe(self.title(place)) for place in self.unused}
        found = {place: rest for place, (own, rest) in described.items() if own == role}
        fits = _FITS.get(role, lambda cell: number(cell) is not None) if not found or role != "p" else number
        sure = [place for place, rest in found.items() if not rest or any(map(fits, self.sample(place)))]
        return sure or [
            place for place in self.titled(*VAGUE.get(role, ()) * vague) if any(map(fits, self.sample(place)))
        ]

    def use(self, role: str, places: list[int]) -> None:
        """Give a role to the one of these columns. The others count as accounted for."""
        if places[1:]:
            titles = text.in_a_list(repr(self.title(place)) for place in places[:8])
            self.table.ask(f"{titles} could each hold {HOLDS.get(role, 'the ' + role)}", self.could_be(role, places))
        self.used |= {role: places[0]} if places else {}
        self.account_for(places)

    def could_be(self, role: str, places: list[int] | None = None) -> Choices:
        """The choice of a column for a role; by default, among the unused ones."""
        titles = map(self.title, self.unused if places is None else places)
        return {f"{title!r} holds {HOLDS.get(role, 'the ' + role)}": {role: title} for title in titles}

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
        wrong = column.map(lambda value: value is None) | (is_test & ((values < 0) | (values > 1)))
        self.ask_about_cell(role, wrong, f"is no {role}, so correct it")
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
