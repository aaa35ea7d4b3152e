"""Disbiome (Janssens et al. 2018): the 2023 records, with what the 2019 release knows of them."""

import warnings

import pandas as pd

from mdalib import storage, text
from mdalib.downloads import fetch
from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import CASE_CONTROL
from mdalib.evidence.provenance import Ledger
from mdalib.names import assays
from mdalib.sources import references, vocabulary
from mdalib.sources.scope import Scope

FILES = ("disbiome/records-2023.csv", "disbiome/disbiome-early.xlsx", "mesh/tree-numbers.tsv")


def _early() -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # between pandas and calamine
        sheets = pd.read_excel(fetch(FILES[1]), sheet_name=["Sheet1", "Sheet5"], engine="calamine")
    papers = sheets["Sheet5"].set_index("publication_id")
    numbers = papers.index.to_series().astype(str)
    linked = papers["pubmed_url"].str.extract(r"pubmed/(?:\?term=)?(\d{6,8})\b")[0]
    matched = numbers.map(storage.table("disbiome_papers.csv").set_index("publication_id")["pmid"])
    # A paper that is entered twice is one study.
    own = "disbiome:" + numbers.groupby(papers["title"].map(text.fold)).transform("min")
    papers["study"] = linked.fillna(matched).fillna(own)
    return sheets["Sheet1"].join(papers, on="publication_id").set_index("experiment_id")


def load(scope: Scope) -> Associations:
    rows, early, ledger = pd.read_csv(fetch(FILES[0])), _early(), Ledger()
    joined = early.reindex(rows["experiment_id"]).reset_index()
    # Nothing says which of the records without a paper belong together, so each is a contrast of its own.
    together = [
        joined["publication_id"],
        rows["disease_id"],
        *(joined[c].fillna("") for c in ("sample_name", "method_name")),
    ]
    first = rows["experiment_id"].groupby(together).transform("min").fillna(rows["experiment_id"])
    site = joined["sample_name"].str.strip()
    labels = storage.table("disbiome_contrasts.csv").set_index("study").replace("", None)
    labels = labels.reindex(joined["study"]).set_axis(joined.index)
    labels = labels.where(labels["site"].isna() | (labels["site"] == site))
    # Disbiome's NCBI ids are left unread: a genus often carries the id of one of its species.
    records = pd.DataFrame(
        {
            "disease": rows["disease_name"].map(text.tidy),
            "microbe": rows["organism_name"].map(text.tidy),
            "direction": rows["qualitative_outcome"].map({"Elevated": "increase", "Reduced": "decrease"}),
            "site": site,
            "study": joined["study"],
            "year": joined["year_of_publication"],
            "release": rows["experiment_id"].isin(early.index).map({True: 2019, False: 2023}),
            "source": "disbiome",
            "contrast": "disbiome:" + first.astype(int).astype("str"),
            "comparison": labels["comparison"].fillna(CASE_CONTROL),
            "why_other": labels["reason"],
            "assay": joined["method_name"].map(assays.group),
        }
    )
    if scope.conditions == "diseases":
        records = vocabulary.drop_non_diseases(records, ledger)
    records = scope.keep(vocabulary.standardise(records), ledger)
    papers = references.from_columns(early, ["study", "title", "first_author", "year_of_publication", "outlet", "doi"])
    return Associations.from_full_records(records, "disbiome", ledger=ledger, references=papers)
