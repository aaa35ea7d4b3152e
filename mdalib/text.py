"""Names on their way in and out: tidied when read, and kept as text in spreadsheets."""

import re
import unicodedata
from collections.abc import Iterable

import pandas as pd

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200c\u200d\u2060\ufeff\u00ad"))
LABELS = {
    "global_auc": "Global AUC",
    "local_auc": "Local AUC",
    "pooled_local_auc": "Pooled local AUC",
    "warm_global_auc": "Global AUC, warm pairs",
    "warm_local_auc": "Local AUC, warm pairs",
    "cold_local_auc": "Local AUC, cold pairs",
    "aupr": "AUPR",
    "mcc": "MCC",
    "ndcg20": "nDCG@20",
    "precision10": "Precision at 10",
    "spearman": "Spearman's correlation",
    "sign20": "Right direction in the top 20",
    "confirmed20": "Confirmed in the top 20",
    "detection_auc": "Detection AUC",
}


def tidy(cell: str) -> str:
    """A cell without stray spaces, or the apostrophe that `to_csv` puts before a formula."""
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", cell).translate(_INVISIBLE)
    cell = " ".join(cell.split())
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def fold(name: str) -> str:
    """What two spellings of one name share: case, spacing and the style of apostrophe aside."""
    return tidy(name).casefold().replace("’", "'")


def inert(cell: object) -> object:
    """A cell that a spreadsheet will not run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def latex(content: str) -> str:
    """Text that LaTeX prints as it is."""
    named = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    named |= {"{": r"\textbraceleft{}", "}": r"\textbraceright{}", "<": r"\textless{}", ">": r"\textgreater{}"}
    return content.translate(str.maketrans(named | {mark: f"\\{mark}" for mark in "&%$#_"}))


def file_name(*words: object) -> str:
    """Some words as the name of a file, such as "Parkinson_Disease-gut"."""
    return "-".join(re.sub(r"[^\w-]+", "_", str(word))[:40] for word in words if word)


def to_csv(table: pd.DataFrame) -> str:
    """A table as CSV that is safe to open in a spreadsheet. An unnamed index of numbers is left out."""
    labelled = any(table.index.names) or not pd.api.types.is_integer_dtype(table.index)
    safe = table.astype(object).map(inert).rename(index=inert, columns=inert)
    return safe.to_csv(index=labelled, lineterminator="\n")


def in_a_list(items: Iterable[str]) -> str:
    """Items as a sentence lists them: "gut, mouth and skin"."""
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def counted(number: int, noun: str) -> str:
    """A number of things, as in "no paper", "1 paper" and "12 papers"."""
    return f"{number:,} {noun}s" if number > 1 else f"{number or 'no'} {noun}"
