"""Peryton (Skoufos et al. 2021)."""

import pandas as pd

from mdalib import storage, text
from mdalib.downloads import fetch
from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import DECREASE, INCREASE
from mdalib.evidence.provenance import Ledger
from mdalib.names import assays
from mdalib.sources import references, vocabulary
from mdalib.sources.scope import Scope

FILES = ("peryton/peryton.tsv", "mesh/tree-numbers.tsv")
COLUMNS = {
    "S.No": "row",
    "disease_name": "disease",
    "disease_mesh_id": "disease_id",
    "microbe_scientific_name": "microbe",
    "microbe_ncbi_tax_id": "taxid",
    "relationship_name": "direction",
    "samples_origin_name": "site",
    "publication_PMID": "study",
    "publication_year": "year",
    "host_species_name": "host",
    "experimental_method_name": "method",
    "group_one": "case_group",
    "group_two": "control_group",
    "subjects_group_one": "cases",
    "subjects_group_two": "controls",
}
OF_PAPER = ["publication_title", "publication_first_author", "publication_journal", "publication_doi"]
# "Present" and "Absent" are said of the first group, against the second.
DIRECTIONS = {"Increased": INCREASE, "Present": INCREASE, "Decreased": DECREASE, "Absent": DECREASE}


def load(scope: Scope) -> Associations:
    rows = pd.read_csv(fetch(FILES[0]), sep="\t", usecols=[*COLUMNS, *OF_PAPER]).rename(columns=COLUMNS)

    def first_row(columns: list[str]) -> pd.Series:
        return rows.groupby(columns, dropna=False)["row"].transform("min").astype("str")

    # One comparison of two groups is a contrast for each site, method and pair of group sizes.
    comparison = ["study", "disease", "case_group", "control_group"]
    contrast = [*comparison, "host", "site", "method", "cases", "controls"]
    labels = storage.table("peryton_contrasts.csv").set_index("row").replace("", None)
    labels = labels.loc[first_row(comparison)].set_axis(rows.index)
    records = rows.assign(
        microbe=rows["microbe"].map(text.tidy),
        disease_id=rows["disease_id"].str.removeprefix("MESH:"),
        direction=rows["direction"].map(DIRECTIONS),
        source="peryton",
        contrast="peryton:" + first_row(contrast),
        comparison=labels["comparison"],
        why_other=labels["reason"],
        assay=rows["method"].map(assays.group),
        compared=(rows["case_group"] + " against " + rows["control_group"]).map(text.tidy),
    )
    ledger = Ledger()
    if scope.hosts == "human":
        records = ledger.drop(records, records.pop("host") != "Homo sapiens", "the host is not human")
    records = scope.keep(vocabulary.standardise(records), ledger)
    title, author, journal, doi = OF_PAPER
    papers = references.from_columns(rows, ["study", title, author, "year", journal, doi])
    return Associations.from_full_records(records, "peryton", ledger=ledger, references=papers)
