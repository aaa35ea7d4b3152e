"""The papers behind an answer, as a table and as files for a reference manager."""

import re
import unicodedata
from pathlib import Path
from typing import Any

import pandas as pd

from mdalib import storage
from mdalib.errors import UserError
from mdalib.evidence import citations
from mdalib.evidence.answers import Answer, answer
from mdalib.evidence.associations import Associations
from mdalib.evidence.citations import AND_OTHERS, address, is_pubmed_id
from mdalib.evidence.cohorts import split
from mdalib.evidence.columns import TISSUE
from mdalib.evidence.selection import Papers, named_papers
from mdalib.sources.catalogue import CURRENT, dataset
from mdalib.tables.cells import as_text
from mdalib.text import counted, latex

SHOWN = ["study", "title", "journal", "compared", "cases", "controls", "assay", "site"]
FIRST_AUTHOR_ONLY = "The database names only the first author"


def _written(content: str, path: str | Path | None) -> str | Path:
    if path is None:
        return content
    storage.write_text(path, content)
    return Path(path)


def _bibtex(paper: dict[str, Any]) -> str:
    authors = [latex(name) if name != AND_OTHERS else "others" for name in split(paper.get("author", ""))]
    fields = {
        "author": " and ".join(authors),
        "title": f"{{{latex(paper['title'])}}}" if "title" in paper else "",  # the inner braces keep its capitals
        "journal": latex(paper.get("journal", "")),
        "year": paper.get("year", ""),
        "doi": re.sub(r"[{}\\]", "", paper.get("doi", "")),
    }
    if is_pubmed_id(paper["study"]):
        fields |= {"pmid": paper["study"], "url": address(paper["study"])}
    surname = re.split("[,;]", paper.get("author", "paper"))[0]
    key = unicodedata.normalize("NFKD", f"{surname}{paper.get('year', '')}_{paper['study']}")
    lines = [f"  {name} = {{{value}}},\n" for name, value in fields.items() if value]
    return f"@article{{{re.sub('[^A-Za-z0-9_]', '', key)},\n{''.join(lines)}}}\n"


def _ris(paper: dict[str, Any]) -> str:
    authors = split(paper.get("author", ""))
    tags: list[tuple[str, Any]] = [("TY", "JOUR"), *(("AU", name) for name in authors if name != AND_OTHERS)]
    for tag, field in (("TI", "title"), ("JO", "journal"), ("PY", "year"), ("DO", "doi")):
        tags += [(tag, paper[field])] if field in paper else []
    if is_pubmed_id(paper["study"]):
        tags += [("AN", paper["study"]), ("UR", address(paper["study"]))]
    else:
        tags.append(("ID", paper["study"]))
    if AND_OTHERS in authors:
        tags.append(("N1", FIRST_AUTHOR_ONLY))
    return "".join(f"{tag}  - {' '.join(str(value).split())}\n" for tag, value in [*tags, ("ER", "")])


class Bibliography(Answer):
    """An `Answer` with a row for each paper, from `mda.papers`.

    Attributes
    ----------
    notes : list of str
        How many papers there are, and which of them lack a title.

    Examples
    --------
    >>> mda.papers([25758642]).to_ris().splitlines()[0]
    'TY  - JOUR'
    """

    def _entries(self) -> list[dict[str, Any]]:
        return [{name: cell for name, cell in row.items() if pd.notna(cell)} for row in self.to_dict("records")]

    def to_bibtex(self, path: str | Path | None = None) -> str | Path:
        """The papers as BibTeX.

        Parameters
        ----------
        path : str or Path, optional
            A file to write.

        Returns
        -------
        str or Path
            The text, or the file if one is given.
        """
        return _written("\n".join(map(_bibtex, self._entries())), path)

    def to_ris(self, path: str | Path | None = None) -> str | Path:
        """The papers as RIS, which Zotero, EndNote and Mendeley import.

        Parameters
        ----------
        path : str or Path, optional
            A file to write.

        Returns
        -------
        str or Path
            The text, or the file if one is given.
        """
        return _written("\n".join(map(_ris, self._entries())), path)


def _cited_in(table: pd.DataFrame) -> list[str]:
    """Each row's own papers; or, where it has none, those on its genus or on lesions."""
    columns = [name for name in ("studies", "study", "genus_studies", "tissue_studies") if name in table]
    if not columns:
        raise UserError("This table has no column `studies` or `study`; give an answer that rests on papers, or ids.")
    rows = table[columns].to_numpy(object, na_value="")
    return [study for row in rows for study in split(next(filter(None, map(as_text, row)), ""))]


def _in_words(contrast: dict[str, Any]) -> str:
    """Such as "Asthma: asthmatics against healthy adults, 40 and 35 people, 16S, Sputum"."""
    known = {name: cell for name, cell in contrast.items() if pd.notna(cell)}
    sizes = f"{known['cases']} and {known['controls']} people" if {"cases", "controls"} <= set(known) else ""
    kind = "lesion against nearby tissue" if known.get("comparison") == TISSUE else ""
    parts = [known.get("compared"), kind, sizes, known.get("assay"), known.get("specimen") or known.get("site")]
    return ": ".join(filter(None, [known["disease"], ", ".join(filter(None, parts))]))


def _of_contrasts(contrasts: pd.DataFrame) -> pd.DataFrame:
    """For each study, its largest contrast on patients, and all its contrasts in words."""
    contrasts = contrasts.reindex(columns=[*dict.fromkeys([*contrasts, "compared"])])
    contrasts = contrasts.assign(is_lesion=contrasts["comparison"] == TISSUE)
    contrasts = contrasts.sort_values(["is_lesion", "cases"], ascending=[True, False], kind="stable")
    words = pd.Series(list(map(_in_words, contrasts.to_dict("records"))), contrasts["study"], dtype="str")
    table = contrasts.drop_duplicates("study").set_index("study")
    table = table[["year", "compared", "cases", "controls", "assay", "site"]]
    return table.assign(contrasts=words.groupby("study").agg(lambda each: " | ".join(each.unique())))


def papers(cited: pd.DataFrame | Papers, data: Associations | str = CURRENT) -> Bibliography:
    """The papers behind an answer or some of its rows, ready to cite.

    Parameters
    ----------
    cited : DataFrame or list of int or str
        An answer, such as `mda.signature(...).head(10)`; or PubMed ids or DOIs.
    data : Associations or str, default "current"
        Where ids are looked up. An answer brings its own.

    Returns
    -------
    Bibliography
        A row for each paper, with its `title`, `author`, `year`, `journal` and `doi` where a database gives them.
        `contrasts` lists its comparisons, and the columns before it describe the largest. It has `.to_bibtex()` and
        `.to_ris()`.

    Examples
    --------
    >>> cited = mda.papers([25758642])
    >>> cited.to_bibtex().splitlines()[0]
    '@article{Feng2015_25758642,'
    """
    if isinstance(cited, pd.Series) and "studies" in cited.index:  # one row of an answer
        cited = cited.to_frame().T
    if isinstance(cited, Answer) and cited._contrasts is not None:
        studies, references, contrasts = _cited_in(cited), cited._references, cited._contrasts
    else:
        data = dataset(data)
        studies, unknown = (_cited_in(cited), []) if isinstance(cited, pd.DataFrame) else named_papers(cited, data)
        for typed in (study for study in unknown if not is_pubmed_id(study)):
            raise UserError(f"{typed!r} is not a PubMed id, nor the DOI of a paper in {data.name}.")
        references, contrasts = data.references, data.contrasts
    table = citations.described(studies, references)
    details = _of_contrasts(contrasts[contrasts["study"].isin(studies)]).reindex(table.index)
    table["year"] = table["year"].fillna(details.pop("year").astype("Int64"))
    table = table.join(details).reset_index()

    notes = [f"The list has {counted(len(table), 'paper')}."]
    if abridged := table["author"].str.endswith(AND_OTHERS).sum():
        notes.append(f"For {abridged} of them the databases name only the first author.")
    if lacking := list(table.loc[table["title"].isna(), "study"]):
        notes.append(f"The databases give no title for {', '.join(lacking)}, so complete these before you cite them.")
    return answer(table, notes, SHOWN, references, contrasts, Bibliography)
