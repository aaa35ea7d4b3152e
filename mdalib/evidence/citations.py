"""How a paper is named and linked wherever it is shown."""

import html
import re
from collections.abc import Iterable
from functools import cache

import pandas as pd

from mdalib import storage
from mdalib.evidence.columns import OF_PAPER

PUBMED = "https://pubmed.ncbi.nlm.nih.gov/"
AND_OTHERS = "et al."  # ends a list of authors of whom only the first is known


def is_pubmed_id(study: str) -> bool:
    return re.fullmatch(r"[1-9]\d{4,7}", study) is not None


def address(study: str) -> str | None:
    return f"{PUBMED}{study}/" if is_pubmed_id(study) else None


@cache
def _bundled() -> pd.DataFrame:
    """What our own tables know of the papers on cohorts and drugs."""
    cohorts = storage.table("cohorts.csv").drop_duplicates("study")[["study", "author", "year"]]
    cohorts["author"] += f"; {AND_OTHERS}"
    table = pd.concat([storage.table("references.csv"), cohorts]).set_index("study")
    return table[list(OF_PAPER)].astype({"year": "Int64"})


def described(studies: Iterable[str], references: pd.DataFrame | None) -> pd.DataFrame:
    """What is known of each study, from a table's references or else from our own."""
    table = _bundled().reindex(pd.Index(list(dict.fromkeys(studies)), dtype="str", name="study"))
    return table if references is None else references.reindex(table.index).fillna(table)


def labels(studies: Iterable[str], references: pd.DataFrame | None) -> dict[str, str]:
    """Each study as "Feng 2015"; or as its identifier, where its author is not known."""
    found = {}
    for study, author, year in described(studies, references)[["author", "year"]].itertuples():
        if pd.isna(author):
            found[study] = f"PMID {study}" if is_pubmed_id(study) else study
        else:
            surname = re.split("[,;]", author)[0]
            found[study] = surname if pd.isna(year) else f"{surname} {year}"
    return found


def link(study: str, label: str) -> str:
    """A paper's label as HTML, linked to PubMed if it is there."""
    label = html.escape(label)
    return f'<a href="{address(study)}" target="_blank">{label}</a>' if is_pubmed_id(study) else label
