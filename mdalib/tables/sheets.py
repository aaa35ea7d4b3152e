"""A sheet of rows, and the table that stands under one of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from mdalib.errors import UserError, how
from mdalib.tables.cells import as_text, has_lists
from mdalib.tables.questions import Choices, OpenQuestions, Question

TOP = 50  # how far down a header is looked for


@dataclass(frozen=True)
class Table:
    """A header, and a body whose columns are numbered from 0 and whose index is each row's line."""

    label: str
    header: list[str]
    body: pd.DataFrame
    line: int
    is_text: bool = True
    remarks: list[str] = field(default_factory=list)  # its titles and footnotes
    questions: list[Question] = field(default_factory=list)

    def title(self, place: int) -> str:
        """A column's header, or else its number."""
        return self.header[place] or f"column {place + 1}"

    def plain(self, places: Iterable[int]) -> list[int]:
        """These columns, but for a DataFrame's columns of lists, which can only be carried along."""
        return [place for place in places if self.is_text or not has_lists(self.body[place])]

    def ask(self, problem: str, choices: Choices | None = None, line: int | None = None) -> None:
        """Note what the user must settle, and go on reading, so that one message can list it all."""
        if all(choices != own.choices or not choices for own in self.questions):
            self.questions.append(Question(f"line {line or self.line}: {problem}", choices or {}))

    def settle(self) -> None:
        if self.questions:
            raise OpenQuestions(self.label, self.questions)

    def error(self, line: int, problem: str) -> UserError:
        """For a fault that the reading cannot go past."""
        return OpenQuestions(self.label, [*self.questions, Question(f"line {line}: {problem}", {})])


@dataclass(frozen=True)
class Sheet:
    """Rows that are read only when asked for, so that a file can be refused before it fills the memory."""

    label: str
    rows: Callable[[], Iterator[tuple[int, Sequence]]]  # each with its line
    frame: pd.DataFrame | None = None  # the same rows under their header, if they came with types
    scan: Callable[[int, list[int]], Iterator[list[Iterable]]] | None = None  # a quicker way to `distinct`

    def filled(self) -> Iterator[tuple[int, list[str]]]:
        """The rows that are not empty, as tidy text."""
        for line, raw in self.rows():
            if any(row := list(map(as_text, raw))):
                yield line, row

    @cached_property
    def _head(self) -> dict[int, list[str]]:
        return dict(islice(self.filled(), TOP))

    @property
    def head(self) -> list[list[str]]:
        """The first rows that are not empty."""
        return list(self._head.values())

    def without_comments(self) -> "Sheet":
        """Without the rows that start with #."""
        return Sheet(self.label, lambda: ((line, row) for line, row in self.filled() if not row[0].startswith("#")))

    def distinct(self, top: int, places: list[int]) -> Iterator[list[Iterable]]:
        """The distinct cells of some columns under row `top` of the head, for one batch of rows after another."""
        line = list(self._head)[top]
        if self.scan:
            yield from self.scan(line, places)
        elif self.frame is not None:
            columns = [self.frame.iloc[line - 1 :, place].dropna() for place in places]
            if any(map(has_lists, columns)):
                raise UserError(f"{self.label} has lists of names in its cells; give each a row, with its `explode`.")
            yield [column.unique() for column in columns]
        else:
            yield [{row[place] for own, row in self.rows() if own > line and row[place:]} for place in places]

    def header(self, top: int, row_names: bool = False) -> list[str]:
        """Row `top` of the head. With `row_names`, it lacks a cell over the first column, as R writes it."""
        return [""] * row_names + self.head[top]

    def lacks_corner(self, top: int) -> bool | None:
        """Whether each row has one cell more than the header; None if that cell is always empty."""
        header, below = self.head[top], self.head[top + 1 :]
        if not header[0] or not below or any(len(row) != len(header) + 1 for row in below if any(row[1:])):
            return False
        return True if any(row[len(header) :] > [""] for row in below) else None

    def table(self, top: int, row_names: bool = False) -> Table:
        """The table under row `top` of the head, without empty columns that have no name."""
        header, line = self.header(top, row_names), list(self._head)[top]
        if self.frame is not None:
            body = self.frame.set_axis(range(len(header)), axis=1).set_axis(range(2, len(self.frame) + 2))
            body = body.loc[line + 1 :].dropna(how="all")
        else:
            below, width = {number: row for number, row in self.filled() if number > line}, len(header)
            cells = np.full((len(below), width), "", object)
            for place, (number, row) in enumerate(below.items()):
                if any(row[width:]):
                    raise UserError(
                        f"{self.label}, line {number}: there are more cells than in the header; put a name with a "
                        f"comma in quotes, or if the first column has no header, give {how('row_names', 'yes')}."
                    )
                cells[place, : len(row)] = row[:width]
            body = pd.DataFrame(cells, list(below), dtype=object, copy=False)
        kept = [place for place, name in enumerate(header) if name or (body[place].dropna() != "").any()]
        if len(kept) < len(header):
            header, body = [header[place] for place in kept], body[kept].set_axis(range(len(kept)), axis=1)
        return Table(
            self.label, header, body, line, self.frame is None, [" ".join(filter(None, row)) for row in self.head[:top]]
        )


def from_frame(frame: pd.DataFrame, label: str = "the table") -> Sheet:
    """A DataFrame as a sheet. Its index is a first column, unless it only numbers the rows."""
    numbered = pd.api.types.is_integer_dtype(frame.index) and not any(frame.index.names)
    if not numbered and not set(frame.index.names) & set(frame.columns):
        frame = frame.rename_axis(frame.index.names if any(frame.index.names) else "").reset_index()

    def rows() -> Iterator[tuple[int, Sequence]]:
        yield 1, list(frame.columns)
        for line, row in enumerate(frame.head(TOP).to_numpy(object, copy=True), 2):
            yield line, ["" if missing else str(cell) for cell, missing in zip(row, pd.isna(row), strict=True)]

    return Sheet(label, rows, frame)
