"""BugSigDB's signatures, each a list of taxa that changed one way in one experiment, to contrasts and findings."""

import re

import pandas as pd

from mdalib import text
from mdalib.downloads import fetch
from mdalib.errors import UserError
from mdalib.evidence.associations import Associations
from mdalib.evidence.columns import DECREASE, INCREASE, OTHER
from mdalib.evidence.provenance import Ledger, Version
from mdalib.names import assays, diseases
from mdalib.sources import references, vocabulary
from mdalib.sources.bugsigdb import comparisons
from mdalib.sources.scope import NO_DISEASE, Scope

FILES = ("bugsigdb/signatures.csv", "bugsigdb/experiments.csv", "bugsigdb/studies.csv", "mesh/tree-numbers.tsv")
TAXA = "metaphlan taxon names"
NEEDED = (TAXA, "condition", "host species")
COLUMNS = [
    *(*NEEDED, "ncbi taxonomy ids", "efo id", "body site", "study", "experiment", "pmid", "year"),
    *("abundance in group 1", "group 0 name", "group 1 name", "group 0 sample size", "group 1 sample size"),
    *("sequencing type", "sequencing platform", "title", "authors list", "journal", "doi"),
]
_LIST_COMMA = re.compile(r",(?! )")  # "Hepatitis, Alcoholic" is one condition


def load(scope: Scope) -> Associations:
    signatures, experiments, studies = (pd.read_csv(fetch(name), dtype=str) for name in FILES[:3])
    experiments = experiments.rename(columns={"Experiment page name": "Experiment"})
    studies = studies.rename(columns={"Study page name": "Study"})
    joined = signatures.merge(experiments, "left", on=["Study", "Experiment"]).merge(studies, "left", on="Study")
    return from_signatures(joined, "bugsigdb", scope)


def _conditions_in(cell: str, ontology_ids: object, cases: object) -> list[tuple[str, str | None, bool]]:
    """Each condition, its own identifier, and whether it is a disease."""
    names = [text.tidy(name) for name in _LIST_COMMA.split(cell)]
    ids: list = [own.strip() for own in ontology_ids.split(",")] if isinstance(ontology_ids, str) else []
    if len(ids) != len(names):
        ids = [None] * len(names)
    return [(name, own, diseases.is_disease(name, own, str(cases))) for name, own in zip(names, ids, strict=True)]


def _taxa_in(lineages: str, ids: object) -> list[tuple[str, int | None]]:
    names = re.split(r"[,;]\s*(?=[a-z]__)", lineages)
    numbers = [part.split("|")[-1].strip() for part in re.split("[;,]", str(ids))]
    if len(numbers) != len(names):
        return [(name, None) for name in names]
    return [(name, int(number) if number.isdecimal() else None) for name, number in zip(names, numbers, strict=True)]


def _assay(kind: object, platform: object) -> str | None:
    """Curators file qPCR and arrays under "16S", and name them only as the platform."""
    instrument = assays.group(platform)
    return instrument if instrument in ("PCR", "array") and "," not in str(platform) else assays.group(kind)


def _described(rows: pd.DataFrame) -> pd.DataFrame:
    """For each signature, its contrast and its direction."""
    study = rows["study"].str.removeprefix("Study ").fillna(rows["pmid"]).fillna("")
    experiment = study + "/" + rows["experiment"].str.removeprefix("Experiment ").fillna("")
    label = comparisons.labels(experiment, rows["group 0 name"], rows["group 1 name"])
    swapped = label["reversed"].notna()  # group 1 is the controls
    cases, controls = (pd.to_numeric(rows[f"group {group} sample size"], errors="coerce").round() for group in "10")
    case_group, control_group = rows["group 1 name"], rows["group 0 name"]
    change = rows["abundance in group 1"].str.lower().map({"increased": 1, "decreased": -1})
    compared = case_group.mask(swapped, control_group) + " against " + control_group.mask(swapped, case_group)
    return pd.DataFrame(
        {
            "contrast": "bugsigdb:" + experiment,
            "direction": change.mask(swapped, -change).map({1: INCREASE, -1: DECREASE}),
            "site": label["site"].fillna(rows["body site"]),
            "study": rows["pmid"].fillna("bugsigdb:" + study),
            "year": pd.to_numeric(rows["year"], errors="coerce"),
            "source": "bugsigdb",
            "comparison": label["comparison"],
            "why_other": label["reason"],
            "only": label["only"],
            "cases": cases.mask(swapped, controls),
            "controls": controls.mask(swapped, cases),
            "compared": compared.map(text.tidy, na_action="ignore"),
            "assay": list(map(_assay, rows["sequencing type"], rows["sequencing platform"])),
        }
    )


def _by_condition(signatures: pd.DataFrame, conditions: pd.Series) -> pd.DataFrame:
    """A row for each condition that a signature is filed under, since a contrast has one disease."""
    table = signatures.assign(condition=conditions, several=conditions.map(len) > 1)
    table = table.explode("condition", ignore_index=True)
    table[["disease", "ontology_id", "is_disease"]] = pd.DataFrame(table["condition"].tolist(), dtype=object)
    table["contrast"] = table["contrast"].mask(table["several"], table["contrast"] + "/" + table["disease"])
    misfiled = table["only"].notna() & (table["only"] != table["disease"].str.casefold())
    table.loc[misfiled, ["comparison", "why_other"]] = OTHER, "another condition"
    table.loc[table["why_other"] == NO_DISEASE, "why_other"] = "another condition"  # since refiled under a disease
    table.loc[~table["is_disease"].astype(bool), ["comparison", "why_other"]] = OTHER, NO_DISEASE
    return table


def from_signatures(table: pd.DataFrame, name: str, scope: Scope, versions: tuple[Version, ...] = ()) -> Associations:
    """Contrasts and findings from a table with a row for each signature."""
    table = table.rename(columns=text.fold)
    for needed in NEEDED:
        if needed not in table:
            raise UserError(f"{name} has no column {needed!r}; BugSigDB's export is its full_dump.csv.")
    rows, ledger = table.reindex(columns=COLUMNS).astype("str").replace(["", "NA"], None), Ledger()
    rows = ledger.drop(rows, rows[TAXA].isna(), "the signature lists no taxon")
    if scope.hosts == "human":
        rows = ledger.drop(rows, rows["host species"].str.casefold() != "homo sapiens", "the host is not human")
    rows = ledger.drop(rows, rows["condition"].isna(), "no condition is given")
    conditions = pd.Series(
        list(map(_conditions_in, rows["condition"], rows["efo id"], rows["group 1 name"])), rows.index
    )
    if scope.conditions == "diseases":
        conditions = conditions.map(lambda named: [condition for condition in named if condition[2]])
        rows = ledger.drop(rows, conditions.map(len) == 0, "the condition is not a disease")
    if rows.empty:
        raise UserError(f"{name} has no signature of a human disease; hosts='all' or conditions='all' reads the rest.")
    ledger.add("rows", "kept", "each gives a record for each of its taxa and conditions", len(rows))

    signatures = _described(rows).assign(taxon=list(map(_taxa_in, rows[TAXA], rows["ncbi taxonomy ids"])))
    described = rows.assign(study=signatures["study"])
    papers = references.from_columns(
        described, ["study", "title", "authors list", "year", "journal", "doi"], listed=True
    )
    if scope.hosts == "all":
        signatures["host"] = rows["host species"]
    records = _by_condition(signatures, conditions[rows.index]).explode("taxon", ignore_index=True)
    records[["microbe", "taxid"]] = pd.DataFrame(records["taxon"].tolist(), dtype=object)
    records["reported_microbe"] = records["microbe"].str.replace(r".*[a-z]__", "", regex=True)
    records = vocabulary.standardise(records)
    own_ids = records.groupby("disease")["ontology_id"].transform("first")
    records["disease_id"] = records["disease_id"].where(records["disease_id"].notna(), own_ids)
    records = scope.keep(records, ledger, "records")
    if records.empty:
        raise UserError(f"{name} has no comparison of patients with controls; comparisons='all' reads the others.")
    return Associations.from_full_records(records, name, ledger=ledger, versions=versions, references=papers)
