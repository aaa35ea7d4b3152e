"""Disbiome (Janssens et al. 2018): the 2023 records, with what the 2019 release knows of them."""

import warnings

import pandas as pd

from mdalib import storage, text
from mdalib.associations import Associations, Ledger
from mdalib.sources import vocabulary
from mdalib.sources.downloads import fetch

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


def load(hosts: str, conditions: str) -> Associations:
    rows, early, ledger = pd.read_csv(fetch(FILES[0])), _early(), Ledger()
    joined = early.reindex(rows["experiment_id"]).reset_index()
    # Disbiome's NCBI ids are left unread: a genus often carries the id of one of its species.
    records = pd.DataFrame(
        {
            "disease": rows["disease_name"].map(text.tidy),
            "microbe": rows["organism_name"].map(text.tidy),
            "direction": rows["qualitative_outcome"].map({"Elevated": "increase", "Reduced": "decrease"}),
            "site": joined["sample_name"].str.strip(),
            "study": joined["study"],
            "year": joined["year_of_publication"],
            "release": rows["experiment_id"].isin(early.index).map({True: 2019, False: 2023}),
            "source": "disbiome",
        }
    )
    if conditions == "diseases":
        records = vocabulary.drop_non_diseases(records, ledger)
    ledger.add("rows", "kept", "", len(records))
    return Associations(vocabulary.standardise(records), "disbiome", ledger=ledger)
