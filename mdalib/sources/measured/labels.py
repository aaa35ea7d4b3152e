"""Which groups each public cohort compares, and under which names it has its taxa."""

import pandas as pd

from mdalib import storage
from mdalib.evidence.cohorts import TABLE, split
from mdalib.names import asking, taxa
from mdalib.names.taxonomy import Taxon, depth


def _joined(cells: pd.Series) -> str:
    return "; ".join(sorted(set(" ".join(cells).split())))


def _mesh_id(heading: str) -> str:
    return asking.any_disease(heading).mesh_id


def labels(source: str) -> pd.DataFrame:
    """A source's rows of cohorts.csv. `papers` joins those of all the cohorts that share subjects, in any source."""
    table = storage.table("cohorts.csv")
    table["papers"] = table["study"] + " " + table["also_in"]
    for column in ("papers", "pooled_in"):
        table[column] = table.groupby("subjects")[column].transform(_joined)
    table["disease_id"] = table["disease"].map(_mesh_id)
    table["includes"] = ["; ".join(map(_mesh_id, split(cell))) for cell in table["includes"]]
    table["year"] = table["year"].astype("Int64")
    return table[table["source"] == source].reset_index(drop=True)


def table_of(labelled: pd.DataFrame, sizes: list[tuple[int, int]], assay: str) -> pd.DataFrame:
    """`Cohorts.table`, with the groups' sizes in place of their names."""
    cases, controls = zip(*sizes, strict=True)
    return labelled.assign(cases=cases, controls=controls, assay=assay, site="gut", specimen="stool")[list(TABLE)]


def measured_taxa(names: list[str], rank: str) -> pd.DataFrame:
    """The `microbe` and `lineage` of each feature of a profiler. A name that is no microbe's gets none.

    A feature that is not a whole taxon of its rank, such as Clostridium XlVa, keeps its name and its own place. So
    does the later of two names for one taxon.
    """
    found: list[Taxon] = []
    for name in names:
        match = taxa.resolve(name)
        taxon = match.own or match.taxon
        if taxon and (0 <= depth(taxon.rank) < depth(rank) or taxon in found):
            taxon = taxa.part_of(taxon, taxa.last_name(name))
        found.append(taxon or Taxon(name))
    return pd.DataFrame({"microbe": [own.name for own in found], "lineage": [own.lineage for own in found]})
