"""BugSigDB (Geistlinger et al. 2023): our pinned copy, or the `full_dump.csv` that its maintainers publish."""

import re

import pandas as pd

from mdalib import text
from mdalib.associations import Associations, Ledger
from mdalib.errors import UserError
from mdalib.sources import diseases, vocabulary
from mdalib.sources.downloads import fetch

FILES = ("bugsigdb/signatures.csv", "bugsigdb/experiments.csv", "bugsigdb/studies.csv", "mesh/tree-numbers.tsv")
TAXA = "metaphlan taxon names"
COLUMNS = [
    *(TAXA, "ncbi taxonomy ids", "condition", "efo id", "host species", "body site", "study", "pmid", "year"),
    *("abundance in group 1", "group 0 name", "group 1 name"),
]
# Model-labelled: how curators name a group without the disease.
CONTROLS = (
    r"(?i)control|(?<!un)(?<!non-)health|(?<!ab)normal|\bHCs?\b|\bH$|\bnon\W?(?!small|alcohol|hodgkin|respon|sever)"
    r"|without|negative|\bno\b|-$|free\b|uninfected|unaffected|\blean\b|adjacent|neurotypical|typically"
)
_DISEASE_LIKE = re.compile(r"(?i)(itis|oma|osis|emia|pathy|disease|disorder|syndrome|cancer|neoplasm|infection)s?\b")
_DISEASE_ONTOLOGY = re.compile(r"(?i)(MONDO|DOID|HP|Orphanet)[:_][^,]+")
_LIST_COMMA = re.compile(r",(?! )")  # "Hepatitis, Alcoholic" is one condition


def load(hosts: str, conditions: str) -> Associations:
    signatures, experiments, studies = (pd.read_csv(fetch(name), dtype=str) for name in FILES[:3])
    experiments = experiments.rename(columns={"Experiment page name": "Experiment"})
    joined = signatures.merge(experiments, "left", on=["Study", "Experiment"]).merge(
        studies.rename(columns={"Study page name": "Study"}), "left", on="Study"
    )
    return from_signatures(joined, "bugsigdb", hosts, conditions)


def _diseases_in(cell: str, ontology_id: object) -> list[str]:
    def is_disease(name: str) -> bool:
        if term := diseases.find(name):
            return term.match != diseases.NOT_A_DISEASE
        return bool(_DISEASE_LIKE.search(name) or _DISEASE_ONTOLOGY.fullmatch(str(ontology_id)))

    return [name for name in _LIST_COMMA.split(cell) if is_disease(name)]


def _directions(rows: pd.DataFrame) -> pd.Series:
    """The change in patients. BugSigDB gives group 1 against group 0, and either may be the controls."""
    given = rows["abundance in group 1"].str.lower().map({"increased": 1, "decreased": -1})
    first, second = (rows[f"group {group} name"].str.contains(CONTROLS).astype(int) for group in "01")
    unnamed = rows["group 0 name"].isna() & rows["group 1 name"].isna()  # then group 1 is the cases, by convention
    return (given * (first - second).mask(unnamed, 1)).map({1: "increase", -1: "decrease"})


def _taxa_in(lineages: str, ids: object) -> list[tuple[str, int | None]]:
    names = re.split(r",\s*(?=[a-z]__)", lineages)
    numbers = [part.split("|")[-1].strip() for part in str(ids).split(";")]
    if len(numbers) != len(names):
        return [(name, None) for name in names]
    return [(name, int(number) if number.isdecimal() else None) for name, number in zip(names, numbers, strict=True)]


def from_signatures(table: pd.DataFrame, name: str, hosts: str, conditions: str) -> Associations:
    """Records from a table with a row for each signature."""
    table = table.rename(columns=text.fold)
    for needed in ("condition", "host species"):
        if needed not in table:
            raise UserError(f"{name} looks like a BugSigDB export but has no column {needed!r}; use full_dump.csv.")
    rows, ledger = table.reindex(columns=COLUMNS).astype("str").replace(["", "NA"], None), Ledger()
    rows = ledger.drop(rows, rows[TAXA].isna(), "the signature lists no taxon")
    if hosts == "human":
        rows = ledger.drop(rows, rows["host species"].str.casefold() != "homo sapiens", "the host is not human")
    rows = ledger.drop(rows, rows["condition"].isna(), "no condition is given")
    named = rows["condition"].map(_LIST_COMMA.split)
    if conditions == "diseases":
        named[:] = [_diseases_in(*cells) for cells in rows[["condition", "efo id"]].to_numpy()]
        rows = ledger.drop(rows, named.map(len) == 0, "the condition is not a disease")
    if rows.empty:
        raise UserError(f"{name} has no signature of a human disease; hosts='all' or conditions='all' reads the rest.")
    ledger.add("rows", "kept", "each gives a record for each of its taxa and conditions", len(rows))
    records = pd.DataFrame(
        {
            "disease": named[rows.index],
            "taxon": [_taxa_in(*cells) for cells in rows[[TAXA, "ncbi taxonomy ids"]].to_numpy()],
            "direction": _directions(rows),
            "site": rows["body site"],
            "study": rows["pmid"].fillna("bugsigdb:" + rows["study"].str.removeprefix("Study ")),
            "year": pd.to_numeric(rows["year"], errors="coerce"),
            "source": "bugsigdb",
            **({} if hosts == "human" else {"host": rows["host species"]}),
        }
    )
    records = records.explode("disease").explode("taxon", ignore_index=True)
    records[["microbe", "taxid"]] = pd.DataFrame(records.pop("taxon").tolist(), dtype=object)
    records["reported_microbe"] = records["microbe"].str.replace(r".*[a-z]__", "", regex=True)
    records["disease"] = records["disease"].map(text.tidy)
    return Associations(vocabulary.standardise(records), name, ledger=ledger)
