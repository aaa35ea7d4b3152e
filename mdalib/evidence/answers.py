"""The one kind of answer: a table that shows what it rests on."""

import html
import re
import textwrap
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd

from mdalib.evidence import citations
from mdalib.evidence.cohorts import split
from mdalib.names import familiar
from mdalib.text import counted

PAPER_COLUMNS = ("study", "studies", "studies_up", "studies_down", "tissue_studies", "genus_studies")
CHANCES = ("chance_up", "probability")
ROWS_SHOWN, PAPERS_SHOWN, WIDEST = 20, 2, 60
_STYLE = (
    "<style>.mdalib-answer td,.mdalib-answer th{text-align:left!important;max-width:30em}"
    ".mdalib-answer table{margin-left:0!important}</style>"
)
_TERMINAL_LINK = re.compile("\x1b]8;;.*?\x07")


def _rounded(cell: object, digits: int = 2) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else ""
    if isinstance(cell, float):
        return f"{cell:.{digits}g}" if abs(cell) < 10 else f"{cell:.0f}"
    return str(cell)


def _as_chance(chance: float) -> str:
    """Nothing here is certain, so a chance never rounds to 0 or 1."""
    return "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"


def _one_line(cell: str) -> str:
    cell = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", cell)  # a terminal would obey these
    return cell if len(cell) <= WIDEST else f"{cell[: WIDEST - 3]}..."


def _newest_first(cell: str) -> list[str]:
    """PubMed numbers its papers as they come."""
    return sorted(split(cell), key=lambda study: -int(study) if citations.is_pubmed_id(study) else 0)


def _papers_as_text(cell: str, labels: dict[str, str], linked: bool) -> str:
    named = []
    for study in _newest_first(cell):
        label, address = _one_line(labels[study]), citations.address(study)
        named.append(f"\x1b]8;;{address}\x07{label}\x1b]8;;\x07" if linked and address else label)
    more = f" and {len(named) - PAPERS_SHOWN} more" if named[PAPERS_SHOWN:] else ""
    return ", ".join(named[:PAPERS_SHOWN]) + more


def _papers_as_html(cell: str, labels: dict[str, str]) -> str:
    links = [citations.link(study, labels[study]) for study in _newest_first(cell)]
    first, rest = ", ".join(links[:PAPERS_SHOWN]), links[PAPERS_SHOWN:]
    folded = f"<details><summary>{first} and {len(rest)} more</summary>{', '.join(rest)}</details>"
    return folded if rest else first


def _cells(table: pd.DataFrame, escape: Callable[[str], str], papers: Callable[..., str]) -> pd.DataFrame:
    """Any table as a reader wants it: rounded, with familiar names, and with papers by author and year."""
    references = getattr(table, "_references", None)
    rounded = partial(_rounded, digits=2 if isinstance(table, Answer) else 3)
    table = pd.DataFrame(table).astype(object)
    shown = []
    for name, column in table.items():
        if name in PAPER_COLUMNS:
            column = column.map(str, na_action="ignore").fillna("")
            labels = citations.labels([study for cell in column for study in split(cell)], references)
            shown.append([papers(cell, labels) for cell in column])
        else:
            written: Callable[[Any], str] = familiar.with_former if name == "microbe" else rounded
            written = _as_chance if name in CHANCES else written
            shown.append(["" if pd.isna(cell) is True else escape(written(cell)) for cell in column])
    cells = pd.DataFrame(shown, columns=table.index, dtype=object).T
    return cells.set_axis([escape(str(name)) for name in table], axis=1)


def _with_labels(table: pd.DataFrame) -> pd.DataFrame:
    """The table with its index as a column, unless that only numbers the rows."""
    if any(table.index.names):
        return table.reset_index(allow_duplicates=True)
    numbered = pd.api.types.is_integer_dtype(table.index) or table.empty
    return table if numbered else table.reset_index(names=[""] * table.index.nlevels, allow_duplicates=True)


def as_html(table: pd.DataFrame) -> str:
    """Any table as HTML in which papers are links, and all else stays text."""
    table = _with_labels(table)
    return _cells(table, html.escape, _papers_as_html).to_html(index=False, escape=False, border=0, justify="left")


def as_text(table: pd.DataFrame, linked: bool = False) -> str:
    """Any table as lines of text. With `linked`, papers are links in a terminal that knows them."""
    table = _with_labels(table)
    cells = _cells(table, _one_line, partial(_papers_as_text, linked=linked))
    rows = [list(cells.columns), *cells.to_numpy().tolist()]
    lengths = [[len(_TERMINAL_LINK.sub("", cell)) for cell in row] for row in rows]
    widths = [max(column) for column in zip(*lengths, strict=True)]
    lines = []
    for row, taken in zip(rows, lengths, strict=True):
        padded = [cell + " " * (width - length) for cell, width, length in zip(row, widths, taken, strict=True)]
        lines.append("  ".join(padded).rstrip())
    return "\n".join(lines)


class Answer(pd.DataFrame):
    """A DataFrame that shows its notes and its main columns. All its columns are there to use, and a CSV has them all.

    Once you choose among its columns, it shows just those.

    Attributes
    ----------
    notes : list of str
        What was asked and chosen, what the answer rests on, and what was left out.

    Examples
    --------
    >>> known = mda.signature("colorectal cancer")
    >>> known.notes[0].startswith("The disease is Colorectal Neoplasms")
    True
    """

    _metadata = ["notes", "_hidden", "_references", "_contrasts"]
    notes: Sequence[str] = ()
    _hidden: Sequence[str] = ()
    _references: pd.DataFrame | None = None
    _contrasts: pd.DataFrame | None = None

    @property
    def _constructor(self) -> type["Answer"]:
        return type(self)

    def __finalize__(self, other: Any, method: str | None = None, **options: Any) -> "Answer":
        """A concatenation or a merge has no one answer's notes, and can still name its papers."""
        for part in getattr(other, "input_objs", ()) if method in ("concat", "merge") else ():
            if self._references is None:
                self._references = getattr(part, "_references", None)
        return super().__finalize__(other, method, **options)

    def _in_brief(self, rows: int | None) -> tuple[list[str], pd.DataFrame, str]:
        """The notes, the part of the table to show, and a line on the rest."""
        is_whole = set(self._hidden) - {"dataset"} <= {*self.columns, *self.index.names}
        part = self.drop(columns=list(self._hidden) if is_whole else [], errors="ignore")
        if is_whole and {"studies", "unnamed_up", "unnamed_down"} <= set(self.columns):
            only_records = (self["studies"] == "") & (self["unnamed_up"] + self["unnamed_down"] > 0)
            part["studies"] = self["studies"].mask(only_records, "unnamed records only")
        part = part.head(rows or (len(part) if len(part) <= 3 * ROWS_SHOWN else ROWS_SHOWN))
        sizes = zip(part.shape, self.shape, ("rows", "columns"), strict=True)
        cut = " and ".join(f"{some} of its {every:,} {what}" for some, every, what in sizes if some < every)
        return list(self.notes) if is_whole else [], part, cut and f"This shows {cut}."

    def in_words(self, rows: int | None = None, linked: bool = False) -> str:
        """The notes and the main columns, as a terminal shows them.

        Parameters
        ----------
        rows : int, optional
            How many rows to show.
        linked : bool, default False
            Make the papers links, by codes that most terminals know.

        Returns
        -------
        str
            The text.
        """
        notes, part, rest = self._in_brief(rows)
        paragraph = "\n".join(textwrap.fill(note, 110) for note in notes)
        return "\n\n".join(filter(None, [paragraph, as_text(part, linked), rest]))

    def __repr__(self) -> str:
        return self.in_words()

    def _repr_html_(self) -> str:
        notes, part, rest = self._in_brief(None)
        content = f"<p>{html.escape(' '.join(notes))}</p>{as_html(part)}<p><small>{rest}</small></p>"
        return f'{_STYLE}<div class="mdalib-answer mathjax_ignore tex2jax_ignore">{content}</div>'


class OneRowAnswer(pd.Series):
    """A Series that shows its notes."""

    _metadata = ["_name", "notes"]
    notes: Sequence[str] = ()

    @property
    def _constructor(self) -> type["OneRowAnswer"]:
        return type(self)

    def __repr__(self) -> str:
        return "\n".join([*(textwrap.fill(note, 110) for note in self.notes), self.map(_rounded).to_string()])


def answer(
    table: pd.DataFrame,
    notes: Sequence[str],
    shown: Sequence[str],
    references: pd.DataFrame | None = None,
    contrasts: pd.DataFrame | None = None,
    kind: type[Answer] = Answer,
) -> Answer:
    """A table with its notes, the columns to show, and what `mda.papers` will need of its papers."""
    found = kind(table)
    if "microbe" in found:
        found["formerly"] = found["microbe"].map(familiar.former_names()).astype("str").fillna("")
    found.notes = [note for note in notes if note]
    found.attrs = table.attrs | {"told": " ".join(found.notes)}
    found._hidden = [name for name in dict.fromkeys([*found.columns, "dataset"]) if name not in shown]
    found._references, found._contrasts = references, contrasts
    return found


def papers_in_words(records: pd.DataFrame) -> str:
    """How many papers some records are from, and how recent they are: "12 papers (the newest from 2020)"."""
    named = records.dropna(subset="study")
    papers, newest = named["study"].nunique(), named["year"].max()
    if pd.isna(newest):
        return counted(papers, "paper")
    return f"{counted(papers, 'paper')} ({'the newest ' if papers > 1 else ''}from {newest})"
