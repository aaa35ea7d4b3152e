"""What the databases say of each paper, in one form. A field that none of them gives stays empty."""

import re

import pandas as pd

from mdalib import text
from mdalib.evidence.citations import AND_OTHERS
from mdalib.evidence.columns import OF_PAPER

_INITIALS = re.compile(r"(?:[A-ZÀ-Þ][.\- ]*){1,4}")
_PARTICLES = ("de", "del", "della", "di", "da", "dos", "du", "van", "von", "der", "den", "la", "le", "el", "al")


def _surname_first(name: str) -> str:
    """ "Peters BA", "B.A. Peters" and "Brandilyn Peters" as "Peters, B. A." and "Peters, Brandilyn"."""
    surname, comma, given = re.sub(r"\.(?=[A-Z][a-z])", ". ", name).partition(",")
    if not comma:
        words = [word for word in name.split() if word.rstrip(".") not in ("Jr", "II", "III", "2nd", "3rd")] or [name]
        initials = [place for place, word in enumerate(words) if place and _INITIALS.fullmatch(" ".join(words[place:]))]
        particles = [place for place, word in enumerate(words) if word.casefold() in _PARTICLES]
        if initials:
            surname, given = " ".join(words[: initials[0]]), " ".join(words[initials[0] :])
        else:
            start = min([*particles, len(words) - 1])
            surname, given = " ".join(words[start:]), " ".join(words[:start])
    if _INITIALS.fullmatch(given := given.strip()):
        given = " ".join(f"{letter}." for letter in given if letter.isalpha())
    return f"{surname.strip()}, {given}" if given else surname.strip()


def _authors(cell: str, listed: bool) -> str:
    if listed:
        return "; ".join(_surname_first(name.strip()) for name in cell.split(",") if name.strip())
    return f"{_surname_first(cell)}; {AND_OTHERS}"


def from_columns(table: pd.DataFrame, columns: list[str], listed: bool = False) -> pd.DataFrame:
    """A row for each study. `columns` names the source's study and its `OF_PAPER`; `listed` is for all its authors."""
    papers = table[columns].set_axis(["study", *OF_PAPER], axis=1).dropna(subset="study").drop_duplicates("study")
    year = pd.to_numeric(papers["year"], errors="coerce").astype("Int64")
    papers = papers.astype("str").map(text.tidy, na_action="ignore").replace("", None).astype("str")
    papers["author"] = papers["author"].map(lambda cell: _authors(cell, listed), na_action="ignore")
    papers["title"] = papers["title"].str.replace(r"</?(i|b|em|su[bp])>", "", regex=True).str.rstrip(".")
    papers["doi"] = papers["doi"].str.extract(r"\b(10\.\d{4,9}/\S*[^\s.])")[0]
    return papers.assign(year=year).set_index("study")


def merged(tables: list[pd.DataFrame | None]) -> pd.DataFrame:
    """Each field of each paper, from the first table that has it."""
    return pd.concat(table for table in tables if table is not None).groupby("study").first()
