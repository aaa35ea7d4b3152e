"""Where a table came from, and what became of its source's rows."""

from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd


class Version(NamedTuple):
    """A release of a database that was used in place of the pinned copy."""

    database: str
    date: str
    sha256: str

    def __str__(self) -> str:
        return f"{self.database} {self.date}, sha256 {self.sha256[:12]}"


@dataclass
class Ledger:
    """What became of a source's rows."""

    entries: list[tuple[str, str, str, int]] = field(default_factory=list)
    layout: str = ""  # how a user's table was read
    sign: str = ""  # how the sign of its effects was told

    def add(self, unit: str, outcome: str, reason: str, count: int) -> None:
        if count:
            self.entries.append((unit, outcome, reason, int(count)))

    def line(self) -> str:
        """The entries in a few words."""
        parts = []
        for outcome, words in (("kept", "Kept"), ("dropped", "Left out"), ("merged", "Merged"), ("split", "Split")):
            told = [
                f"{count:,} {unit.removesuffix('s') if count == 1 else unit}" + (f" ({reason})" if reason else "")
                for unit, own, reason, count in self.entries
                if own == outcome and (unit, own) != ("cells", "dropped")
            ]
            more = [f"and {len(told) - 8} more"] if len(told) > 8 else []
            parts += [f"{words} {', '.join(told[:8] + more)}."] if told else []
        return " ".join(parts)

    def drop(self, rows: pd.DataFrame, unwanted: pd.Series, reason: str, unit: str = "rows") -> pd.DataFrame:
        """The rows that are not `unwanted`, with the others accounted for."""
        self.add(unit, "dropped", reason, unwanted.sum())
        return rows[~unwanted]
