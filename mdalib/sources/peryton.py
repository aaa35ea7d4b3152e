"""Peryton (Skoufos et al. 2021)."""

import pandas as pd

from mdalib import text
from mdalib.associations import Associations, Ledger
from mdalib.sources import vocabulary
from mdalib.sources.downloads import fetch

FILES = ("peryton/peryton.tsv", "mesh/tree-numbers.tsv")
COLUMNS = {
    "disease_name": "disease",
    "disease_mesh_id": "disease_id",
    "microbe_scientific_name": "microbe",
    "microbe_ncbi_tax_id": "taxid",
    "relationship_name": "direction",
    "samples_origin_name": "site",
    "publication_PMID": "study",
    "publication_year": "year",
    "host_species_name": "host",
}
# "Present" and "Absent" are said of the patients, against their controls.
DIRECTIONS = {"Increased": "increase", "Present": "increase", "Decreased": "decrease", "Absent": "decrease"}


def load(hosts: str, conditions: str) -> Associations:
    rows = pd.read_csv(fetch(FILES[0]), sep="\t", usecols=list(COLUMNS)).rename(columns=COLUMNS)
    ledger = Ledger()
    if hosts == "human":
        rows = ledger.drop(rows, rows.pop("host") != "Homo sapiens", "the host is not human")
    ledger.add("rows", "kept", "", len(rows))
    records = rows.assign(
        microbe=rows["microbe"].map(text.tidy),
        disease_id=rows["disease_id"].str.removeprefix("MESH:"),
        direction=rows["direction"].map(DIRECTIONS),
        source="peryton",
    )
    return Associations(vocabulary.standardise(records), "peryton", ledger=ledger)
