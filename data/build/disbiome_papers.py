"""Build data/disbiome_papers.csv: PubMed ids for the papers that Disbiome gives without one.

A paper gets an id where BugSigDB, Peryton or another Disbiome entry has nearly the same title, or where another
Disbiome entry has the same year and pages.
"""

from difflib import get_close_matches

import pandas as pd

from mdalib import storage
from mdalib.downloads import fetch


def letters(titles):
    return titles.str.lower().str.replace(r"\W", "", regex=True)


papers = pd.read_excel(fetch("disbiome/disbiome-early.xlsx"), sheet_name="Sheet5", engine="calamine")
papers["pmid"] = papers["pubmed_url"].str.extract(r"pubmed/(?:\?term=)?(\d{6,8})\b")[0]
bugsigdb = pd.read_csv(fetch("bugsigdb/studies.csv"), dtype=str)
peryton = pd.read_csv(fetch("peryton/peryton.tsv"), sep="\t", dtype=str)
ids = pd.concat(
    table[pmid].set_axis(letters(table[title]))
    for table, title, pmid in (
        (bugsigdb, "Title", "PMID"),
        (peryton, "publication_title", "publication_PMID"),
        (papers, "title", "pmid"),
    )
).dropna()
ids = ids.groupby(level=0).first()
printed = papers[papers["start_page"] > 1]  # an online journal starts every paper on page 1
pages = printed[["year_of_publication", "start_page", "end_page"]].dropna().astype(str).agg(" ".join, axis=1)
by_pages = papers["pmid"].groupby(pages).transform("first")

lacking = papers[papers["pmid"].isna()]
nearest = letters(lacking["title"]).map(lambda title: next(iter(get_close_matches(title, ids.index, 1, 0.93)), None))
found = lacking[["publication_id"]].assign(pmid=nearest.map(ids).fillna(by_pages)).dropna()
(storage.TABLES / "disbiome_papers.csv").write_text(
    "# By data/build/disbiome_papers.py.\n" + found.to_csv(index=False), encoding="utf-8"
)
